//! The thread that speaks Cap'n Proto.

mod handle;
mod service;

pub use handle::Handle;
pub(super) use handle::{Call, Calls, Request};
pub(crate) use service::Service;

use std::io::{self, Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::rc::Rc;
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use llm_schema::Capabilities;
use llm_schema::environment::LISTEN;
use llm_schema::wire::{self, Token};
use tokio::task::{LocalSet, spawn_local};

use crate::remote::runtime::settings::Settings;
use crate::remote::runtime::{log::log, os};

/// How long the app has to finish on its own, once its launcher has gone.
const EXIT_GRACE: Duration = Duration::from_millis(500);

/// How long one that has chosen to exit has for the rest of its `main`, which may save its files.
const SHUTDOWN_GRACE: Duration = Duration::from_secs(30);

/// Starts to listen, tells the launcher or the user where, and returns the calls as they come.
pub(super) fn start(settings: &Settings, service: Option<Service>) -> Result<Calls, String> {
    let listener = TcpListener::bind(settings.listen).map_err(|error| {
        format!("cannot listen on {}: {error}; choose another {LISTEN}", settings.listen)
    })?;
    os::hide_socket(&listener);
    let (sender, calls) = mpsc::channel();

    let announce = || -> io::Result<Token> {
        let address = listener.local_addr()?;
        let given = Token::from_environment();
        let token = given.clone().map_or_else(Token::random, Ok)?;

        match settings.launcher {
            Some(launcher) => call_back(launcher, address, &token, sender.clone())?,
            None if given.is_some() => eprintln!("llm_widgets: listening on {address}"),
            None => {
                let path = token.save(address.port())?;
                eprintln!(
                    "llm_widgets: listening on {address}, with the token in {}",
                    path.display()
                );
            }
        }
        Ok(token)
    };
    let token =
        announce().map_err(|error| format!("cannot tell a driver where to connect: {error}"))?;

    serve(listener, token, settings.capabilities(), Handle::new(sender), service)
        .map_err(|error| format!("cannot serve: {error}"))?;
    Ok(calls)
}

/// Tells the launcher where to connect, and ends the app when the launcher goes away.
fn call_back(
    launcher: SocketAddr,
    own: SocketAddr,
    token: &Token,
    calls: mpsc::Sender<Option<Call>>,
) -> io::Result<()> {
    let mut parent_socket = TcpStream::connect(launcher)?;
    os::hide_socket(&parent_socket);
    parent_socket.write_all(format!("{} {own}\n", token.expose()).as_bytes())?;

    os::spawn("parent", move || {
        while matches!(
            parent_socket.read(&mut [0]).map_err(|error| error.kind()),
            Ok(1..) | Err(io::ErrorKind::Interrupted)
        ) {}

        // The app may be hung, so its own way out is only given a chance.
        let _ = calls.send(None);
        let has_exited = matches!(log().ending, Some(llm_schema::Ending::Exited { .. }));
        thread::sleep(if has_exited { SHUTDOWN_GRACE } else { EXIT_GRACE });
        std::process::exit(0);
    })?;
    Ok(())
}

fn serve(
    listener: TcpListener,
    token: Token,
    capabilities: Capabilities,
    app: Handle,
    service: Option<Service>,
) -> io::Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    listener.set_nonblocking(true)?;
    let listener = {
        let _context = runtime.enter();
        tokio::net::TcpListener::from_std(listener)?
    };

    os::spawn("server", move || {
        os::exempt_from_clocks();
        LocalSet::new().block_on(&runtime, async {
            let gate = service::gate(token, capabilities, app, service.map(Rc::new));
            loop {
                match listener.accept().await {
                    Ok((stream, _)) => {
                        os::hide_socket(&stream);
                        spawn_local(wire::serve(stream, gate.clone()));
                    }
                    // Out of descriptors, most likely. Some may be freed before long.
                    Err(_) => tokio::time::sleep(Duration::from_millis(100)).await,
                }
            }
        })
    })?;
    Ok(())
}

//! A real server that one launch has to itself.

use std::fs;
use std::net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream};
use std::path::{self, Path, PathBuf};
use std::process::Command;
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use llm_schema::wire::Token;

use super::LaunchOptions;
use super::home::{self, Home};
use super::options::Service;
use super::process::Process;
use crate::cutoff::Cutoff;
use crate::error::{Context, Result, bail};
use crate::model;
use crate::os::{Access, Listening};
use crate::text::shell;

const POLL: Duration = Duration::from_millis(2);

/// Starts the services of `launch` in their order, each once the one before is up.
pub(super) fn start_all(
    launch: &LaunchOptions,
    home: &Home,
    cutoff: &Cutoff,
) -> Result<Vec<Process>> {
    launch.services.iter().map(|service| start(service, launch, home, cutoff)).collect()
}

fn start(
    service: &Service,
    launch: &LaunchOptions,
    home: &Home,
    cutoff: &Cutoff,
) -> Result<Process> {
    let (port, name) =
        (service.port.get(), Vec::from_iter(service.command.iter().map(shell::quote)).join(" "));
    let root = home.root.join(format!("service-{port}"));
    let command =
        command(service, launch, &root).cannot(format_args!("prepare the service `{name}`"))?;

    let listening = Arc::new(Listening { port, address: Default::default() });
    let access = (!launch.no_sandbox).then(|| Access {
        gate: home.network.as_ref().map(|network| network.service_gate()),
        listening: Some(Arc::clone(&listening)),
        seed: launch.is_confined().then_some(launch.seed),
        root,
        ..Access::default()
    });
    if !launch.is_routed() {
        let own = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).and_then(|free| free.local_addr());
        let _ = listening.address.set(own.cannot(format_args!(
            "give the service `{name}` the real port {port}, as only the sandbox of Linux can give it another"
        ))?);
    }
    let process = Process::spawn(command, launch, access, &Token::random().cannot("make a token")?)
        .cannot(format_args!("run the service `{name}`, whose command is in llm-driver.toml"))?;

    let (started, limit) = (Instant::now(), launch.start_timeout());
    loop {
        let address = listening.address.get().map(|&address| reachable(address));
        if let Some(address) = address.filter(|address| TcpStream::connect(address).is_ok()) {
            home.network.iter().for_each(|network| network.add_service(port, address));
            return Ok(process);
        }
        if let Some(status) = process.status() {
            bail!(
                "the service `{name}` ended ({status}) before it listened on port {port}; fix what it \
                 reports, or its command in llm-driver.toml{}",
                process.last_words()
            );
        }
        if started.elapsed() > limit {
            bail!(
                "the service `{name}` did not listen on port {port} within {limit:?}; check its `port` in \
                 llm-driver.toml, or if it is only slow, raise --start-timeout{}",
                process.last_words()
            );
        }
        cutoff.check()?;
        thread::sleep(POLL);
    }
}

/// It runs in the folder of the config file, with a home of its own in `root`.
fn command(service: &Service, launch: &LaunchOptions, root: &Path) -> std::io::Result<Command> {
    let (home, temporary) = (root.join("home"), root.join("tmp"));
    home::furnish(&home).and_then(|()| fs::create_dir(&temporary))?;

    let (program, folder) = (&service.command[0], path::absolute(service.folder.join("."))?);
    // A bare name is looked for on the PATH.
    let program = if program.contains(path::is_separator) {
        folder.join(program)
    } else {
        PathBuf::from(program)
    };
    let mut command = Command::new(program);
    command.args(&service.command[1..]).current_dir(folder).env("TMPDIR", temporary);
    home::redirect(&mut command, &home);
    // Many servers are in Python, which would hold back its output and look for itself in the new home.
    command.env("PYTHONUNBUFFERED", "1");
    home::keep_real(&mut command, "PYENV_ROOT", ".pyenv");
    home::keep_real(&mut command, "PYTHONUSERBASE", ".local");
    for key in model::KEY_VARIABLES {
        command.env_remove(key);
    }
    command.envs(launch.env.iter().filter(|(name, _)| *name != "PATH"));
    Ok(command)
}

/// A server that listens on each address is reached on loopback.
fn reachable(address: SocketAddr) -> SocketAddr {
    match address {
        SocketAddr::V4(_) if address.ip().is_unspecified() => {
            (Ipv4Addr::LOCALHOST, address.port()).into()
        }
        _ if address.ip().is_unspecified() => {
            (std::net::Ipv6Addr::LOCALHOST, address.port()).into()
        }
        _ => address,
    }
}

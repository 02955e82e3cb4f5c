//! Starts a program, and waits for it to call back with its address.

use std::net::{Ipv4Addr, SocketAddr};
use std::path::Path;
use std::pin::pin;
use std::process::Command;
use std::time::Duration;

use futures::future::{Either, select};
use llm_schema::environment::{CLOCK, FONTS, HOST, LAUNCHER, LISTEN, PRESET, TOKEN};
use llm_schema::wire::Token;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, BufReader};
use tokio::net::{TcpListener, TcpStream};
use tokio::time::timeout;

use super::connection::{self, Connection};
use super::home::{self, Home};
use super::process::{ADOPT, EXIT_TIMEOUT, Process};
use super::{Address, App, Launch};
use crate::error::{Context, Result, bail};
use crate::model;
use crate::text::last_output;

const START_TIMEOUT: Duration = Duration::from_secs(30);
const BUILD_AND_START_TIMEOUT: Duration = Duration::from_mins(30);

/// How long a caller may take over its line, and so how long a stranger can hold up the app.
const GREETING_TIMEOUT: Duration = Duration::from_secs(5);
const LONGEST_GREETING: u64 = 256;

pub(super) async fn launch(app: &App) -> Result<(Connection, Process)> {
    let App { address: Address::Program(program), launch, .. } = app else {
        bail!("no program was named")
    };
    let token = Token::random().cannot("make a token")?;
    let listener =
        TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await.cannot("listen on loopback")?;
    let launcher = listener.local_addr().cannot("listen on loopback")?;

    let home = launch.has_fresh_home().then(|| Home::new(launch.fixture.as_deref())).transpose()?;
    let mut command = command(program, launch, home.as_ref());
    command.env(TOKEN, token.expose()).env(LAUNCHER, launcher.to_string());
    let mut process = Process::spawn(command, home, &token, launch.window)?;

    let is_cargo = program.file_stem().is_some_and(|name| name == "cargo");
    let waited =
        launch.timeout.unwrap_or(if is_cargo { BUILD_AND_START_TIMEOUT } else { START_TIMEOUT });

    let (socket, address) = {
        let (call, exit) = (pin!(call_back(&listener, &token)), pin!(process.exit()));
        match timeout(waited, select(call, exit)).await {
            Ok(Either::Left((call, _))) => call?,
            Ok(Either::Right((status, _))) => return Err(process.failure_to_start(status)),
            Err(_) => bail!(
                "{} did not call back within {waited:?}; if it is only slow, raise --start-timeout; \
                 if it is on stock iced, {ADOPT}{}",
                program.display(),
                last_output(&process.output.text())
            ),
        }
    };
    process.parent_socket = Some(socket);

    match Connection::open(address, || Ok(token)).await {
        Ok(connection) => Ok((connection, process)),
        Err(error) => Err(match timeout(EXIT_TIMEOUT, process.exit()).await {
            Ok(status) => process.failure_to_start(status),
            Err(_) => error,
        }),
    }
}

fn command(program: &Path, launch: &Launch, home: Option<&Home>) -> Command {
    let mut command = Command::new(program);
    command.args(&launch.args);

    let has_desktop = launch.window || launch.desktop;
    if let Some(home) = home {
        home.move_in(&mut command, has_desktop);
    }
    if !has_desktop {
        home::hide_desktop(&mut command);
    }

    // Left over in the user's shell, these would make one launch differ from the next.
    command.env_remove(LISTEN).env_remove(CLOCK).env_remove(PRESET);
    command.env(FONTS, if has_desktop { "system" } else { "bundled" });
    for key in model::key_variables() {
        command.env_remove(key);
    }
    launch.setting.apply(&mut command);
    command.envs(&launch.env);

    command.env(HOST, if launch.window { "window" } else { "headless" });
    command.envs(launch.real_clock.then_some((CLOCK, "real")));
    command.envs(launch.preset.as_ref().map(|preset| (PRESET, preset)));
    command
}

/// Waits for the caller that knows the token. Any local process can connect, so others are ignored.
async fn call_back(listener: &TcpListener, token: &Token) -> Result<(TcpStream, SocketAddr)> {
    loop {
        let (mut stream, _) = listener.accept().await.cannot("hear from the app")?;

        let mut line = String::new();
        let mut reader = BufReader::new((&mut stream).take(LONGEST_GREETING));
        if let Ok(Ok(_)) = timeout(GREETING_TIMEOUT, reader.read_line(&mut line)).await
            && let Some((offered, address)) = line.trim_end().split_once(' ')
            && token.accepts(offered)
        {
            return Ok((stream, connection::loopback(address)?));
        }
    }
}

//! Starts a program, and waits for it to call back with its address.

use std::net::{Ipv4Addr, SocketAddr};
use std::path::Path;
use std::pin::pin;
use std::process::Command;
use std::time::Duration;

use futures::future::{Either, select};
use llm_schema::environment::{CLOCK, HOST, LAUNCHER, LISTEN, PRESET, TOKEN};
use llm_schema::wire::{Secret, Token};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, BufReader};
use tokio::net::{TcpListener, TcpStream};
use tokio::time::timeout;

use super::DYING;
use super::connection::{self, Connection};
use super::home::{self, Home};
use super::process::Process;
use crate::app::Launch;
use crate::{App, Error};

const START_TIMEOUT: Duration = Duration::from_secs(30);
const BUILD_AND_START_TIMEOUT: Duration = Duration::from_mins(30);

/// How long a caller may take over its line, and so how long a stranger can hold up the app.
const GREETING_TIMEOUT: Duration = Duration::from_secs(5);
const LONGEST_GREETING: u64 = 256;

pub(super) async fn launch(program: &Path, app: &App) -> Result<(Connection, Process), Error> {
    let launch = &app.launch;
    let token = Token::random().map_err(Error::io("make a token"))?;
    let listener = (TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await)
        .map_err(Error::io("listen on loopback"))?;
    let launcher = listener.local_addr().map_err(Error::io("listen on loopback"))?;

    let is_private = !launch.real_home || launch.fixture.is_some();
    let home = is_private.then(|| Home::new(launch.fixture.as_deref())).transpose()?;
    let mut command = command(program, launch, home.as_ref());
    command.env(TOKEN, token.expose()).env(LAUNCHER, launcher.to_string());

    let mut secrets = app.options.secrets.clone();
    secrets.push(Secret::new(TOKEN, token.expose()));
    let mut process = Process::spawn(command, home, secrets, launch.window)?;

    let is_cargo = program.file_stem().is_some_and(|name| name == "cargo");
    let waited =
        launch.timeout.unwrap_or(if is_cargo { BUILD_AND_START_TIMEOUT } else { START_TIMEOUT });

    let (lifeline, address) = {
        let (call, exit) = (pin!(call_back(&listener, &token)), pin!(process.exit()));
        match timeout(waited, select(call, exit)).await {
            Ok(Either::Left((call, _))) => call?,
            Ok(Either::Right((status, _))) => return Err(process.failure_to_start(status)),
            Err(_) => {
                let (program, output) = (program.into(), process.output());
                return Err(Error::NoCallBack { program, waited, output });
            }
        }
    };
    process.hold(lifeline);

    match Connection::open(address, || Ok(token)).await {
        Ok(connection) => Ok((connection, process)),
        Err(error) => Err(match timeout(DYING, process.exit()).await {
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
    launch.setting.apply(&mut command);
    command.envs(launch.env.iter().map(|(name, value)| (name, value)));

    command.env(HOST, if launch.window { "window" } else { "headless" });
    command.envs(launch.real_clock.then_some((CLOCK, "real")));
    command.envs(launch.preset.as_ref().map(|preset| (PRESET, preset)));
    command
}

/// Waits for the caller that knows the token. Any local process can connect, so others are ignored.
async fn call_back(
    listener: &TcpListener,
    token: &Token,
) -> Result<(TcpStream, SocketAddr), Error> {
    loop {
        let (mut stream, _) = listener.accept().await.map_err(Error::io("hear from the app"))?;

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

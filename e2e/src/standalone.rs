//! An app that runs without a driver, for a test to connect to.

use std::io::{BufRead, BufReader};
use std::net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream};
use std::process::{Child, Stdio};

use llm_schema::environment::{HOST, LAUNCHER};

use crate::{Invocation, eventually};

/// A headless app that waits for clients. Dropping it ends the app.
#[derive(Debug)]
pub struct Standalone {
    /// Where it listens.
    pub address: SocketAddr,
    /// The token that opens it.
    pub token: String,
    process: Child,
    _lifeline: TcpStream,
}

impl Standalone {
    /// Starts `app`, and returns once it listens.
    pub fn start(app: Invocation) -> Self {
        let launcher = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).expect("loopback is up");
        let address = launcher.local_addr().expect("the listener is bound");

        let mut command =
            app.env(HOST, "headless").env(LAUNCHER, address.to_string()).into_command();
        let process = command.stdout(Stdio::null()).stderr(Stdio::inherit()).spawn();
        let process = process.expect("the app can be run");

        let (lifeline, line) = eventually("the app calls back", move || {
            let (lifeline, _) = launcher.accept()?;
            let mut line = String::new();
            BufReader::new(&lifeline).read_line(&mut line).map(|_| (lifeline, line))
        })
        .expect("the call can be read");

        let (token, address) = line.trim_end().split_once(' ').expect("the line is TOKEN ADDRESS");
        let address = address.parse().expect("the address is valid");
        Self { address, token: token.to_owned(), process, _lifeline: lifeline }
    }
}

impl Drop for Standalone {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

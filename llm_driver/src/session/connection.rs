//! The Cap'n Proto connection to an app.

use std::net::SocketAddr;
use std::pin::pin;
use std::time::{Duration, Instant};

use capnp::capability::Promise;
use futures::future::{Either, select};
use llm_schema::wire::app_capnp::{app, gate};
use llm_schema::wire::{self, Token};
use tokio::net::TcpStream;
use tokio::task::{self, JoinHandle};
use tokio::time::{sleep, timeout};

use crate::Error;

/// How long the gate may take to answer. It has a thread of its own, so a busy app is no excuse.
const GATE_TIMEOUT: Duration = Duration::from_secs(5);

/// How long to look out for a reply before sleeping. Most come within that time, and to wake an
/// idle core costs a good part of a step.
const EAGERNESS: Duration = Duration::from_micros(600);

pub(super) struct Connection {
    gate: gate::Client,
    service: app::Client,
    token: Token,
    _pump: Pump,
}

/// Why a call got no reply.
pub(super) enum Fault {
    /// The app is there, and gave this reason.
    Declined(String),
    /// The connection has closed.
    Closed,
    /// The connection is open, but the whole process stands still.
    Silent,
}

/// The task that moves the connection's bytes.
struct Pump(JoinHandle<capnp::Result<()>>);

impl Connection {
    /// Connects and opens the gate. The token is asked for second, because where nothing listens
    /// its absence is not the problem.
    pub async fn open(
        address: SocketAddr,
        token: impl FnOnce() -> Result<Token, Error>,
    ) -> Result<Self, Error> {
        let no_answer = |reason: String| Error::NoAnswer { address, reason };

        let stream = TcpStream::connect(address).await.map_err(|e| no_answer(e.to_string()))?;
        let token = token()?;
        let (system, gate) = wire::connect(stream);
        let pump = Pump(task::spawn_local(system));

        let service = match knock(&gate, &token).await {
            Ok(service) => service,
            Err(Fault::Declined(_)) => return Err(Error::WrongToken { address }),
            Err(Fault::Closed | Fault::Silent) => {
                return Err(no_answer("what listens there does not speak the protocol".into()));
            }
        };
        Ok(Self { gate, service, token, _pump: pump })
    }

    pub fn service(&self) -> &app::Client {
        &self.service
    }

    /// Waits for `reply` for as long as the process lives and moves.
    ///
    /// There is no deadline, because a long `wait` is no hang, and only the host can tell the two
    /// apart. The host cannot report that it is frozen itself, so its gate is tried now and then.
    pub async fn answer<R>(
        &self,
        reply: Promise<R, capnp::Error>,
        hang_after: Duration,
    ) -> Result<R, Fault> {
        let frozen = async {
            let started = Instant::now();
            while started.elapsed() < EAGERNESS {
                std::thread::yield_now();
                task::yield_now().await;
            }
            loop {
                sleep(hang_after).await;
                if let Err(Fault::Silent) = knock(&self.gate, &self.token).await {
                    break;
                }
            }
        };

        match select(reply, pin!(frozen)).await {
            Either::Left((reply, _)) => Ok(reply?),
            Either::Right(_) => Err(Fault::Silent),
        }
    }
}

async fn knock(gate: &gate::Client, token: &Token) -> Result<app::Client, Fault> {
    let mut request = gate.open_request();
    request.get().set_token(token.expose());

    let reply = timeout(GATE_TIMEOUT, request.send().promise).await.or(Err(Fault::Silent))??;
    Ok(reply.get()?.get_app()?)
}

/// Reads an address that stays on this machine. No name is looked up: the token and the secrets
/// cross the connection in the clear.
pub(super) fn loopback(address: &str) -> Result<SocketAddr, Error> {
    let numeric = match address.strip_prefix("localhost:") {
        Some(port) => format!("127.0.0.1:{port}").parse(),
        None => address.parse::<SocketAddr>(),
    };

    (numeric.ok().filter(|numeric| numeric.ip().is_loopback()))
        .ok_or_else(|| Error::NotLoopback { address: address.to_owned() })
}

impl From<capnp::Error> for Fault {
    fn from(error: capnp::Error) -> Self {
        // Only this prefix tells the app's own exception from a failure of the transport.
        match error.extra.strip_prefix("remote exception: ") {
            Some(reason) if error.kind != capnp::ErrorKind::Disconnected => {
                Self::Declined(reason.to_owned())
            }
            _ => Self::Closed,
        }
    }
}

impl Drop for Pump {
    fn drop(&mut self) {
        self.0.abort();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_loopback_address_with_a_port_is_accepted() {
        for address in ["127.0.0.1:4000", "localhost:4000", "[::1]:4000"] {
            assert_eq!(loopback(address).unwrap().port(), 4000);
        }
        for address in ["", "4000", "127.0.0.1", "localhost:", "0.0.0.0:4000", "app.invalid:4000"] {
            assert!(matches!(loopback(address), Err(Error::NotLoopback { .. })), "{address}");
        }
    }
}

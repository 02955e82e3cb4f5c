//! The Cap'n Proto connection to an app.

use std::fmt::Display;
use std::net::SocketAddr;
use std::pin::pin;
use std::time::{Duration, Instant};

use capnp::capability::{FromClientHook, Promise};
use futures::future::{Either, select};
use llm_schema::environment::{HOST, TOKEN};
use llm_schema::wire::app_capnp::{app, gate};
use llm_schema::wire::{self, Token};
use llm_schema::{Capabilities, quote};
use tokio::net::TcpStream;
use tokio::task;
use tokio::time::{sleep, timeout};

use crate::error::{Error, Result, bail};

/// How long the gate may take to answer. It has a thread of its own, so a busy app is no excuse.
const GATE_TIMEOUT: Duration = Duration::from_secs(5);

/// How long to look out for a reply before sleeping. Most come within that time, and to wake an
/// idle core costs a good part of a step.
const SPIN_TIME: Duration = Duration::from_micros(600);

pub(super) struct Connection {
    pub service: app::Client,
    pub capabilities: Capabilities,
    gate: gate::Client,
    token: Token,
}

/// Why a call got no reply.
pub(super) enum NoReply {
    /// The app is there, and gave this reason.
    Declined(String),
    /// The connection has closed.
    Closed,
    /// The connection is open, but the whole process stands still.
    Frozen,
}

impl Connection {
    /// Connects and opens the gate. The token is asked for second, because where nothing listens
    /// its absence is not the problem.
    pub async fn open(address: SocketAddr, token: impl FnOnce() -> Result<Token>) -> Result<Self> {
        let no_answer = |reason: &dyn Display| {
            Error::new(format_args!(
                "no app answers at {address}: {reason}; start one with {HOST}=headless, and use the \
                 address that it prints"
            ))
        };
        let stream = TcpStream::connect(address).await.map_err(|error| no_answer(&error))?;
        let token = token()?;
        let (system, gate) = wire::connect(stream);
        task::spawn_local(system);

        match authenticate(&gate, &token).await {
            Ok((service, capabilities)) => Ok(Self { service, capabilities, gate, token }),
            Err(NoReply::Declined(_)) => bail!(
                "the app at {address} refused the token; set {TOKEN} to the one that it was given, \
                 or unset it if the app made its own"
            ),
            Err(_) => Err(no_answer(&"what listens there does not speak the protocol")),
        }
    }

    /// That of an app which has ended before it could be reached.
    pub fn closed(token: Token) -> Self {
        fn closed<Client: FromClientHook>() -> Client {
            capnp_rpc::new_future_client(async { Err(capnp::Error::disconnected(String::new())) })
        }
        Self { service: closed(), capabilities: Capabilities::default(), gate: closed(), token }
    }

    /// Waits for `reply` for as long as the process lives and moves.
    ///
    /// There is no deadline, because a long `wait` is no hang, and only the host can tell the two
    /// apart. The host cannot report that it is frozen itself, so its gate is tried now and then.
    pub async fn answer<R>(
        &self,
        reply: Promise<R, capnp::Error>,
        hang_after: Duration,
    ) -> Result<R, NoReply> {
        let frozen = async {
            let started = Instant::now();
            while started.elapsed() < SPIN_TIME {
                std::thread::yield_now();
                task::yield_now().await;
            }
            loop {
                sleep(hang_after).await;
                if let Err(NoReply::Frozen) = authenticate(&self.gate, &self.token).await {
                    break;
                }
            }
        };

        match select(reply, pin!(frozen)).await {
            Either::Left((reply, _)) => Ok(reply?),
            Either::Right(_) => Err(NoReply::Frozen),
        }
    }
}

async fn authenticate(
    gate: &gate::Client,
    token: &Token,
) -> Result<(app::Client, Capabilities), NoReply> {
    let mut request = gate.open_request();
    request.get().set_token(token.expose());

    let reply = timeout(GATE_TIMEOUT, request.send().promise).await.or(Err(NoReply::Frozen))??;
    Ok((reply.get()?.get_app()?, Capabilities::read(reply.get()?.get_capabilities()?)))
}

/// Reads an address that stays on this machine. No name is looked up: the token and the secrets
/// cross the connection in the clear.
pub(super) fn loopback(address: &str) -> Result<SocketAddr> {
    match address.replacen("localhost:", "127.0.0.1:", 1).parse::<SocketAddr>() {
        Ok(numeric) if numeric.ip().is_loopback() => Ok(numeric),
        _ => bail!(
            "{} is not a loopback address with a port, such as 127.0.0.1:4000",
            quote(address)
        ),
    }
}

impl From<capnp::Error> for NoReply {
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_loopback_address_with_a_port_is_accepted() {
        for address in ["127.0.0.1:4000", "localhost:4000", "[::1]:4000"] {
            assert_eq!(loopback(address).unwrap().port(), 4000);
        }
        for address in ["", "4000", "127.0.0.1", "localhost:", "0.0.0.0:4000", "app.invalid:4000"] {
            assert!(loopback(address).is_err(), "{address}");
        }
    }
}

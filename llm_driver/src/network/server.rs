//! Accepts the app's connections, and peels each down to its requests.
//!
//! A connection carries one request. The host then need not guess whether an open one is idle.

use std::io;
use std::net::{Ipv4Addr, SocketAddr};
use std::sync::{Arc, LazyLock, Mutex};
use std::time::Duration;

use hyper::body::Incoming;
use hyper::header::{CONNECTION, HeaderValue};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::upgrade::{self, OnUpgrade};
use hyper::{Method, Request, Response, StatusCode};
use hyper_util::rt::TokioIo;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader, copy_bidirectional};
use tokio::net::{TcpListener, TcpStream};
use tokio::runtime::{self, Runtime};
use tokio::time::timeout;
use tokio_rustls::TlsAcceptor;

use super::activity::Work;
use super::address::Destination;
use super::answer::{Route, answer};
use super::content::Body;
use super::proxy::{Proxy, Upstream};
use super::upstream::{self, Io};
use super::{certificates, dns};
use crate::parallel::lock;

/// A client that says nothing for this long may be waiting for its server to greet it.
const GREETING_DELAY: Duration = Duration::from_millis(100);
/// The first byte of a TLS handshake.
const TLS: u8 = 22;

/// It serves all launches.
static RUNTIME: LazyLock<io::Result<Runtime>> = LazyLock::new(|| {
    runtime::Builder::new_multi_thread().thread_name("proxy").enable_all().build()
});

/// How a client comes to us.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Entrance {
    /// It follows `HTTPS_PROXY`, and says where it wants to go.
    Proxy,
    /// It takes us for the server there.
    Direct(Destination),
    Dns,
}

/// What is left of a connection once a layer of it has been served.
enum Next {
    Done,
    /// Another layer, for this route.
    Layer(Box<dyn Io>, Route),
    /// Bytes to pass between the client and its server.
    Relay(Box<dyn Io>, Box<dyn Io>),
}

/// What a request has asked its connection to become.
enum Switch {
    Tunnel(OnUpgrade, Destination),
    Protocol { client: OnUpgrade, server: OnUpgrade },
}

struct Connection {
    proxy: Arc<Proxy>,
    work: Work,
}

/// Serves a new port until the launch ends.
pub(super) fn listen(proxy: Arc<Proxy>, entrance: Entrance) -> io::Result<SocketAddr> {
    let runtime = RUNTIME.as_ref().map_err(|error| io::Error::other(error.to_string()))?;
    let (listener, _context) =
        (std::net::TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?, runtime.enter());
    listener.set_nonblocking(true)?;
    let (address, listener) = (listener.local_addr()?, TcpListener::from_std(listener)?);

    runtime.spawn(proxy.closed.clone().run_until_cancelled_owned(async move {
        while let Ok((stream, peer)) = listener.accept().await {
            let connection =
                Connection { work: proxy.activity.begin(peer.port()), proxy: proxy.clone() };
            let served = connection.serve(stream, entrance.clone());
            tokio::spawn(proxy.closed.clone().run_until_cancelled_owned(served));
        }
    }));
    Ok(address)
}

impl Connection {
    async fn serve(self, mut stream: TcpStream, entrance: Entrance) -> io::Result<()> {
        let mut outage = self.proxy.outage.subscribe();
        if self.proxy.state().is_offline {
            return stream.set_zero_linger();
        }
        stream.set_nodelay(true)?;
        let route = match entrance {
            Entrance::Dns => return dns::serve(&self.proxy, &mut stream).await,
            Entrance::Direct(to) => Some(Route { to, is_secure: false }),
            Entrance::Proxy => None,
        };

        let socket = stream.into_std()?;
        let client = Box::new(TcpStream::from_std(socket.try_clone()?)?);
        let mut stream = TcpStream::from_std(socket)?;
        let served = async {
            if let Some(result) =
                self.work.silenced.run_until_cancelled(self.converse(client, route)).await
            {
                result?;
                stream.shutdown().await?;
            }
            // The work goes on until the client has read its reply, which it shows by hanging up.
            tokio::io::copy(&mut stream, &mut tokio::io::sink()).await
        };
        let is_whole = tokio::select! {
            result = served => result.is_ok(),
            _ = outage.changed() => false,
        };
        if is_whole { Ok(()) } else { stream.set_zero_linger() }
    }

    async fn converse(&self, client: Box<dyn Io>, route: Option<Route>) -> io::Result<()> {
        let mut next = match route {
            Some(route) => Next::Layer(client, route),
            None => self.serve_http(client, None).await?,
        };
        loop {
            next = match next {
                Next::Done => return Ok(()),
                Next::Layer(client, route) => self.serve_layer(client, route).await?,
                Next::Relay(mut client, mut server) => {
                    self.work.detach();
                    return copy_bidirectional(&mut client, &mut server).await.map(drop);
                }
            };
        }
    }

    /// Goes by the first bytes, of the client or else of its server.
    async fn serve_layer(&self, client: Box<dyn Io>, route: Route) -> io::Result<Next> {
        let (mut client, Route { to, is_secure }) = (BufReader::new(client), &route);
        let upstream = self.proxy.upstream(to);

        if let Some(upstream) = &upstream
            && timeout(GREETING_DELAY, client.fill_buf()).await.is_err()
        {
            let mut server = BufReader::new(upstream::connect(upstream, to, *is_secure).await?);
            let has_greeted = tokio::select! {
                _ = server.fill_buf() => true,
                _ = client.fill_buf() => false,
            };
            if has_greeted {
                return Ok(Next::Relay(Box::new(client), Box::new(server)));
            }
        }

        // Only the app can know whether to trust the certificate of a service.
        let may_decrypt = !is_secure && !matches!(upstream, Some(Upstream::Service(_)));
        match (client.fill_buf().await?, &upstream) {
            ([], _) => Ok(Next::Done),
            ([TLS, ..], _) if may_decrypt => self.decrypt(Box::new(client), route.to).await,
            (start, _) if is_http(start) => self.serve_http(Box::new(client), Some(route)).await,
            (_, Some(upstream)) => Ok(Next::Relay(
                Box::new(client),
                upstream::connect(upstream, to, *is_secure).await?,
            )),
            (_, None) => Err(self.cut_off(to, "does not speak HTTP/1", &to.flag())),
        }
    }

    async fn decrypt(&self, client: Box<dyn Io>, to: Destination) -> io::Result<Next> {
        match TlsAcceptor::from(certificates::server(&to)?).accept(client).await {
            Ok(client) => {
                let to = to.known_as(client.get_ref().1.server_name());
                Ok(Next::Layer(Box::new(client), Route { to, is_secure: true }))
            }
            Err(error) => {
                let fault =
                    format!("does not trust the driver's certificate, or needs HTTP/2 ({error})");
                Err(self.cut_off(&to, &fault, "--allow-net"))
            }
        }
    }

    /// With no `route`, each request names its own.
    async fn serve_http(&self, client: Box<dyn Io>, route: Option<Route>) -> io::Result<Next> {
        let switch = Mutex::new(None);
        let service = service_fn(|request| self.respond(request, route.clone(), &switch));
        let mut server = http1::Builder::new();
        let served = server
            .title_case_headers(true)
            .half_close(true)
            .serve_connection(TokioIo::new(client), service);
        match served.with_upgrades().await {
            // Whatever a reply has sent before it broke off must arrive, which a reset would prevent.
            Err(error) if has_cause(&error, io::ErrorKind::UnexpectedEof) => return Ok(Next::Done),
            served => served.map_err(io::Error::other)?,
        }

        let switch = lock(&switch).take();
        Ok(match switch {
            None => Next::Done,
            Some(Switch::Tunnel(client, to)) => {
                Next::Layer(take(client).await?, Route { to, is_secure: false })
            }
            Some(Switch::Protocol { client, server }) => {
                Next::Relay(take(client).await?, take(server).await?)
            }
        })
    }

    async fn respond(
        &self,
        mut request: Request<Incoming>,
        route: Option<Route>,
        switch: &Mutex<Option<Switch>>,
    ) -> io::Result<Response<Body>> {
        let (client, uri) = (upgrade::on(&mut request), request.uri());
        let is_secure = uri.scheme_str() == Some("https");
        let is_tunnel = route.is_none() && request.method() == Method::CONNECT;
        let route = route.or_else(|| Some(Route { to: Destination::of_uri(uri)?, is_secure }));
        let route = route.ok_or(io::ErrorKind::InvalidInput)?;
        if is_tunnel {
            *lock(switch) = Some(Switch::Tunnel(client, route.to));
            return Ok(Response::default());
        }

        let mut response = answer(&self.proxy, &self.work, route, request).await?;
        if response.status() == StatusCode::SWITCHING_PROTOCOLS {
            *lock(switch) = Some(Switch::Protocol { client, server: upgrade::on(&mut response) });
        } else {
            response.headers_mut().insert(CONNECTION, HeaderValue::from_static("close"));
        }
        Ok(response)
    }

    fn cut_off(&self, to: &Destination, fault: &str, flag: &str) -> io::Error {
        let reason = format!(
            "the driver cannot serve the app's client for {to}, which {fault}; it stays cut off unless `{flag}` lets it out"
        );
        self.proxy.state().cut_off(to, reason);
        io::ErrorKind::ConnectionReset.into()
    }
}

/// The connection of a request that has switched it to another protocol.
async fn take(side: OnUpgrade) -> io::Result<Box<dyn Io>> {
    Ok(Box::new(TokioIo::new(side.await.map_err(io::Error::other)?)))
}

/// Whether `start` may be that of a request in HTTP/1, whose first line need not have come whole.
fn is_http(start: &[u8]) -> bool {
    httparse::Request::new(&mut []).parse(start).map_or_else(
        |error| error == httparse::Error::TooManyHeaders,
        |_| start.first().is_some_and(u8::is_ascii_uppercase),
    )
}

fn has_cause(error: &hyper::Error, kind: io::ErrorKind) -> bool {
    let cause =
        std::error::Error::source(error).and_then(|cause| cause.downcast_ref::<io::Error>());
    cause.is_some_and(|cause| cause.kind() == kind)
}

//! Reaches a service, or a host that is allowed.

use std::io;
use std::sync::{Arc, LazyLock};

use hyper::body::Incoming;
use hyper::client::conn::http1;
use hyper::header::{
    ACCEPT_ENCODING, CONNECTION, CONTENT_LENGTH, HOST, HeaderValue, TRANSFER_ENCODING, UPGRADE,
};
use hyper_util::rt::TokioIo;
use rustls::ClientConfig;
use rustls::pki_types::ServerName;
use rustls_platform_verifier::BuilderVerifierExt;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::TcpStream;
use tokio_rustls::TlsConnector;

use super::address::Destination;
use super::exchange::{Request, TRANSPORT};
use super::proxy::Upstream;
use super::{certificates, content};

/// A connection, with or without TLS.
pub(super) trait Io: AsyncRead + AsyncWrite + Send + Unpin {}

impl<T: AsyncRead + AsyncWrite + Send + Unpin> Io for T {}

pub(super) async fn connect(
    upstream: &Upstream,
    to: &Destination,
    is_secure: bool,
) -> io::Result<Box<dyn Io>> {
    static TLS: LazyLock<Result<TlsConnector, rustls::Error>> = LazyLock::new(|| {
        let config = ClientConfig::builder_with_provider(certificates::provider())
            .with_safe_default_protocol_versions()?
            .with_platform_verifier()?;
        Ok(Arc::new(config.with_no_client_auth()).into())
    });

    let stream = match upstream {
        Upstream::Service(address) => TcpStream::connect(address).await?,
        Upstream::Host => TcpStream::connect((to.name(), to.port)).await?,
    };
    stream.set_nodelay(true)?;
    if !is_secure {
        return Ok(Box::new(stream));
    }
    let name = ServerName::try_from(to.name().to_owned()).map_err(io::Error::other)?;
    let connector = TLS.clone().map_err(io::Error::other)?;
    Ok(Box::new(connector.connect(name, stream).await?))
}

/// Sends `request` for `path` on `connection`, and waits for the head of the reply.
pub(super) async fn send(
    connection: Box<dyn Io>,
    request: &Request,
    path: &str,
) -> io::Result<hyper::Response<Incoming>> {
    let mut headers = request.headers.clone();
    let has_body =
        [CONTENT_LENGTH, TRANSFER_ENCODING].iter().any(|name| headers.contains_key(name));
    TRANSPORT.iter().filter(|name| **name != HOST).for_each(|name| drop(headers.remove(name)));
    headers.extend(has_body.then(|| (CONTENT_LENGTH, request.body.len().into())));
    // A body that is not compressed can be searched for secrets, and be read in a recording.
    headers.insert(ACCEPT_ENCODING, HeaderValue::from_static("identity"));
    let next = if headers.contains_key(UPGRADE) { "upgrade" } else { "close" };
    headers.insert(CONNECTION, HeaderValue::from_static(next));

    let body =
        if has_body { content::body(request.body.chunks()) } else { content::Body::default() };
    let builder = hyper::Request::builder().method(&request.method).uri(path);
    let mut outgoing = builder.body(body).map_err(io::Error::other)?;
    *outgoing.headers_mut() = headers;

    let mut client = http1::Builder::new();
    let handshake = client.title_case_headers(true).handshake(TokioIo::new(connection));
    let (mut sender, connection) = handshake.await.map_err(io::Error::other)?;
    tokio::spawn(connection.with_upgrades());
    sender.send_request(outgoing).await.map_err(io::Error::other)
}

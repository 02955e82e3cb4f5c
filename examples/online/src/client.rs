//! One request, by any of the clients.

use std::io::{self, Read};
use std::time::Duration;

use ureq::tls::{TlsConfig, TlsProvider};

const TIMEOUT: Duration = Duration::from_secs(30);
/// The rest of a longer body is only counted.
const KEPT: u64 = 1 << 16;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

/// Named as in `ureq-native-direct`.
#[derive(Clone)]
pub struct Client {
    name: String,
    token: String,
}

#[derive(Debug, Clone)]
pub struct Reply {
    pub status: u16,
    pub text: String,
    pub length: u64,
}

impl Client {
    pub fn new(name: String) -> Self {
        #[allow(deprecated, reason = "ring builds with a C compiler alone")]
        let _ = rustls::crypto::ring::default_provider().install_default();
        Self { name, token: format!("Bearer {}", std::env::var("TOKEN").unwrap_or_default()) }
    }

    /// A GET, or with a `body`, a POST.
    pub async fn send(
        self,
        url: String,
        body: Option<String>,
    ) -> std::result::Result<Reply, String> {
        let reply = match self.name.split('-').next() {
            Some("async") => self.with_reqwest(&url, body).await,
            Some("blocking") => in_thread(move || self.with_blocking_reqwest(&url, body)).await,
            _ => in_thread(move || self.with_ureq(&url, body)).await,
        };
        reply.map_err(|error| {
            let is_timeout = error.downcast_ref().is_some_and(reqwest::Error::is_timeout)
                || matches!(error.downcast_ref(), Some(ureq::Error::Timeout(_)));
            if is_timeout { "Timed out" } else { "Unreachable" }.to_owned()
        })
    }

    fn has(&self, word: &str) -> bool {
        self.name.contains(word)
    }

    fn builder(&self) -> reqwest::ClientBuilder {
        let builder = reqwest::Client::builder().timeout(TIMEOUT);
        let builder =
            if self.has("native") { builder.use_native_tls() } else { builder.use_rustls_tls() };
        let builder = builder.tls_built_in_root_certs(!self.has("pinned"));
        if self.has("direct") { builder.no_proxy() } else { builder }
    }

    async fn with_reqwest(&self, url: &str, body: Option<String>) -> Result<Reply> {
        let client = self.builder().build()?;
        let request = body.map_or_else(|| client.get(url), |body| client.post(url).body(body));
        let response = request.header("authorization", &self.token).send().await?;
        read(response.status().as_u16(), &response.bytes().await?[..])
    }

    fn with_blocking_reqwest(&self, url: &str, body: Option<String>) -> Result<Reply> {
        let client = reqwest::blocking::ClientBuilder::from(self.builder()).build()?;
        let request = body.map_or_else(|| client.get(url), |body| client.post(url).body(body));
        let response = request.header("authorization", &self.token).send()?;
        read(response.status().as_u16(), response)
    }

    fn with_ureq(&self, url: &str, body: Option<String>) -> Result<Reply> {
        let provider =
            if self.has("native") { TlsProvider::NativeTls } else { TlsProvider::Rustls };
        let config = ureq::Agent::config_builder()
            .tls_config(TlsConfig::builder().provider(provider).build())
            .timeout_global(Some(TIMEOUT))
            .http_status_as_error(false);
        let agent =
            if self.has("direct") { config.proxy(None) } else { config }.build().new_agent();
        let response = match body {
            Some(body) => agent.post(url).header("authorization", &self.token).send(body),
            None => agent.get(url).header("authorization", &self.token).call(),
        }?;
        read(response.status().as_u16(), response.into_body().into_reader())
    }
}

async fn in_thread(work: impl FnOnce() -> Result<Reply> + Send + 'static) -> Result<Reply> {
    let (sender, receiver) = iced::futures::channel::oneshot::channel();
    std::thread::spawn(move || sender.send(work()));
    receiver.await?
}

fn read(status: u16, mut body: impl Read) -> Result<Reply> {
    let text = io::read_to_string(body.by_ref().take(KEPT))?;
    let length = text.len() as u64 + io::copy(&mut body, &mut io::sink())?;
    Ok(Reply { status, text, length })
}

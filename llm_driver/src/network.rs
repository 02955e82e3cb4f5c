//! Stands in for the network of one launch: answers the app's requests, and keeps what it has sent.
//!
//! ```text
//! the app ─► gate ─► server ─► answer ─► a rule | a recording | a service or an allowed host | nothing
//! ```
//!
//! Most clients follow `HTTPS_PROXY`. The sandbox asks the `gate` about each connection, and so
//! brings the others here too.

mod activity;
mod address;
mod answer;
mod certificates;
mod checks;
mod content;
mod dns;
mod exchange;
mod gate;
mod har;
mod options;
mod pattern;
mod privacy;
mod proxy;
mod recorder;
mod recording;
mod rule;
mod server;
mod upstream;

pub use address::AllowedHost;
pub use exchange::Exchange;
pub use options::Options;
pub use recorder::Recorder;
pub use recording::Recording;
pub use rule::find_body;

use std::fs;
use std::io;
use std::net::SocketAddr;
use std::path::PathBuf;
use std::process::Command;
use std::sync::Arc;

use llm_schema::{Action, Note, Refusal, RequestPattern, Status};

use self::gate::{AppGate, ServiceGate};
use self::proxy::Proxy;
use self::rule::Rule;
use crate::cleanup::Cleanup;
use crate::os::Gate;

/// The file of the launch that holds our certificate, but not its key.
const CERTIFICATE: &str = "authority.pem";
/// Where Linux keeps the certificates that it trusts.
const SYSTEM_CERTIFICATES: &str = "/etc/ssl/certs";

/// Dropping it closes each connection, and saves the recording.
pub struct Network {
    proxy: Arc<Proxy>,
    gate: Arc<AppGate>,
    _end: Cleanup,
}

impl Network {
    /// It keeps its files in `folder`. If it `is_open`, what nothing answers goes to its real host.
    pub fn new(options: &Options, is_open: bool, folder: PathBuf) -> io::Result<Self> {
        fs::create_dir(&folder)?;
        fs::write(folder.join(CERTIFICATE), certificates::pem())?;
        let proxy = Arc::new(Proxy::new(options.clone(), is_open, folder)?);
        let gate = Arc::new(AppGate::new(Arc::clone(&proxy))?);

        let ending = Arc::clone(&proxy);
        let _end = Cleanup::new(move || {
            ending.close();
            if let Some(recorder) = &ending.options.recorder {
                recorder.add(&Vec::from_iter(ending.state().exchanges.values().cloned()));
            }
        });
        Ok(Self { proxy, gate, _end })
    }

    /// Has the clients in `command` use the proxy, and trust it.
    pub fn apply(&self, command: &mut Command, is_routed: bool) {
        let Proxy { folder, .. } = &*self.proxy;
        let address = format!("http://{}", self.gate.proxy_address);
        // The sandbox can tell the app's own servers from others, and the proxy cannot.
        let direct = if is_routed { "localhost,127.0.0.1,::1" } else { "" };
        for (name, value) in
            [("HTTP", &*address), ("HTTPS", &address), ("ALL", &address), ("NO", direct)]
        {
            let name = format!("{name}_PROXY");
            command.env(name.to_lowercase(), value).env(name, value);
        }
        for name in ["SSL_CERT_FILE", "CURL_CA_BUNDLE", "REQUESTS_CA_BUNDLE"] {
            command.env(name, folder.join(CERTIFICATE));
        }
        // To read the system's certificates is most of the work of making a client.
        let needs_system = self.proxy.is_open || !self.proxy.options.allowed.is_empty();
        command.env(
            "SSL_CERT_DIR",
            if needs_system { SYSTEM_CERTIFICATES.as_ref() } else { &**folder },
        );
        if is_routed {
            // glibc drops a datagram that comes from another address than its name server's.
            command.env("RES_OPTIONS", "use-vc attempts:1").env("LOCALDOMAIN", "");
        }
        command.env(llm_schema::proxy::FOLDER, folder);
    }

    /// What the app's sandbox asks where a connection goes.
    pub fn gate(&self) -> Arc<dyn Gate> {
        self.gate.clone()
    }

    /// The same for a service, which reaches the other services and nothing else.
    pub fn service_gate(&self) -> Arc<dyn Gate> {
        Arc::new(ServiceGate(Arc::clone(&self.proxy)))
    }

    /// Has `port` of `localhost` lead to `address`.
    pub fn add_service(&self, port: u16, address: SocketAddr) {
        self.proxy.state().services.insert(port, address);
    }

    /// Carries out `respond`, `offline` or `online`, and tells whether that would have changed what
    /// the app has met so far. `reveal` gives the value of a text that may be a secret.
    pub fn perform(&self, action: &Action, reveal: rule::Reveal<'_>) -> Result<bool, Refusal> {
        let mut state = self.proxy.state();
        let mut sent = state.exchanges.values().map(|exchange| &exchange.request);
        Ok(match action.base() {
            Action::Respond(pattern, reply) => {
                let is_late = sent.any(|request| request.matches(pattern))
                    || state.unserved.iter().any(|to| pattern::may_lead_to(pattern, to));
                state.rules.push(Rule::new(pattern, reply, &self.proxy.options.folders, reveal)?);
                is_late
            }
            Action::Offline => {
                let is_late = sent.next().is_some() || !state.unserved.is_empty();
                state.is_offline = true;
                self.proxy.drop_connections();
                is_late
            }
            _ => std::mem::take(&mut state.is_offline),
        })
    }

    /// Decides whether the app has sent a request like `pattern`, with this `text` if there is one.
    pub fn check(
        &self,
        pattern: &RequestPattern,
        text: Option<&str>,
        is_true: bool,
    ) -> Result<Status, Refusal> {
        checks::evaluate(&self.proxy.state(), pattern, text, is_true)
    }

    /// What has been requested since the last call, and what could not be served.
    pub fn take_notes(&self) -> Vec<Note> {
        self.proxy.state().take_notes()
    }

    /// The exchanges that the last [notes](Self::take_notes) told of.
    pub fn latest(&self) -> Vec<Exchange> {
        let state = self.proxy.state();
        Vec::from_iter(state.exchanges.range(state.latest.clone()).map(|(_, one)| one.clone()))
    }

    /// Whether any exchange of this launch is `like` that.
    pub fn has(&self, like: impl Fn(&Exchange) -> bool) -> bool {
        self.proxy.state().exchanges.values().any(like)
    }

    /// Whether the app has met anything but the unreachable network that it gets by default.
    pub fn has_served(&self) -> bool {
        self.has(Exchange::is_served) || self.proxy.state().is_offline
    }

    /// The replies that no step has given, for a trace, unless there are none or they are too large.
    pub fn replies(&self) -> Option<serde_json::Value> {
        recorder::excerpt(self.proxy.state().exchanges.values())
    }
}

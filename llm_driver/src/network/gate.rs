//! Tells the sandbox where each connection goes.

use std::collections::HashMap;
use std::io;
use std::net::SocketAddr;
use std::sync::{Arc, Mutex};

use llm_schema::{Note, NoteKind};

use super::address::Destination;
use super::proxy::{Proxy, Upstream};
use super::server::{self, Entrance};
use super::{certificates, dns};
use crate::os::{Gate, Passage, Replacement};
use crate::parallel::lock;

pub(super) struct AppGate {
    pub proxy_address: SocketAddr,
    proxy: Arc<Proxy>,
    /// The port at which a connection comes in tells where it was meant to go.
    entrances: Mutex<HashMap<Entrance, SocketAddr>>,
}

pub(super) struct ServiceGate(pub Arc<Proxy>);

impl AppGate {
    pub fn new(proxy: Arc<Proxy>) -> io::Result<Self> {
        let proxy_address = server::listen(Arc::clone(&proxy), Entrance::Proxy)?;
        let entrances = Mutex::new([(Entrance::Proxy, proxy_address)].into());
        Ok(Self { proxy_address, proxy, entrances })
    }

    fn entrance(&self, address: SocketAddr) -> Entrance {
        let state = self.proxy.state();
        match dns::name_of(&state, address.ip()) {
            _ if address == self.proxy_address => Entrance::Proxy,
            Some(name) => Entrance::Direct(Destination::new(name, address.port())),
            None if address.port() == dns::PORT => Entrance::Dns,
            None => Entrance::Direct(address.into()),
        }
    }

    fn open(&self, entrance: Entrance) -> io::Result<SocketAddr> {
        let mut entrances = lock(&self.entrances);
        if !entrances.contains_key(&entrance) {
            let address = server::listen(Arc::clone(&self.proxy), entrance.clone())?;
            entrances.insert(entrance.clone(), address);
        }
        Ok(entrances[&entrance])
    }
}

impl Gate for AppGate {
    fn pass(&self, address: SocketAddr) -> Passage {
        let entrance = self.entrance(address);
        if self.proxy.state().is_offline {
            let note = Note::new(NoteKind::Request, "the app tried to connect while offline");
            self.proxy.state().note(note);
            return Passage::Closed;
        }
        if entrance == Entrance::Proxy && self.proxy.is_futile() {
            self.proxy.state().has_refused = true;
            return Passage::Closed;
        }
        if let Entrance::Direct(to) = &entrance
            && !self.proxy.may_serve(to)
        {
            let reason = format!(
                "the sandbox blocked an attempt to reach {to}; `{}` or `--allow-net` allows it",
                to.flag()
            );
            self.proxy.state().cut_off(to, reason);
            return Passage::Closed;
        }
        self.open(entrance).map_or(Passage::Unknown, Passage::Via)
    }

    fn ports(&self) -> Vec<u16> {
        vec![self.proxy_address.port()]
    }

    fn announce(&self) -> &'static [Replacement] {
        self.proxy.activity.announce();
        certificates::replacements()
    }
}

impl Gate for ServiceGate {
    fn pass(&self, address: SocketAddr) -> Passage {
        match self.0.upstream(&address.into()) {
            Some(Upstream::Service(address)) => Passage::Via(address),
            _ => Passage::Unknown,
        }
    }
}

//! Answers the calls that bind, connect or send to an address.
//!
//! Many apps allow one instance of themselves by binding a fixed name or port. So that launches do
//! not find each other, each has its own abstract names, and gets another port where one is taken.

use std::collections::{HashMap, HashSet};
use std::io;
use std::mem::offset_of;
use std::net::{SocketAddr, TcpListener};
use std::os::fd::OwnedFd;
use std::path::Path;

use llm_schema::stable_hash;

use super::caller::{Caller, Reply};
use super::calls::SocketCall;
use super::family::Family;
use super::policy::{Denial, Policy};
use super::sockets::{self, Address};
use super::writes::Writes;
use super::{constants, sys};
use crate::os::access::Passage;

/// The sockets of one launch.
pub(super) struct Network {
    family: Family,
    /// The port that the app has been given, by the one that it asked for.
    ports: HashMap<u16, u16>,
    /// Each port that the app has asked for or has been given. Any other is none of its own.
    bound: HashSet<u16>,
}

/// Where a connection that is allowed goes.
enum Route {
    AsNamed,
    /// To this `sockaddr` instead.
    Via(Vec<u8>),
}

impl Network {
    pub fn new(family: Family) -> Self {
        Self { family, ports: HashMap::new(), bound: HashSet::new() }
    }

    pub fn answer(&mut self, call: SocketCall, writes: &Writes<'_>) -> Result<Reply, Denial> {
        let Writes { caller, policy, .. } = writes;
        let address_in = |argument: usize| {
            read_address(caller, caller.arguments[argument], caller.int(argument + 1) as u32)
        };

        let destinations = match call {
            SocketCall::Bind => return self.bind(&address_in(1), writes),
            SocketCall::Connect => return self.connect(&address_in(1), caller, policy),
            SocketCall::SendTo => vec![address_in(4)],
            SocketCall::Send { count } => {
                let count = count
                    .map_or(1, |count| (caller.int(count) as u32).min(libc::UIO_MAXIOV as u32));
                let headers =
                    caller.read(caller.arguments[1], count as usize * size_of::<libc::mmsghdr>());
                headers
                    .chunks(size_of::<libc::mmsghdr>())
                    .filter_map(|header| destination(caller, header))
                    .collect()
            }
        };
        for address in destinations {
            if let Route::Via(_) = self.route(&address, caller, policy)? {
                return Err(refuse_redirection());
            }
        }
        Ok(Reply::Proceed)
    }

    fn connect(&self, address: &[u8], caller: &Caller, policy: &Policy) -> Result<Reply, Denial> {
        if let Address::Internet(target) = Address::parse(address)
            && let Some(reply) = self.connect_through_gate(target, address, caller, policy)?
        {
            return Ok(reply);
        }
        match self.route(address, caller, policy)? {
            Route::AsNamed => Ok(Reply::Proceed),
            Route::Via(address) => {
                let socket = caller.socket().ok_or_else(refuse_redirection)?;
                Ok(Reply::Done(sys::connect(&socket, &address)))
            }
        }
    }

    /// There is no reply if the connection is not for the gate to decide on.
    fn connect_through_gate(
        &self,
        target: SocketAddr,
        address: &[u8],
        caller: &Caller,
        policy: &Policy,
    ) -> Result<Option<Reply>, Denial> {
        let unreachable =
            || Ok(Some(Reply::Done(Err(io::Error::from_raw_os_error(libc::ENETUNREACH)))));
        // With such a call, libc only sorts the addresses that it has found for a name.
        if target.port() == 0 && !policy.access.network {
            return unreachable();
        }
        let is_own = is_local(target)
            && (Some(target.port()) == policy.access.driver_port
                || self.bound.contains(&target.port())
                    && self
                        .holds(self.ports.get(&target.port()).copied().unwrap_or(target.port())));
        let Some(gate) = policy.access.gate.as_ref().filter(|_| !is_own) else { return Ok(None) };
        let socket = caller.socket();
        if socket.as_ref().is_some_and(|socket| !sys::is_stream(socket)) {
            return Ok(None);
        }

        let entrance = match gate.pass(target) {
            Passage::Via(entrance) => entrance,
            Passage::Closed => return unreachable(),
            Passage::Unknown => return Ok(None),
        };
        let redirected =
            (entrance != target).then(|| socket.ok_or_else(refuse_redirection)).transpose()?;
        let replacements = gate.announce();
        // A client that is left as it was does not trust the proxy, which then says so.
        let _ = (!replacements.is_empty()).then(|| constants::replace(caller, replacements));
        Ok(Some(redirected.map_or(Reply::Proceed, |socket| {
            Reply::Done(sys::connect(&socket, &sockets::internet(entrance, address)))
        })))
    }

    fn route(&self, address: &[u8], caller: &Caller, policy: &Policy) -> Result<Route, Denial> {
        match Address::parse(address) {
            Address::Internet(target) => {
                let is_local = is_local(target);
                if let Some(&port) = self.ports.get(&target.port()).filter(|_| is_local)
                    && self.holds(port)
                {
                    return Ok(Route::Via(sockets::with_port(address, port)));
                }
                policy.network(target).or_else(|denial| {
                    (is_local && self.holds(target.port())).then_some(()).ok_or(denial)
                })?;
            }
            Address::Abstract(name) => {
                let own = self.private_name(name);
                if sockets::is_bound(own.as_bytes()) {
                    return Ok(Route::Via(sockets::unix(format!("\0{own}"))));
                }
                if sockets::is_bound(name) {
                    policy.socket(&format!(
                        "@{}",
                        String::from_utf8_lossy(name).trim_end_matches('\0')
                    ))?;
                }
            }
            Address::Path(path) => return route_to_file(path, caller, policy),
            Address::Other if !policy.access.network => {
                return Err(Denial::unreachable("a network", "--allow-net"));
            }
            Address::Other | Address::Local => {}
        }
        Ok(Route::AsNamed)
    }

    fn bind(&mut self, address: &[u8], writes: &Writes<'_>) -> Result<Reply, Denial> {
        let caller = writes.caller;
        // Where the system does not share the socket with the driver, the app binds it as it asked.
        let bound = match Address::parse(address) {
            Address::Path(path) => match caller.resolve(libc::AT_FDCWD, path, false) {
                Some(path) if !caller.exists(&path) => return writes.write(&path),
                _ => None,
            },
            Address::Abstract(name) => {
                let own = sockets::unix(format!("\0{}", self.private_name(name)));
                caller.socket().map(|socket| sys::bind(&socket, &own))
            }
            Address::Internet(wanted) => {
                self.bound.insert(wanted.port());
                let service = writes.policy.access.listening.as_ref();
                let service = service.filter(|service| service.port == wanted.port());
                let bound = caller.socket().map(|socket| match service {
                    Some(_) if !self.ports.contains_key(&wanted.port()) => {
                        self.bind_free(socket, address, wanted)
                    }
                    _ if wanted.port() == 0 => self.bind_free(socket, address, wanted),
                    _ => self.bind_port(socket, address, wanted, writes.policy),
                });
                if let (Some(service), None | Some(Ok(()))) = (service, &bound) {
                    let port = self.ports.get(&wanted.port()).copied().unwrap_or(wanted.port());
                    let _ = service.address.set(SocketAddr::new(wanted.ip(), port));
                }
                bound
            }
            _ => None,
        };
        Ok(bound.map_or(Reply::Proceed, Reply::Done))
    }

    fn bind_port(
        &mut self,
        socket: OwnedFd,
        address: &[u8],
        wanted: SocketAddr,
        policy: &Policy,
    ) -> io::Result<()> {
        let port = self.ports.get(&wanted.port()).copied().unwrap_or(wanted.port());
        let taken = match sys::bind(&socket, &sockets::with_port(address, port)) {
            Err(error) if error.kind() == io::ErrorKind::AddrInUse => error,
            result => return result,
        };

        // On the real network, a port that another program has is really taken.
        let holders =
            sockets::holders(port, &[if sys::is_stream(&socket) { "tcp" } else { "udp" }]);
        if holders.contains(&self.family) || holders.is_empty() && policy.access.network {
            return Err(taken);
        }
        self.bind_free(socket, address, wanted)
    }

    fn bind_free(&mut self, socket: OwnedFd, address: &[u8], wanted: SocketAddr) -> io::Result<()> {
        sys::bind(&socket, &sockets::with_port(address, 0))?;
        let port = TcpListener::from(socket).local_addr()?.port();
        self.bound.insert(port);
        self.ports.extend((wanted.port() != 0).then_some((wanted.port(), port)));
        Ok(())
    }

    fn holds(&self, port: u16) -> bool {
        sockets::holders(port, &["tcp", "udp"]).contains(&self.family)
    }

    fn private_name(&self, name: &[u8]) -> String {
        format!("llm-driver-{}-{:08x}", self.family, stable_hash(name))
    }
}

fn is_local(address: SocketAddr) -> bool {
    address.ip().is_loopback() || address.ip().is_unspecified()
}

fn route_to_file(path: &Path, caller: &Caller, policy: &Policy) -> Result<Route, Denial> {
    let Some(path) = caller.resolve(libc::AT_FDCWD, path, true) else { return Ok(Route::AsNamed) };
    let layer = policy.overlays.as_ref().and_then(|overlays| overlays.layer_of(&path));
    let is_own = policy.is_writable(&path) || layer.is_some_and(|layer| layer.has_changed(&path));
    if is_own || !caller.exists(&path) {
        return Ok(Route::AsNamed);
    }
    policy.socket(&path.to_string_lossy())?;
    // Another program's socket cannot be reached through an overlay, but the driver sees none.
    Ok(if layer.is_some() { Route::Via(sockets::unix(path)) } else { Route::AsNamed })
}

/// The address in a `msghdr`.
fn destination(caller: &Caller, header: &[u8]) -> Option<Vec<u8>> {
    let address =
        u64::from_ne_bytes(*header.get(offset_of!(libc::msghdr, msg_name)..)?.first_chunk()?);
    let length =
        u32::from_ne_bytes(*header.get(offset_of!(libc::msghdr, msg_namelen)..)?.first_chunk()?);
    Some(read_address(caller, address, length))
}

fn read_address(caller: &Caller, address: u64, length: u32) -> Vec<u8> {
    caller.read(address, size_of::<libc::sockaddr_storage>().min(length as usize))
}

fn refuse_redirection() -> Denial {
    Denial::unreachable("a socket that has another address in the sandbox", "--no-sandbox")
}

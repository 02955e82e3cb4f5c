//! Where a connection is meant to go, and where the user lets it.

use std::fmt;
use std::net::{IpAddr, SocketAddr};
use std::str::FromStr;

use hyper::Uri;
use hyper::http::uri::Authority;

const LOCALHOST: &str = "localhost";

/// A host in lower case, as a URL has it, and a port. The port of a host that is only looked up is 0.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(super) struct Destination {
    pub host: String,
    pub port: u16,
}

/// A host that the app may reach, on one port or on all.
#[derive(Debug, Clone, PartialEq, Eq, serde::Deserialize)]
#[serde(try_from = "String")]
pub struct AllowedHost(Destination);

impl Destination {
    pub fn new(host: &str, port: u16) -> Self {
        Self { host: host.to_lowercase(), port }
    }

    /// That of a whole URL, or of the `host:port` that a proxy is asked for.
    pub fn of_uri(uri: &Uri) -> Option<Self> {
        let usual = usual_port(uri.scheme_str() != Some("http"));
        Some(Self::new(uri.host()?, uri.port_u16().unwrap_or(usual)))
    }

    /// The host as a resolver or a certificate has it, which is without the brackets of IPv6.
    pub fn name(&self) -> &str {
        self.host.trim_matches(['[', ']'])
    }

    pub fn is_local(&self) -> bool {
        let is_local = |ip: IpAddr| ip.is_loopback() || ip.is_unspecified();
        self.host == LOCALHOST || self.name().parse().is_ok_and(is_local)
    }

    /// Its host, and the other usual names of this machine if it is that.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        let others = [LOCALHOST, "127.0.0.1"].into_iter();
        [&*self.host].into_iter().chain(others.filter(|name| self.is_local() && *name != self.host))
    }

    /// The same by the `name` that the app has for it, which its connection does not tell.
    pub fn known_as(&self, name: Option<&str>) -> Self {
        let named = name.map(|name| Self::new(name, self.port));
        named.filter(|named| named.overlaps(self)).unwrap_or_else(|| self.clone())
    }

    /// Whether they may be the same. This machine has several names, and port 0 stands for any.
    pub fn overlaps(&self, other: &Self) -> bool {
        (self.host == other.host || self.is_local() && other.is_local())
            && (self.port == other.port || self.port == 0 || other.port == 0)
    }

    /// The URL of `path` there.
    pub fn url(&self, is_secure: bool, path: &str) -> String {
        let scheme = if is_secure { "https" } else { "http" };
        match self.port == usual_port(is_secure) {
            true => format!("{scheme}://{}{path}", self.host),
            false => format!("{scheme}://{self}{path}"),
        }
    }

    /// What `--allow-host` takes to open it.
    pub fn flag(&self) -> String {
        match self.port {
            1.. if self.is_local() => format!("--allow-host {LOCALHOST}:{}", self.port),
            80 | 443 => format!("--allow-host {}", self.host),
            _ => format!("--allow-host {self}"),
        }
    }
}

fn usual_port(is_secure: bool) -> u16 {
    if is_secure { 443 } else { 80 }
}

impl From<SocketAddr> for Destination {
    fn from(address: SocketAddr) -> Self {
        let host = match address.ip() {
            IpAddr::V4(ip) => ip.to_string(),
            IpAddr::V6(ip) => format!("[{ip}]"),
        };
        Self { host, port: address.port() }
    }
}

impl fmt::Display for Destination {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.port {
            0 => f.write_str(&self.host),
            port => write!(f, "{}:{port}", self.host),
        }
    }
}

impl AllowedHost {
    pub(super) fn allows(&self, destination: &Destination) -> bool {
        self.0.overlaps(destination)
    }
}

impl FromStr for AllowedHost {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const FORM: &str =
            "give one host, with no scheme, path or *, as in api.example.org or localhost:8080";

        let authority: Authority = text.trim().parse().or(Err(FORM))?;
        let (host, port) = (authority.host(), authority.port_u16());
        let is_whole = port.map_or(authority.as_str() == host, |port| port != 0);
        if host.is_empty() || !is_whole || text.contains(['*', '@', ',']) {
            return Err(FORM);
        }
        Ok(Self(Destination::new(host, port.unwrap_or(0))))
    }
}

impl TryFrom<String> for AllowedHost {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse()
    }
}

impl fmt::Display for AllowedHost {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_allowed_host_opens_that_host_and_no_other() {
        for (allowed, host, port, is_open) in [
            ("Example.org", "example.org", 8443, true),
            ("example.org", "api.example.org", 443, false),
            ("example.org:443", "example.org", 80, false),
            ("localhost:8080", "[::1]", 8080, true),
            ("localhost:8080", "127.0.0.1", 8081, false),
            ("localhost", "10.0.0.1", 80, false),
        ] {
            let allowed: AllowedHost = allowed.parse().unwrap();
            assert_eq!(allowed.allows(&Destination::new(host, port)), is_open, "{allowed} {host}");
        }
    }

    #[test]
    fn what_is_more_than_a_host_and_a_port_is_refused() {
        for text in ["", "https://a.org", "a.org/x", "*.a.org", "a.org:", "a.org:99999", "a.org:0"]
        {
            assert!(text.parse::<AllowedHost>().is_err(), "{text}");
        }
    }
}

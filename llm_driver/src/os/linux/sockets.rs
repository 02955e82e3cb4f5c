//! Socket addresses, and who has a socket at one.

use std::fs;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use super::caller::c_path;
use super::family::Family;

/// What a `sockaddr` names.
#[derive(Debug, PartialEq)]
pub(super) enum Address<'a> {
    Internet(SocketAddr),
    Path(&'a Path),
    /// A Unix socket that has a name but no file.
    Abstract(&'a [u8]),
    /// The kernel, or nothing.
    Local,
    /// Another kind of network, such as Bluetooth.
    Other,
}

impl<'a> Address<'a> {
    pub fn parse(bytes: &'a [u8]) -> Self {
        let Some((family, rest)) = bytes.split_first_chunk() else { return Self::Local };
        let internet = |host| {
            Some(Self::Internet(SocketAddr::new(host, u16::from_be_bytes(*rest.first_chunk()?))))
        };

        let parse = || match (i32::from(u16::from_ne_bytes(*family)), rest) {
            (libc::AF_INET, _) => {
                internet(Ipv4Addr::from(*rest.get(2..)?.first_chunk::<4>()?).into())
            }
            (libc::AF_INET6, _) => {
                internet(Ipv6Addr::from(*rest.get(6..)?.first_chunk::<16>()?).to_canonical())
            }
            (libc::AF_UNSPEC | libc::AF_NETLINK | libc::AF_ALG, _) | (libc::AF_UNIX, []) => {
                Some(Self::Local)
            }
            (libc::AF_UNIX, [0, name @ ..]) => Some(Self::Abstract(name)),
            (libc::AF_UNIX, _) => Some(Self::Path(c_path(rest))),
            _ => None,
        };
        parse().unwrap_or(Self::Other)
    }
}

/// The `sockaddr` of an internet `address`, with another port.
pub(super) fn with_port(address: &[u8], port: u16) -> Vec<u8> {
    [&address[..2], &port.to_be_bytes(), &address[4..]].concat()
}

/// The `sockaddr` of `target`, for a socket that was going to use the internet `address`.
pub(super) fn internet(target: SocketAddr, address: &[u8]) -> Vec<u8> {
    let is_v4 = address.starts_with(&(libc::AF_INET as u16).to_ne_bytes());
    let host: Vec<u8> = match target.ip() {
        IpAddr::V4(ip) if is_v4 => [&ip.octets()[..], &[0; 8]].concat(),
        IpAddr::V4(ip) => [&[0; 4][..], &ip.to_ipv6_mapped().octets(), &[0; 4]].concat(),
        IpAddr::V6(ip) => [&[0; 4][..], &ip.octets(), &[0; 4]].concat(),
    };
    [&address[..2], &target.port().to_be_bytes(), &host].concat()
}

/// The `sockaddr` of a Unix socket. An abstract `name` starts with a zero.
pub(super) fn unix(name: impl AsRef<Path>) -> Vec<u8> {
    [&(libc::AF_UNIX as u16).to_ne_bytes(), name.as_ref().as_os_str().as_bytes()].concat()
}

/// Whether any process has a socket with this abstract name.
pub(super) fn is_bound(name: &[u8]) -> bool {
    // The table shows each zero as `@`.
    let shown = name.iter().map(|&byte| if byte == 0 { b'@' } else { byte });
    let ending: Vec<u8> = b" @".iter().copied().chain(shown).chain([b'\n']).collect();
    fs::read("/proc/net/unix")
        .map_or(true, |table| table.windows(ending.len()).any(|part| part == ending))
}

/// The launches that have a socket on `port`, for one of the `protocols`: `tcp` or `udp`.
pub(super) fn holders(port: u16, protocols: &[&str]) -> Vec<Family> {
    let tables = protocols
        .iter()
        .flat_map(|name| [format!("/proc/net/{name}"), format!("/proc/net/{name}6")]);
    let tables: String = tables.flat_map(fs::read_to_string).collect();
    let ending = format!(":{port:04X}");
    let socket_in = |row: &str| match row.split_whitespace().collect::<Vec<_>>()[..] {
        [_, local, _, _, _, _, _, _, _, inode, ..] if local.ends_with(&ending) => {
            Some(PathBuf::from(format!("socket:[{inode}]")))
        }
        _ => None,
    };
    let sockets: Vec<PathBuf> = tables.lines().filter_map(socket_in).collect();

    let holds_one = |process: i32| {
        let mut files = fs::read_dir(format!("/proc/{process}/fd")).into_iter().flatten().flatten();
        files.any(|file| file.path().read_link().is_ok_and(|link| sockets.contains(&link)))
    };
    let holders = Family::all().filter(|&(process, _)| !sockets.is_empty() && holds_one(process));
    holders.map(|(_, family)| family).collect()
}

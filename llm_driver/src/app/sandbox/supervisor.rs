//! Reads what a call of the app is about, and answers it as the policy says.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};

use llm_schema::{Note, NoteKind};
use nix::errno::Errno;
use nix::poll::{PollFd, PollFlags, PollTimeout, poll};

use super::Attempts;
use super::filter::{self, CALLS, Call, PathAt};
use super::policy::Policy;

/// Answers calls until the last process with the filter has ended.
pub(super) fn run(listener: &OwnedFd, policy: &Policy, attempts: &Attempts) {
    loop {
        let mut ready = [PollFd::new(listener.as_fd(), PollFlags::POLLIN)];
        match poll(&mut ready, PollTimeout::NONE) {
            Err(Errno::EINTR) => continue,
            Ok(_) if ready[0].revents().is_some_and(|it| it.contains(PollFlags::POLLIN)) => {}
            _ => return,
        }
        let Some(waiting) = filter::receive(listener) else { continue };

        let (caller, mut error) = (Caller { id: waiting.pid, arguments: waiting.data.args }, None);
        let calls =
            CALLS.iter().filter(|(number, _)| *number == libc::c_long::from(waiting.data.nr));
        for &call in calls.flat_map(|(_, calls)| *calls) {
            let Some(note) = caller.judge(call, policy) else { continue };
            if note.kind == NoteKind::Blocked {
                let is_network = matches!(call, Call::Address(_) | Call::Message);
                error = Some(if is_network { libc::ENETUNREACH } else { libc::EACCES });
            }
            attempts.add(note);
        }
        filter::reply(listener, &waiting, error);
    }
}

/// A thread that waits in a system call.
struct Caller {
    id: u32,
    arguments: [u64; 6],
}

impl Caller {
    fn judge(&self, call: Call, policy: &Policy) -> Option<Note> {
        let exists = |path: &PathBuf| {
            self.own(&format!("root{}", path.display())).symlink_metadata().is_ok()
        };

        match call {
            Call::Open(at) => {
                policy.write(&self.path(at).map(|path| path.canonicalize().unwrap_or(path))?)
            }
            Call::Create(at) => policy.write(&self.path(at).filter(|path| !exists(path))?),
            Call::Change(at) => policy.write(&self.path(at).filter(exists)?),
            Call::Descriptor => policy.write(&self.file(self.arguments[0]).filter(exists)?),
            Call::Address(at) => self.connect(self.arguments[at], self.arguments[at + 1], policy),
            Call::Message => {
                let header = self.read(self.arguments[1], 12)?;
                let (address, length) = header.split_first_chunk()?;
                self.connect(
                    u64::from_ne_bytes(*address),
                    u32::from_ne_bytes(*length.first_chunk()?).into(),
                    policy,
                )
            }
        }
    }

    fn connect(&self, address: u64, length: u64, policy: &Policy) -> Option<Note> {
        let bytes = self.read(address, length.min(128) as usize)?;
        let (family, rest) = bytes.split_first_chunk()?;
        let port = u16::from_be_bytes(*rest.first_chunk()?);

        let host = match i32::from(u16::from_ne_bytes(*family)) {
            libc::AF_INET => Ipv4Addr::from(*rest.get(2..)?.first_chunk::<4>()?).into(),
            libc::AF_INET6 => Ipv6Addr::from(*rest.get(6..)?.first_chunk::<16>()?).to_canonical(),
            // An abstract socket's name starts with a zero.
            libc::AF_UNIX if rest[0] == 0 => {
                return policy.socket(Path::new(&format!("@{}", text(&rest[1..]).display())));
            }
            libc::AF_UNIX => {
                return policy
                    .socket(&self.resolve(self.own("cwd").read_link().ok()?.join(text(rest)))?);
            }
            _ => return None,
        };
        let is_local = host.is_loopback() || host.is_unspecified();
        policy.network(SocketAddr::new(host, port)).filter(|_| !(is_local && self.listens_on(port)))
    }

    /// Whether a process of the app itself has a socket on `port`.
    fn listens_on(&self, port: u16) -> bool {
        let group = |id: &str| {
            let stat = fs::read_to_string(format!("/proc/{id}/stat")).ok()?;
            Some(stat.rsplit_once(") ")?.1.split(' ').nth(2)?.to_owned())
        };
        let tables = ["tcp", "tcp6", "udp", "udp6"]
            .map(|it| fs::read_to_string(self.own("net").join(it)).unwrap_or_default());
        let rows = tables
            .iter()
            .flat_map(|table| table.lines())
            .map(|row| row.split_whitespace().collect::<Vec<_>>());
        let bound = rows.filter(|row| row.len() > 9 && row[1].ends_with(&format!(":{port:04X}")));
        let sockets: Vec<PathBuf> =
            bound.map(|row| format!("socket:[{}]", row[9]).into()).collect();

        let (own, processes) =
            (group(&self.id.to_string()), fs::read_dir("/proc").into_iter().flatten().flatten());
        let members = processes
            .filter(|it| !sockets.is_empty() && group(&it.file_name().to_string_lossy()) == own);
        let mut files =
            members.flat_map(|it| fs::read_dir(it.path().join("fd"))).flatten().flatten();
        files.any(|file| file.path().read_link().is_ok_and(|link| sockets.contains(&link)))
    }

    fn path(&self, PathAt(at, has_folder): PathAt) -> Option<PathBuf> {
        // With no path, the call is about the descriptor itself.
        let name = self.read(self.arguments[at], libc::PATH_MAX as usize).unwrap_or_default();
        let folder = match has_folder.then(|| self.arguments[at - 1]) {
            _ if name.starts_with(b"/") => PathBuf::new(),
            Some(folder) if folder as i32 != libc::AT_FDCWD => self.file(folder)?,
            _ => self.own("cwd").read_link().ok()?,
        };
        self.resolve(folder.join(text(&name)))
    }

    /// `path` with no link or `..` among its folders. What it has of `/proc` means another process here.
    fn resolve(&self, path: PathBuf) -> Option<PathBuf> {
        if ["/proc", "/dev/fd", "/dev/stdout", "/dev/stderr"].iter().any(|it| path.starts_with(it))
        {
            return None;
        }
        let mut folders = path.ancestors().skip(path.file_name().map_or(0, |_| 1));
        folders.find_map(|folder| {
            Some(folder.canonicalize().ok()?.join(path.strip_prefix(folder).ok()?))
        })
    }

    fn file(&self, descriptor: u64) -> Option<PathBuf> {
        self.own(&format!("fd/{}", descriptor as i32))
            .read_link()
            .ok()
            .filter(|path| path.is_absolute())
    }

    fn read(&self, address: u64, length: usize) -> Option<Vec<u8>> {
        let mut bytes = vec![0; length];
        let length = File::open(self.own("mem")).ok()?.read_at(&mut bytes, address).ok()?;
        bytes.truncate(length);
        Some(bytes)
    }

    fn own(&self, name: &str) -> PathBuf {
        format!("/proc/{}/{name}", self.id).into()
    }
}

/// The C string that `bytes` start with.
fn text(bytes: &[u8]) -> &OsStr {
    OsStr::from_bytes(bytes.split(|&byte| byte == 0).next().unwrap_or_default())
}

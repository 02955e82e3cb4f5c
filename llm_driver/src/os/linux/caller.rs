//! Reads what a system call is about from the thread that waits in it.

use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::os::fd::OwnedFd;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};

use super::calls::{Follow, Name};
use super::sys;

/// The most links that Linux follows in one path.
const MOST_LINKS: usize = 40;

/// What becomes of a call that the sandbox does not refuse.
pub(super) enum Reply {
    /// The kernel carries it out.
    Proceed,
    /// The supervisor has carried it out instead, with this result.
    Done(io::Result<()>),
    /// The supervisor has filled this many bytes of its buffer.
    Filled(usize),
}

/// A thread that waits in a system call.
pub(super) struct Caller {
    pub thread: u32,
    pub arguments: [u64; 6],
    memory: File,
}

impl Caller {
    /// Fails if the thread's memory cannot be read.
    pub fn new(thread: u32, arguments: [u64; 6]) -> io::Result<Self> {
        Ok(Self { thread, arguments, memory: File::open(format!("/proc/{thread}/mem"))? })
    }

    /// An argument that is a C `int`.
    pub fn int(&self, argument: usize) -> i32 {
        self.arguments[argument] as i32
    }

    /// As many of `length` bytes as there are at `address`.
    pub fn read(&self, address: u64, length: usize) -> Vec<u8> {
        let mut bytes = vec![0; length];
        let length = self.memory.read_at(&mut bytes, address).unwrap_or(0);
        bytes.truncate(length);
        bytes
    }

    /// Copies `bytes` to `address`, and tells how many it has.
    pub fn write(&self, address: u64, bytes: &[u8]) -> io::Result<usize> {
        File::options().write(true).open(self.proc("mem"))?.write_at(bytes, address)
    }

    /// The file that `name` leads to, as by [`resolve`](Self::resolve).
    pub fn path(&self, name: Name) -> Option<PathBuf> {
        let bytes = self.read(self.arguments[name.path], libc::PATH_MAX as usize);
        let path = c_path(&bytes);
        let folder = name.folder.map_or(libc::AT_FDCWD, |folder| self.int(folder));
        // With no path, the call is about the descriptor itself.
        if path.as_os_str().is_empty() {
            return self.open_file(folder);
        }

        // A slash after a link follows it, even in `lchown`.
        let text = path.as_os_str().as_bytes();
        let has_slash = text.ends_with(b"/") || text.ends_with(b"/.");
        let follows = match name.follow {
            Follow::Always => true,
            Follow::Never => false,
            Follow::If { flags, has } => self.int(flags) & has != 0,
            Follow::Unless { flags, has } => self.int(flags) & has == 0,
        };
        self.resolve(folder, path, follows || has_slash)
    }

    /// Where `path` leads from the descriptor `folder` as this thread sees it, with no link or `..`.
    ///
    /// It is `None` if a folder on the way is missing, or if it leads to no name in a file system,
    /// as for a pipe or a deleted file.
    pub fn resolve(&self, folder: i32, path: &Path, follows_last: bool) -> Option<PathBuf> {
        let mut resolved = if path.is_absolute() { "/".into() } else { self.open_file(folder)? };
        let (mut rest, mut links) = (reversed(path), 0);

        while let Some(part) = rest.pop() {
            match part.as_bytes() {
                b"." => continue,
                b".." => {
                    resolved.pop();
                    continue;
                }
                b"self" | b"thread-self" if resolved == Path::new("/proc") => {
                    resolved.push(self.thread.to_string());
                }
                _ => resolved.push(part),
            }
            if rest.is_empty() && !follows_last {
                break;
            }
            match self.view(&resolved).read_link() {
                Ok(_) if links == MOST_LINKS => return None,
                Ok(target) if resolved.starts_with("/proc") && self.is_nameless(&target) => {
                    return None;
                }
                Ok(target) => {
                    resolved.pop();
                    rest.extend(reversed(&target));
                    links += 1;
                }
                Err(error) if is_missing(&error) && !rest.is_empty() => return None,
                Err(_) => {}
            }
        }
        Some(resolved)
    }

    /// The path of the file that `descriptor` has open, if it still has one.
    pub fn open_file(&self, descriptor: i32) -> Option<PathBuf> {
        let link = match descriptor {
            libc::AT_FDCWD => self.proc("cwd"),
            _ => self.proc(&format!("fd/{descriptor}")),
        };
        link.read_link().ok().filter(|target| !self.is_nameless(target))
    }

    /// Whether something is at the resolved `path`, or may be.
    pub fn exists(&self, path: &Path) -> bool {
        !self.view(path).symlink_metadata().is_err_and(|error| is_missing(&error))
    }

    /// The path by which the driver reaches what this thread sees at the resolved `path`.
    pub fn view(&self, path: &Path) -> PathBuf {
        self.proc("root").join(path.strip_prefix("/").unwrap_or(path))
    }

    /// The socket in the first argument, for the supervisor to use.
    pub fn socket(&self) -> Option<OwnedFd> {
        sys::duplicate(self.number_in("status", "Tgid:")?, self.int(0)).ok()
    }

    /// The number after `label` in one of this thread's files in `/proc`.
    pub fn number_in(&self, file: &str, label: &str) -> Option<i32> {
        let text = fs::read_to_string(self.proc(file)).ok()?;
        text.lines().find_map(|line| line.strip_prefix(label))?.trim().parse().ok()
    }

    pub fn proc(&self, name: &str) -> PathBuf {
        format!("/proc/{}/{name}", self.thread).into()
    }

    /// Whether the `target` of a link in `/proc` is like `pipe:[7]` or `/tmp/a (deleted)`.
    fn is_nameless(&self, target: &Path) -> bool {
        target.is_relative()
            || target.as_os_str().as_bytes().ends_with(b" (deleted)") && !self.exists(target)
    }
}

/// The C string that `bytes` start with.
pub(super) fn c_path(bytes: &[u8]) -> &Path {
    OsStr::from_bytes(bytes.split(|&byte| byte == 0).next().unwrap_or_default()).as_ref()
}

fn reversed(path: &Path) -> Vec<OsString> {
    path.iter().rev().map(OsStr::to_owned).collect()
}

fn is_missing(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory)
}

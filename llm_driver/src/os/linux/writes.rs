//! Answers the calls that change files.

use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use super::caller::{Caller, Reply};
use super::calls::{FileCall, Name};
use super::policy::{self, Denial, Policy};
use super::rename;
use crate::os::access::Attempts;

/// One call that changes files.
pub(super) struct Writes<'a> {
    pub caller: &'a Caller,
    pub policy: &'a Policy,
    pub attempts: &'a Attempts,
}

impl Writes<'_> {
    /// A call that fails by itself, as on a missing file, is left to do so.
    pub fn answer(&self, call: FileCall) -> Result<Reply, Denial> {
        let caller = self.caller;
        let existing = |name: Name| caller.path(name).filter(|path| caller.exists(path));
        let new = |name: Name| caller.path(name).filter(|path| !caller.exists(path));

        let written = match call {
            FileCall::Open(name) => match caller.int(name.path + 1) {
                flags if flags & libc::O_CREAT == 0 => existing(name),
                flags if flags & libc::O_EXCL != 0 => new(name),
                _ => caller.path(name),
            },
            FileCall::Overwrite(name) => caller.path(name),
            FileCall::Create(name) => new(name),
            FileCall::Remove(name) => match existing(name) {
                Some(path) => return self.unlink(&path),
                None => None,
            },
            FileCall::Change(name) => existing(name),
            FileCall::ChangeOpen | FileCall::ChangeFlags => caller.open_file(caller.int(0)),
            FileCall::Link { from, to } => match (existing(from), new(to)) {
                (Some(from), Some(to)) => return self.link(&from, &to),
                (_, to) => to,
            },
            FileCall::Rename { from, to, flags } => match (existing(from), caller.path(to)) {
                (Some(from), Some(to)) => {
                    return self.rename(
                        &from,
                        &to,
                        flags.map_or(0, |flags| caller.int(flags) as u32),
                    );
                }
                _ => None,
            },
        };

        let opens = matches!(call, FileCall::Open(_) | FileCall::Overwrite(_));
        // Libraries try to name threads by way of `/proc`, and do not mind that Landlock refuses.
        let is_routine = |path: &Path| self.policy.is_device(path) || is_about_a_process(path);
        match written {
            Some(path) if !(opens && is_routine(&path)) => self.write(&path),
            _ => Ok(Reply::Proceed),
        }
    }

    pub fn write(&self, path: &Path) -> Result<Reply, Denial> {
        self.allow(path, path)
    }

    /// Removing or replacing a name changes only its folder.
    fn unlink(&self, path: &Path) -> Result<Reply, Denial> {
        self.allow(path, path.parent().unwrap_or(path))
    }

    /// Allows a call about `path`, which writes to `changed`.
    fn allow(&self, path: &Path, changed: &Path) -> Result<Reply, Denial> {
        if let Some(note) = self.policy.write(path)? {
            self.make_writable(changed).map_err(|_| policy::refuse_write(path))?;
            self.attempts.add(note);
        }
        Ok(Reply::Proceed)
    }

    fn link(&self, from: &Path, to: &Path) -> Result<Reply, Denial> {
        let is_inside = self.policy.is_writable(from) || self.policy.is_private(from);
        if (!is_inside || self.crosses_mounts(from, to)) && share_a_device(from, to) {
            return Err(refuse_crossing("link", from, to));
        }
        self.make_writable(from).map_err(|_| policy::refuse_write(from))?;
        self.write(to)
    }

    fn rename(&self, from: &Path, to: &Path, flags: u32) -> Result<Reply, Denial> {
        self.policy.write(to)?;
        self.write(from)?;
        self.unlink(to)?;

        let crosses_mounts = self.crosses_mounts(from, to);
        if !share_a_device(from, to) || !crosses_mounts && !self.policy.is_private(from) {
            return Ok(Reply::Proceed);
        }
        // The user's own file must not move to a place that ends with the launch.
        let is_exchange = flags & libc::RENAME_EXCHANGE != 0;
        if !self.policy.is_disposable(from) || is_exchange && !self.policy.is_disposable(to) {
            return Err(refuse_crossing("move", from, to));
        }
        let root = self.caller.view(Path::new("/"));
        let prepare = |seen: &Path| {
            self.make_writable(&Path::new("/").join(seen.strip_prefix(&root).unwrap_or(seen)))
        };
        match rename::rename(&self.caller.view(from), &self.caller.view(to), flags, &prepare) {
            Err(error) if error.raw_os_error().is_none() => Err(refuse_crossing("move", from, to)),
            result => Ok(Reply::Done(result)),
        }
    }

    fn make_writable(&self, path: &Path) -> io::Result<()> {
        self.policy
            .overlays
            .iter()
            .try_for_each(|overlays| overlays.make_writable(self.caller, path))
    }

    fn crosses_mounts(&self, from: &Path, to: &Path) -> bool {
        self.policy.overlays.iter().any(|overlays| overlays.mount_of(from) != overlays.mount_of(to))
    }
}

fn refuse_crossing(verb: &str, from: &Path, to: &Path) -> Denial {
    let attempt = format_args!("{verb} {} to {}", from.display(), to.display());
    Denial::new(libc::EXDEV, attempt, "--no-sandbox")
}

/// Whether the two are on one file system outside the sandbox. If not, `EXDEV` is the true answer.
fn share_a_device(from: &Path, to: &Path) -> bool {
    let device = |path: &Path| {
        path.ancestors().skip(1).find_map(|folder| Some(folder.metadata().ok()?.dev()))
    };
    device(from) == device(to)
}

fn is_about_a_process(path: &Path) -> bool {
    let rest = path.strip_prefix("/proc").ok().and_then(Path::to_str);
    rest.is_some_and(|rest| rest.starts_with(|first: char| first.is_ascii_digit()))
}

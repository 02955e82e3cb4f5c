//! The files by which a later command finds an app that was kept open.

use std::fs::{self, DirBuilder, File, OpenOptions, TryLockError};
use std::io::{self, Write};
use std::net::SocketAddr;
use std::path::PathBuf;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// One name that an app can be open under.
///
/// Its keeper holds `NAME.lock` for as long as it lives, which the system sees to even if the keeper
/// is killed. `NAME.json` says where it listens.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Register {
    pub name: String,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Entry {
    pub address: SocketAddr,
    pub token: String,
}

impl Register {
    /// A folder that only this user can enter.
    pub fn folder() -> io::Result<PathBuf> {
        let base = dirs::runtime_dir().or_else(dirs::cache_dir);
        let folder = base
            .ok_or_else(|| io::Error::other("this user has no home folder"))?
            .join("llm-driver");

        let mut builder = DirBuilder::new();
        // On Windows the folder is within the user's profile, whose permissions it inherits.
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        builder.recursive(true).create(&folder).map(|()| folder)
    }

    /// The names under which an app is open.
    pub fn all_open() -> Vec<Self> {
        let files = Self::folder().and_then(fs::read_dir).into_iter().flatten().flatten();
        let names =
            files.filter_map(|file| file.file_name().to_str()?.strip_suffix(".json")?.parse().ok());

        let mut open: Vec<Self> = names.filter(Self::is_open).collect();
        open.sort_by(|a, b| a.name.cmp(&b.name));
        open
    }

    pub fn is_open(&self) -> bool {
        let lock = self.path("lock").and_then(File::open);
        lock.is_ok_and(|lock| matches!(lock.try_lock_shared(), Err(TryLockError::WouldBlock)))
    }

    /// Takes the name, unless it is taken. It is free again once the file is dropped.
    pub(super) fn claim(&self) -> io::Result<Option<File>> {
        let lock = self.private("lock")?;
        match lock.try_lock() {
            Ok(()) => Ok(Some(lock)),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(error)) => Err(error),
        }
    }

    pub(super) fn enter(&self, entry: &Entry) -> io::Result<()> {
        self.private("json")?.write_all(&serde_json::to_vec(entry)?)
    }

    pub(super) fn entry(&self) -> io::Result<Entry> {
        Ok(serde_json::from_slice(&fs::read(self.path("json")?)?)?)
    }

    pub(super) fn strike(&self) {
        // What is gone already needs no removing.
        let _ = self.path("json").and_then(fs::remove_file);
    }

    fn private(&self, extension: &str) -> io::Result<File> {
        let mut options = OpenOptions::new();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        options.write(true).create(true).truncate(true).open(self.path(extension)?)
    }

    fn path(&self, extension: &str) -> io::Result<PathBuf> {
        Ok(Self::folder()?.join(format!("{}.{extension}", self.name)))
    }
}

impl Default for Register {
    fn default() -> Self {
        Self { name: "default".into() }
    }
}

impl FromStr for Register {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        let is_plain = name.chars().all(|c| c.is_alphanumeric() || "-_".contains(c));
        match is_plain && (1..=64).contains(&name.len()) {
            true => Ok(Self { name: name.to_owned() }),
            false => Err("a name is made of letters, digits, - and _"),
        }
    }
}

//! The files by which a later command finds an app that was kept open.

use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::net::SocketAddr;
use std::path::PathBuf;
use std::str::FromStr;

use llm_schema::stable_hash;
use serde::{Deserialize, Serialize};

use crate::files::config::Config;
use crate::os;

/// One name that an app can be open under, in one project.
///
/// Its daemon holds the `.lock` file for as long as it lives, which the system sees to even if the
/// daemon is killed. The `.json` file says where it listens.
#[derive(Debug, Clone, PartialEq)]
pub struct SessionFile {
    pub name: String,
    /// A hash of the project's folder.
    pub(super) project: String,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Contact {
    pub address: SocketAddr,
    pub token: String,
}

impl SessionFile {
    /// A folder that only this user can enter.
    pub fn folder() -> io::Result<PathBuf> {
        let base = dirs::runtime_dir().or_else(dirs::cache_dir);
        let folder =
            base.ok_or(io::Error::other("this user has no home folder"))?.join("llm-driver");
        os::files::create_private_folder(&folder).map(|()| folder)
    }

    /// The apps that are open, in any project.
    pub fn all_open() -> Vec<Self> {
        let files = Self::folder().and_then(fs::read_dir).into_iter().flatten().flatten();
        let sessions = files.filter_map(|file| {
            let name = file.file_name().into_string().ok()?;
            let (name, project) = name.strip_suffix(".json")?.split_once('.')?;
            Some(Self { name: name.to_owned(), project: project.to_owned() })
        });

        let mut open: Vec<Self> = sessions.filter(Self::is_open).collect();
        open.sort_by(|a, b| a.name.cmp(&b.name));
        open
    }

    pub fn is_open(&self) -> bool {
        let lock = self.path("lock").and_then(File::open);
        lock.is_ok_and(|lock| matches!(lock.try_lock_shared(), Err(TryLockError::WouldBlock)))
    }

    /// Takes the name, unless it is taken. It is free again once the file is dropped.
    pub(super) fn claim(&self) -> io::Result<Option<File>> {
        let lock = self.create("lock")?;
        match lock.try_lock() {
            Ok(()) => Ok(Some(lock)),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(error)) => Err(error),
        }
    }

    pub(super) fn announce(&self, contact: &Contact) -> io::Result<()> {
        self.create("json")?.write_all(&serde_json::to_vec(contact)?)
    }

    pub(super) fn contact(&self) -> io::Result<Contact> {
        Ok(serde_json::from_slice(&fs::read(self.path("json")?)?)?)
    }

    pub(super) fn remove(&self) {
        // What is gone already needs no removing.
        let _ = self.path("json").and_then(fs::remove_file);
    }

    pub(super) fn keep_unsaved_steps(&self, trace: &str) {
        // There is nobody left to tell if this fails.
        let _ = self.create("trace").and_then(|mut file| file.write_all(trace.as_bytes()));
    }

    /// The trace of an app that has ended for being idle, unless another is open by now.
    pub(super) fn unsaved_steps(&self) -> Option<String> {
        self.path("trace").and_then(fs::read_to_string).ok().filter(|_| !self.is_open())
    }

    pub(super) fn forget_unsaved_steps(&self) {
        let _ = self.path("trace").and_then(fs::remove_file);
    }

    fn create(&self, extension: &str) -> io::Result<File> {
        let mut options = os::files::private_options();
        options.write(true).create(true).truncate(true).open(self.path(extension)?)
    }

    fn path(&self, extension: &str) -> io::Result<PathBuf> {
        Ok(Self::folder()?.join(format!("{}.{}.{extension}", self.name, self.project)))
    }
}

/// The name in the project around the current folder: the nearest folder with a config file or a
/// git checkout, or else with a manifest.
impl FromStr for SessionFile {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        if !name.chars().all(|c| c.is_alphanumeric() || "-_".contains(c))
            || !(1..=64).contains(&name.len())
        {
            return Err("a name is made of letters, digits, - and _");
        }
        let here = std::env::current_dir().unwrap_or_default();
        let nearest = |marks: &[&str]| {
            here.ancestors().find(|it| marks.iter().any(|mark| it.join(mark).exists()))
        };
        let root =
            nearest(&[Config::NAME, ".git"]).or_else(|| nearest(&["Cargo.toml"])).unwrap_or(&here);
        Ok(Self {
            name: name.to_owned(),
            project: format!("{:08x}", stable_hash(root.as_os_str().as_encoded_bytes())),
        })
    }
}

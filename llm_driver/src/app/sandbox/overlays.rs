//! Lays a private copy over the folders that apps most often write to.

use std::fs::{self, File};
use std::os::fd::AsRawFd;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{LazyLock, OnceLock};
use std::{env, io};

use nix::mount::{MsFlags, mount};
use nix::sched::{CloneFlags, unshare};
use nix::unistd::{getegid, geteuid};

use crate::app::home::Home;

/// The folders that can be overlaid. An overlay would hide what is mounted within one.
static FOLDERS: LazyLock<Vec<PathBuf>> = LazyLock::new(|| {
    let mounts = fs::read_to_string("/proc/self/mounts").unwrap_or_default();
    let mounts: Vec<PathBuf> = mounts
        .lines()
        .filter_map(|line| Some(line.split(' ').nth(1)?.replace("\\040", " ").into()))
        .collect();

    let wanted =
        [env::current_dir().ok(), env::home_dir(), Some(env::temp_dir()), Some("/tmp".into())];
    let mut folders: Vec<PathBuf> =
        wanted.iter().flatten().flat_map(|it| it.canonicalize()).collect();
    folders
        .retain(|folder| !mounts.iter().any(|mount| mount != folder && mount.starts_with(folder)));
    folders.sort();
    folders.dedup_by(|inner, outer| inner.starts_with(outer));
    folders
});

/// The mounts of one process.
pub(super) struct Overlays {
    /// Each folder, with the one that has its changes and one for the kernel to work in.
    layers: Vec<[PathBuf; 3]>,
    /// The folders within those that stay as they are.
    real: Vec<PathBuf>,
}

impl Overlays {
    /// The overlays of a process that may write to `writable`, unless this system allows none.
    pub fn prepare(home: &Home, writable: &[PathBuf]) -> io::Result<Option<Self>> {
        static ARE_ALLOWED: OnceLock<bool> = OnceLock::new();

        let are_allowed =
            ARE_ALLOWED.get_or_init(|| Self::new(home, writable).is_ok_and(Self::can_be_mounted));
        are_allowed.then(|| Self::new(home, writable)).transpose()
    }

    fn new(home: &Home, writable: &[PathBuf]) -> io::Result<Self> {
        let mut layers = Vec::new();
        for (index, folder) in FOLDERS
            .iter()
            .enumerate()
            .filter(|(_, it)| !writable.iter().any(|real| it.starts_with(real)))
        {
            let changes = home.root.join(format!("changes-{index}"));
            fs::create_dir_all(&changes)?;
            layers.push([folder.clone(), changes, tempfile::tempdir_in(&home.root)?.keep()]);
        }
        // A socket cannot be reached through an overlay.
        let display = PathBuf::from("/tmp/.X11-unix");
        Ok(Self {
            layers,
            real: writable.iter().cloned().chain(display.exists().then_some(display)).collect(),
        })
    }

    fn can_be_mounted(self) -> bool {
        let mut command = Command::new("/bin/sh");
        // SAFETY: It takes no lock but the allocator's, which libc makes safe to use after a fork.
        #[expect(unsafe_code, reason = "a namespace can only be entered between fork and exec")]
        unsafe {
            command.pre_exec(move || self.mount())
        };
        command.args(["-c", ":"]).status().is_ok_and(|status| status.success())
    }

    pub fn folders(&self) -> impl Iterator<Item = PathBuf> {
        self.layers.iter().map(|[folder, ..]| folder.clone())
    }

    /// Moves this process, which has one thread, to a namespace with the overlays.
    pub fn mount(&self) -> io::Result<()> {
        const NONE: Option<&str> = None;

        let (user, group, current) = (geteuid(), getegid(), env::current_dir()?);
        if unshare(CloneFlags::CLONE_NEWNS).is_err() {
            unshare(CloneFlags::CLONE_NEWUSER | CloneFlags::CLONE_NEWNS)?;
            fs::write("/proc/self/setgroups", "deny")?;
            fs::write("/proc/self/uid_map", format!("{user} {user} 1"))?;
            fs::write("/proc/self/gid_map", format!("{group} {group} 1"))?;
        }
        mount(NONE, "/", NONE, MsFlags::MS_REC | MsFlags::MS_SLAVE, NONE)?;

        // Each folder is opened before any overlay hides it, and is then named by its descriptor.
        let open =
            |folders: &[PathBuf]| folders.iter().map(File::open).collect::<io::Result<Vec<_>>>();
        let name = |folder: &File| format!("/proc/self/fd/{}", folder.as_raw_fd());
        let (layers, real) = (open(self.layers.as_flattened())?, open(&self.real)?);

        for (folder, [lower, upper, work]) in self.folders().zip(layers.as_chunks().0) {
            let [lower, upper, work] = [lower, upper, work].map(name);
            let options = format!(
                "lowerdir={lower},upperdir={upper},workdir={work},userxattr,volatile,index=off"
            );
            mount(Some("overlay"), &folder, Some("overlay"), MsFlags::empty(), Some(&*options))?;
        }
        for (folder, opened) in self.real.iter().zip(&real) {
            mount(
                Some(Path::new(&name(opened))),
                folder,
                NONE,
                MsFlags::MS_BIND | MsFlags::MS_REC,
                NONE,
            )?;
        }
        env::set_current_dir(current)
    }
}

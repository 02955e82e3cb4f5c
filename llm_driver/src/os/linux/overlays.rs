//! Lays a private copy over the folders that apps most often write to.

use std::fs::{self, File};
use std::os::fd::AsRawFd;
use std::os::unix::fs::lchown;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{LazyLock, OnceLock};
use std::{env, io};

use nix::mount::{MsFlags, mount};
use nix::sched::{CloneFlags, setns, unshare};
use nix::unistd::{getegid, geteuid};

use super::caller::Caller;
use super::{copy_up, sys};

const NONE: Option<&str> = None;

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
        wanted.iter().flatten().flat_map(|folder| folder.canonicalize()).collect();
    folders
        .retain(|folder| !mounts.iter().any(|mount| mount != folder && mount.starts_with(folder)));
    folders.sort();
    folders.dedup_by(|inner, outer| inner.starts_with(outer));
    folders
});

/// The mounts of one process.
#[derive(Clone)]
pub(super) struct Overlays {
    layers: Vec<Layer>,
    /// The folders within the layers that stay as they are.
    real: Vec<PathBuf>,
    namespaces: CloneFlags,
}

/// One overlay.
#[derive(Clone)]
pub(super) struct Layer {
    folder: PathBuf,
    /// Holds the app's changes.
    upper: PathBuf,
    /// For the kernel's own use.
    work: PathBuf,
}

impl Overlays {
    /// The overlays of a process that may write to `writable`, unless this system allows none.
    /// Their changes are kept in `root`.
    pub fn prepare(
        root: &Path,
        writable: &[PathBuf],
        has_display: bool,
    ) -> io::Result<Option<Self>> {
        static NEEDED: OnceLock<Option<CloneFlags>> = OnceLock::new();

        // Root needs no user namespace. Ubuntu allows one, but no mount within it.
        let needed = NEEDED.get_or_init(|| {
            let alone = CloneFlags::CLONE_NEWNS;
            [alone, alone | CloneFlags::CLONE_NEWUSER].into_iter().find(|&namespaces| {
                let Ok(trial) = tempfile::tempdir_in(root) else { return false };
                let overlays = Self::new(&trial.keep(), &[], namespaces | CloneFlags::CLONE_NEWIPC);
                overlays.and_then(|overlays| in_child(move || overlays.mount())).is_ok()
            })
        });
        let Some(mut namespaces) = *needed else { return Ok(None) };
        namespaces.set(CloneFlags::CLONE_NEWIPC, !has_display);

        let mut overlays = Self::new(root, writable, namespaces)?;
        // A socket cannot be reached through an overlay.
        let display = PathBuf::from("/tmp/.X11-unix");
        overlays.real.extend((has_display && display.exists()).then_some(display));
        Ok(Some(overlays))
    }

    fn new(root: &Path, writable: &[PathBuf], namespaces: CloneFlags) -> io::Result<Self> {
        let mut overlays = Self { layers: Vec::new(), real: Vec::new(), namespaces };
        for (index, folder) in FOLDERS.iter().enumerate() {
            if !writable.iter().any(|real| folder.starts_with(real)) {
                let upper = root.join(format!("changes-{index}"));
                fs::create_dir_all(&upper)?;
                let work = tempfile::tempdir_in(root)?.keep();
                overlays.layers.push(Layer { folder: folder.clone(), upper, work });
            }
        }
        // Each mount is a border that a rename cannot cross, so none is made within another.
        let is_outermost = |real: &&PathBuf| {
            !writable.iter().any(|outer| outer != *real && real.starts_with(outer))
        };
        let covered =
            writable.iter().filter(is_outermost).filter(|real| overlays.layer_of(real).is_some());
        overlays.real = covered.cloned().collect();

        // These folders are always in use, so `make_writable` could not replace them later.
        for in_use in overlays.real.iter().cloned().chain(env::current_dir()) {
            for layer in overlays.layers.iter().filter(|_| overlays.has_user_namespace()) {
                for folder in layer.descent(&in_use) {
                    // It is there already after a `reopen`.
                    let _ = copy_up::copy(folder, &layer.upper_path(folder));
                }
            }
        }
        Ok(overlays)
    }

    pub fn folders(&self) -> impl Iterator<Item = &PathBuf> {
        self.layers.iter().map(|layer| &layer.folder)
    }

    /// The overlay that takes a write to `path`.
    pub fn layer_of(&self, path: &Path) -> Option<&Layer> {
        let is_real = self.real.iter().any(|real| path.starts_with(real));
        self.layers.iter().find(|layer| !is_real && path.starts_with(&layer.folder))
    }

    pub fn has_real_within(&self, folder: &Path) -> bool {
        self.real.iter().any(|real| real.starts_with(folder))
    }

    /// Which of these mounts `path` is on.
    pub fn mount_of(&self, path: &Path) -> Option<&PathBuf> {
        self.real.iter().chain(self.folders()).find(|folder| path.starts_with(folder))
    }

    /// Moves this process, which has one thread, to a namespace with the overlays.
    pub fn mount(&self) -> io::Result<()> {
        let (user, group, current) = (geteuid(), getegid(), env::current_dir()?);
        unshare(self.namespaces)?;
        if self.has_user_namespace() {
            fs::write("/proc/self/setgroups", "deny")?;
            fs::write("/proc/self/uid_map", format!("{user} {user} 1"))?;
            fs::write("/proc/self/gid_map", format!("{group} {group} 1"))?;
        }
        mount(NONE, "/", NONE, MsFlags::MS_REC | MsFlags::MS_SLAVE, NONE)?;

        // Each folder is opened before any overlay hides it, and is then named by its descriptor.
        let name = |folder: &File| format!("/proc/self/fd/{}", folder.as_raw_fd());
        let layers =
            self.layers.iter().flat_map(|layer| [&layer.folder, &layer.upper, &layer.work]);
        let layers = layers.map(File::open).collect::<io::Result<Vec<_>>>()?;
        let real = self.real.iter().map(File::open).collect::<io::Result<Vec<_>>>()?;

        for (folder, [lower, upper, work]) in self.folders().zip(layers.as_chunks().0) {
            let [lower, upper, work] = [lower, upper, work].map(name);
            let options = format!(
                "lowerdir={lower},upperdir={upper},workdir={work},userxattr,volatile,index=off"
            );
            mount(Some("overlay"), folder, Some("overlay"), MsFlags::empty(), Some(&*options))?;
        }
        for (folder, opened) in self.real.iter().zip(&real) {
            mount(Some(&*name(opened)), folder, NONE, MsFlags::MS_BIND | MsFlags::MS_REC, NONE)?;
        }
        env::set_current_dir(current)
    }

    /// Copies up each file on the way to `path` that the kernel cannot. It fails if the app has
    /// such a file open.
    pub fn make_writable(&self, caller: &Caller, path: &Path) -> io::Result<()> {
        let Some(layer) = self.layer_of(path).filter(|_| self.has_user_namespace()) else {
            return Ok(());
        };
        for step in layer.descent(path) {
            let (seen, upper) = (caller.view(step), layer.upper_path(step));
            if !seen.symlink_metadata().is_ok_and(|file| copy_up::is_foreign(&file)) {
                continue;
            }
            // A change of nothing has the kernel copy up the parent.
            lchown(seen.parent().unwrap_or(&seen).join("."), None, None)?;
            if upper.symlink_metadata().is_err() {
                copy_up::copy(&seen, &upper)?;
            }
            layer.drop_caches(caller)?;
            if copy_up::is_foreign(&seen.symlink_metadata()?) {
                return Err(io::ErrorKind::ResourceBusy.into());
            }
        }
        Ok(())
    }

    fn has_user_namespace(&self) -> bool {
        self.namespaces.contains(CloneFlags::CLONE_NEWUSER)
    }
}

impl Layer {
    /// Whether the app itself has made or changed `path`.
    pub fn has_changed(&self, path: &Path) -> bool {
        self.upper_path(path).symlink_metadata().is_ok()
    }

    fn upper_path(&self, path: &Path) -> PathBuf {
        self.upper.join(path.strip_prefix(&self.folder).unwrap_or(path))
    }

    /// The ancestors of `path` below this overlay's folder, from the top down to `path` itself.
    fn descent<'a>(&self, path: &'a Path) -> impl Iterator<Item = &'a Path> {
        let below = path
            .ancestors()
            .take_while(|step| step.starts_with(&self.folder) && *step != self.folder);
        below.collect::<Vec<_>>().into_iter().rev()
    }

    /// Has the overlay look up its files again, as it does after a remount.
    fn drop_caches(&self, caller: &Caller) -> io::Result<()> {
        let (user, mounts) =
            (File::open(caller.proc("ns/user"))?, File::open(caller.proc("ns/mnt"))?);
        let folder = self.folder.clone();
        in_child(move || {
            setns(&user, CloneFlags::CLONE_NEWUSER)?;
            setns(&mounts, CloneFlags::CLONE_NEWNS)?;
            Ok(mount(NONE, &folder, NONE, MsFlags::MS_REMOUNT, NONE)?)
        })
    }
}

/// Does `work` in a process of its own, as only one with a single thread can change namespaces.
fn in_child(work: impl FnMut() -> io::Result<()> + Send + Sync + 'static) -> io::Result<()> {
    sys::before_exec(Command::new("/bin/sh").args(["-c", ":"]), work).status().map(drop)
}

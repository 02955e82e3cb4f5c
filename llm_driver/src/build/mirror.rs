//! A copy of folders that is made of links, but for some files that we write ourselves.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Component, Path, PathBuf};

use crate::error::{Context, Result};
use crate::{disk, os};

/// Each file is at its whole absolute path within the mirror, so `..` leads where it does outside.
pub(super) struct Mirror {
    pub folder: PathBuf,
}

/// What a mirror holds, by the paths of the originals.
#[derive(Default)]
pub(super) struct Contents {
    /// The folders that are mirrored whole.
    pub roots: BTreeSet<PathBuf>,
    /// Files with another text.
    pub files: BTreeMap<PathBuf, String>,
    /// What gets no link, and is left as it is in the mirror.
    pub excluded: BTreeSet<PathBuf>,
}

impl Mirror {
    /// Where the absolute path `original` is in the mirror.
    pub fn path(&self, original: &Path) -> PathBuf {
        let mut path = self.folder.clone();
        for part in original.components() {
            match part {
                Component::Prefix(drive) => {
                    path.push(drive.as_os_str().to_string_lossy().replace([':', '\\', '?'], ""));
                }
                Component::RootDir => {}
                part => path.push(part),
            }
        }
        path
    }

    /// Brings the mirror up to date. What is right already is not touched, so cargo sees no change.
    pub fn sync(&self, contents: &Contents) -> Result<()> {
        let parents = contents.files.keys().flat_map(|file| file.ancestors().skip(1));
        let parents: BTreeSet<&Path> = parents.collect();
        let is_ours = |path: &Path| parents.contains(path) || contents.files.contains_key(path);

        // In this order, a folder is no link any more by the time that something is put in it.
        for &folder in &parents {
            let is_whole = contents.roots.iter().any(|root| folder.starts_with(root));
            let is_linked =
                |path: &Path| is_whole && !is_ours(path) && !contents.excluded.contains(path);
            self.sync_folder(folder, is_linked).cannot(format_args!(
                "link the files of {} in {}",
                folder.display(),
                self.folder.display()
            ))?;
        }
        contents.files.iter().try_for_each(|(path, text)| disk::update(&self.path(path), text))
    }

    /// Leaves a link to each entry of `folder` that `is_linked`, and no other link.
    fn sync_folder(&self, folder: &Path, is_linked: impl Fn(&Path) -> bool) -> io::Result<()> {
        let copy = self.path(folder);
        fs::create_dir_all(&copy)?;

        for entry in fs::read_dir(&copy)? {
            let entry = entry?;
            let (original, kind) = (folder.join(entry.file_name()), entry.file_type()?);
            let is_wanted = is_linked(&original) && original.symlink_metadata().is_ok();
            if kind.is_symlink() != is_wanted {
                if kind.is_dir() {
                    fs::remove_dir_all(entry.path())
                } else {
                    os::files::unlink(&entry.path())
                }?;
            }
        }

        // A folder above the project may be closed to listing.
        let originals = fs::read_dir(folder).into_iter().flatten().flatten();
        for original in originals.filter(|entry| is_linked(&entry.path())) {
            match os::files::link(&original.path(), &copy.join(original.file_name())) {
                Err(error) if error.kind() != ErrorKind::AlreadyExists => return Err(error),
                _ => {}
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mirror_follows_its_project_and_never_writes_to_it() {
        let project = tempfile::tempdir().unwrap();
        let path = |name: &str| project.path().join(name);
        let mirror = Mirror { folder: path("target/mirror") };
        let read = |name: &str| fs::read_to_string(mirror.path(&path(name))).ok();
        let sync = |files: &[&str]| {
            let files = files.iter().map(|name| (path(name), "ours".to_owned())).collect();
            let roots = [project.path().to_owned()].into();
            mirror.sync(&Contents { roots, files, excluded: [path("target")].into() }).unwrap();
        };
        for name in ["Cargo.toml", "src/main.rs", "src/view.rs", "old.txt"] {
            disk::replace(&path(name), "theirs").unwrap();
        }

        sync(&["Cargo.toml"]);
        assert_eq!([read("Cargo.toml").unwrap(), read("src/view.rs").unwrap()], ["ours", "theirs"]);
        assert!(!mirror.path(&path("target")).exists());

        fs::rename(path("old.txt"), path("new.txt")).unwrap();
        sync(&["Cargo.toml", "src/view.rs"]);
        assert_eq!([read("src/view.rs").unwrap(), read("new.txt").unwrap()], ["ours", "theirs"]);
        assert!(!mirror.path(&path("old.txt")).is_symlink());

        sync(&["Cargo.toml"]);
        for name in ["Cargo.toml", "src/main.rs", "src/view.rs"] {
            assert_eq!(fs::read_to_string(path(name)).unwrap(), "theirs");
        }
        assert_eq!(read("src/view.rs").unwrap(), "theirs");
    }
}

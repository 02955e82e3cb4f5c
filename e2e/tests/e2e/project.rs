//! Projects on stock iced, for the driver to build.
//!
//! They are in folders that last, and share a target folder and iced's features, because the first
//! build takes minutes.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use e2e::{Invocation, driver, workspace};

pub const ICED: &str = "iced = { version = '0.14', default-features = false, \
    features = ['wgpu', 'tokio', 'x11', 'fira-sans'] }";

/// The folder with this `name`, which may hold an earlier run's files.
pub fn folder(name: &str) -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join(name)
}

/// With the versions that these tests were built from, no crate has to be fetched.
pub fn lock_file() -> String {
    fs::read_to_string(workspace().join("Cargo.lock")).unwrap()
}

/// The driver, in the project at `root`.
pub fn driver_in(root: &Path, args: &[&str]) -> Invocation {
    let driver = driver(args).within(root).env("CARGO_NET_OFFLINE", "true");
    driver.env("CARGO_TARGET_DIR", folder("stock/notes/target"))
}

/// Leaves a file alone that has its text already, so that cargo need not build it again.
pub fn write(folder: &Path, files: &[(&str, &str)]) {
    for (name, text) in files {
        let path = folder.join(name);
        if fs::read_to_string(&path).ok().as_deref() != Some(text) {
            fs::create_dir_all(path.parent().unwrap())
                .and_then(|()| fs::write(path, text))
                .unwrap();
        }
    }
}

/// Makes `folder` a new repository with one commit. What an earlier run has built is left out.
pub fn commit(folder: &Path) {
    let _ = fs::remove_dir_all(folder.join(".git"));
    git(folder, "init");
    git(folder, "add --all -- :!*target/*");
    git(folder, "-c user.name=a -c user.email=a@example.org -c commit.gpgsign=false commit -m a");
}

pub fn git(folder: &Path, args: &str) -> String {
    let output = Command::new("git").args(args.split(' ')).current_dir(folder).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

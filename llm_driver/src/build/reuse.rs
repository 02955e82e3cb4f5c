//! Starts our target folder from what the author has built, which stays as it is.

use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::process::Command;

use walkdir::WalkDir;

use super::cargo::tell;
use super::memory::Memory;
use super::workspace::Workspace;
use crate::error::{Context, Result};

const TARGET: &str = ".target";

/// The parts of a profile's folder that cargo needs to take a crate as built.
const PARTS: [&str; 3] = ["deps", "build", ".fingerprint"];

/// The compiler replaces these files and never writes into them, so both folders can share one.
const LIBRARIES: [&str; 5] = ["rlib", "rmeta", "so", "dylib", "dll"];

/// Has `command` build in our target folder within `folder`.
pub(super) fn direct(command: &mut Command, folder: &Path) {
    let target = folder.join(TARGET);
    command.arg("--target-dir").arg(&target).env("CARGO_BUILD_BUILD_DIR", &target);
}

/// Copies the author's `dev` builds, for any target, into our target folder within `folder`.
pub(super) fn seed(workspace: &Workspace, folder: &Path) -> Result<Memory> {
    let theirs = workspace.main.build_directory.as_ref().map(|folder| folder.as_std_path());
    let theirs = theirs.unwrap_or(workspace.target_folder());
    let mut memory = Memory::default();

    let folders = WalkDir::new(theirs).max_depth(2).into_iter().flatten();
    for profile in folders.filter(|entry| entry.file_name() == "debug") {
        let profile = profile.path();
        let ours = folder.join(TARGET).join(profile.strip_prefix(theirs).unwrap_or(profile));
        if profile.join(".fingerprint").is_dir() && !ours.exists() {
            tell(&format!("Reusing what is built in {}", profile.display()));
            let action = format!("copy {} to {}", profile.display(), ours.display());
            let partial = ours.with_extension("partial");
            let _ = fs::remove_dir_all(&partial);
            copy(profile, &partial).and_then(|()| fs::rename(&partial, &ours)).cannot(action)?;
        }
        // `cargo check` leaves no such file.
        let mut built = fs::read_dir(ours.join("deps")).into_iter().flatten().flatten();
        memory.is_reusing |= built.any(|file| {
            let name = file.file_name().to_string_lossy().into_owned();
            name.starts_with("libiced-") && name.ends_with(".rlib")
        });
    }
    Ok(memory)
}

fn copy(profile: &Path, to: &Path) -> io::Result<()> {
    // Cargo holds this lock while it builds.
    let lock = File::open(profile.join(".cargo-lock")).ok();
    if let Some(lock) = lock.as_ref().filter(|lock| lock.try_lock_shared().is_err()) {
        tell("Waiting for cargo to finish there");
        lock.lock_shared()?;
    }

    fs::create_dir_all(to)?;
    let entries = PARTS.iter().flat_map(|part| WalkDir::new(profile.join(part))).flatten();
    for entry in entries {
        let (path, kind) = (entry.path(), entry.file_type());
        let copy = to.join(path.strip_prefix(profile).map_err(io::Error::other)?);
        let extension = path.extension().and_then(|extension| extension.to_str()).unwrap_or("");
        let is_output = entry.depth() == 1 && path.starts_with(profile.join("deps"));

        if kind.is_dir() {
            fs::create_dir(copy)?;
        } else if kind.is_symlink() {
            crate::os::files::link(&fs::read_link(path)?, &copy)?;
        } else if is_output && LIBRARIES.contains(&extension) {
            // A link cannot cross file systems.
            fs::hard_link(path, &copy).or_else(|_| copy_with_time(path, &copy))?;
        } else if !is_output || extension == "d" {
            copy_with_time(path, &copy)?;
        }
    }
    Ok(())
}

/// Cargo compares the times of files to tell what is up to date.
fn copy_with_time(from: &Path, to: &Path) -> io::Result<()> {
    fs::copy(from, to)?;
    let time = filetime::FileTime::from_last_modification_time(&from.metadata()?);
    filetime::set_file_mtime(to, time)
}

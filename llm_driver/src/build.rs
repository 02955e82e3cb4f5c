//! Builds an app from its cargo package, with llm_widgets in the place of iced.
//!
//! Everything goes to a folder of our own, and no file of the project changes.
//!
//! ```text
//! target/driven/
//!   my_app        the program
//!   .mirror/      links to the project's files, with rewritten manifests
//!   .library/     the llm_widgets that this driver has embedded, and the stand-ins for other crates
//!   .wrapper/     a program that gives the compiler its flags for the app's own crates
//!   .target/      cargo's target folder, which starts as a copy of the author's
//!   .base/        for `diff`: the files of another commit, and their mirror and program
//!   .memory.json  what earlier builds have found out
//! ```

mod binary;
mod cargo;
mod checkout;
mod features;
mod iced;
mod instrument;
pub mod library;
mod lock;
pub mod manifest;
mod memory;
mod mend;
mod mirror;
mod package;
mod pins;
mod profile;
mod reuse;
mod stand_ins;
mod stock;
mod workspace;

pub use binary::Binary;
pub use cargo::cargo;
#[cfg(feature = "mcp")]
pub use cargo::progress;
pub use iced::{Iced, LIBRARY, Source};
pub use package::Package;
pub use workspace::Workspace;

use std::fs::File;
use std::path::{Path, PathBuf};

use self::memory::Memory;
use self::stock::StockBuild;
use crate::error::{Context, Error, Result};
use crate::{disk, os};

const FOLDER: &str = "driven";
const REMEDY: &str = "fix what it reports";

/// A program that can be driven.
pub struct Built {
    pub program: PathBuf,
    /// The folder that the paths of its source files start from.
    pub root: PathBuf,
}

/// Builds `package`, with cargo's progress on stderr.
pub fn build(package: &Package) -> Result<Built> {
    cargo::set_progress("Reading the workspace");
    let workspace = Workspace::read(package.manifest_path.as_deref())?;
    let folder = workspace.target_folder().join(FOLDER);
    build_in(&workspace, package, &folder, &folder)
}

/// Builds `package` as it is in `commit`. It shares each crate that it can with the present build.
pub fn build_at(package: &Package, commit: &str) -> Result<PathBuf> {
    let present = Workspace::read(package.manifest_path.as_deref())?;
    let binary = Binary::find(&present, package)?;
    let (name, bin) = (Some(binary.package.name.to_string()), Some(binary.target.name.clone()));
    let folder = present.target_folder().join(FOLDER);
    let own = folder.join(".base");

    let _lock = claim(&own)?;
    let built = checkout::update(&present, commit, &own).and_then(|manifest| {
        let package = Package { name, bin, ..package.clone() };
        build_in(&Workspace::read(Some(&manifest))?, &package, &folder, &own)
    });
    built.map(|built| built.program).map_err(|error| {
        Error::new(format_args!(
            "the base does not build; choose another with --base, or pass --base-program\n{error}"
        ))
    })
}

/// What all builds of the project share is in `folder`, and the rest in `own`.
fn build_in(workspace: &Workspace, package: &Package, folder: &Path, own: &Path) -> Result<Built> {
    let binary = Binary::find(workspace, package)?;
    let iced = Iced::of(workspace, binary.package)?;
    let name = &binary.package.name;
    let (root, profile) = (workspace.root().to_owned(), package.profile.as_deref());

    // An app that depends on llm_widgets, with a profile of its own, needs nothing of ours.
    if let (None, Some(profile)) = (&iced, profile) {
        let mut command = binary.command(workspace, "build", &workspace.manifest());
        let program =
            cargo::build(command.args(["--profile", profile]), None)?.or_fail(name, REMEDY)?;
        return Ok(Built { program, root });
    }

    let _lock = claim(folder)?;
    let mut memory = Memory::load(folder).map_or_else(|| reuse::seed(workspace, folder), Ok)?;
    memory.save(folder)?;

    let built = match &iced {
        Some(iced) => StockBuild { workspace, binary: &binary, iced, folder, own, profile }
            .run(&mut memory)?,
        None => {
            // The profile names crates by the lock file, which this writes if it is missing.
            if !root.join("Cargo.lock").exists() {
                let _ = binary.selection("tree", &workspace.manifest()).output();
            }
            let mut command = binary.command(workspace, "build", &workspace.manifest());
            reuse::direct(&mut command, folder);
            profile::apply(&mut command, workspace, &binary, &root, &memory)?;
            instrument::apply(&mut command, workspace, &binary, &root, folder)?;
            cargo::build(&mut command, None)?.or_fail(name, REMEDY)?
        }
    };
    Ok(Built { program: publish(&built, own)?, root })
}

/// Makes `folder`, hides it from git, and waits until no other build uses it.
fn claim(folder: &Path) -> Result<File> {
    disk::hide_from_git(folder)?;
    let action = format!("lock {}", folder.display());
    let lock = File::create(folder.join(".lock")).cannot(&action)?;
    if lock.try_lock().is_err() {
        cargo::tell("Waiting for another build of this project");
        lock.lock().cannot(&action)?;
    }
    Ok(lock)
}

fn publish(program: &Path, folder: &Path) -> Result<PathBuf> {
    let place = folder.join(program.file_name().unwrap_or_default());
    os::files::install(program, &place).cannot(format_args!("write {}", place.display()))?;
    Ok(place)
}

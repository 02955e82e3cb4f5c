//! Has the compiler count which parts of the app's own crates run.
//!
//! A profile cannot give flags to some crates alone, and `RUSTFLAGS` would rebuild them all. So cargo
//! gets a small program as `RUSTC_WORKSPACE_WRAPPER`.

use std::env::{self, consts::EXE_SUFFIX};
use std::path::Path;
use std::process::Command;

use llm_schema::stable_hash;

use super::binary::Binary;
use super::profile;
use super::workspace::Workspace;
use crate::disk;
use crate::error::{Context, Result, bail};

const WRAPPER: &str = include_str!("../../wrapper/main.rs");

const FLAGS: [&str; 3] = [
    "-Cinstrument-coverage",
    // Lets the app keep its counters in a file, which the driver reads while it runs.
    "-Cllvm-args=-runtime-counter-relocation",
    // Optimising across a crate's parts takes a third of its build, and most of a rebuild.
    "-Clto=off",
];

/// Has `command` instrument the own crates of `binary`, whose workspace it finds at `root`.
pub(super) fn apply(
    command: &mut Command,
    workspace: &Workspace,
    binary: &Binary<'_>,
    root: &Path,
    folder: &Path,
) -> Result<()> {
    let remap = format!("--remap-path-prefix={}={}", root.display(), workspace.root().display());
    let packages = profile::own(workspace, binary).join("\n");
    let flags = format!("{}\n{remap}", FLAGS.join("\n"));

    // Cargo rebuilds what it has wrapped only if the wrapper's path changes.
    let folder = folder.join(".wrapper");
    let hash = stable_hash(format!("{WRAPPER}{packages}{flags}"));
    let wrapper = folder.join(format!("wrapper-{hash:x}{EXE_SUFFIX}"));

    if !wrapper.exists() {
        let source = folder.join("main.rs");
        disk::update(&source, WRAPPER)?;
        let mut rustc = Command::new(env::var_os("RUSTC").unwrap_or_else(|| "rustc".into()));
        rustc.arg(source).args(["--edition=2021", "-o"]).arg(&wrapper);
        rustc.envs([("WRAPPED_PACKAGES", packages), ("ADDED_FLAGS", flags)]);
        let output = rustc.output().cannot("run rustc")?;
        if !output.status.success() {
            let errors = String::from_utf8_lossy(&output.stderr);
            bail!("rustc cannot build a plain program; fix what it reports\n{errors}");
        }
    }
    // An instrumented build script or macro would otherwise leave its counters in the project.
    command.env("LLVM_PROFILE_FILE", folder.join("build.profraw"));
    command.env("RUSTC_WORKSPACE_WRAPPER", wrapper);
    Ok(())
}

//! The author's `dev` profile, with the few crates in which a step spends its time optimised.
//!
//! Every other crate keeps its settings, or else what the author has built could not be reused.

use std::path::Path;
use std::process::Command;

use toml_edit::{DocumentMut, Item};

use super::binary::Binary;
use super::iced::Lock;
use super::manifest;
use super::memory::Memory;
use super::workspace::Workspace;
use crate::error::Result;

/// The crates that shape text, draw, and read the screen.
const HOT: [&str; 12] = [
    "capnp",
    "cosmic-text",
    "harfrust",
    "iced_core",
    "iced_graphics",
    "iced_tiny_skia",
    "iced_widget",
    "llm_schema",
    "llm_widgets",
    "read-fonts",
    "tiny-skia",
    "tiny-skia-path",
];
const HOT_SETTINGS: [&str; 4] =
    ["opt-level=1", "debug=false", "debug-assertions=false", "incremental=false"];

/// Generic widgets are compiled in the app's own crates, which keep their debug assertions. A
/// crash needs their lines to name a frame.
const OWN_SETTINGS: [&str; 2] = ["opt-level=1", "debug='line-tables-only'"];

/// Sets the profile of `command`, whose lock file is in `root`.
pub(super) fn apply(
    command: &mut Command,
    workspace: &Workspace,
    binary: &Binary<'_>,
    root: &Path,
    memory: &Memory,
) -> Result<()> {
    let (manifest, lock) = (manifest::read(&workspace.manifest())?, Lock::read(root));
    // Cargo warns of a setting for a package that it does not have.
    let is_locked = |name: &&str| lock.package.iter().any(|package| package.name == *name);
    let hot = HOT.into_iter().filter(is_locked).filter(|name| !is_optimised(&manifest, name));
    let own = workspace.sources(binary.package).into_iter().map(|package| package.name.as_str());

    let mut settings = vec!["panic='unwind'".to_owned()];
    settings.extend((!memory.is_reusing).then(|| "debug=false".to_owned()));
    for (name, own) in
        hot.map(|name| (name, &HOT_SETTINGS[..])).chain(own.map(|name| (name, &OWN_SETTINGS[..])))
    {
        settings.extend(own.iter().map(|setting| format!("package.{name}.{setting}")));
    }
    for setting in settings {
        command.args(["--config", &format!("profile.dev.{setting}")]);
    }
    Ok(())
}

/// Whether the `dev` profile in `manifest` optimises the dependency `name`.
fn is_optimised(manifest: &DocumentMut, name: &str) -> bool {
    let Some(dev) = manifest.get("profile").and_then(|profiles| profiles.get("dev")) else {
        return false;
    };
    let overrides = [name, "*"].map(|name| dev.get("package").and_then(|all| all.get(name)));
    let level =
        overrides.into_iter().flatten().chain([dev]).find_map(|table| table.get("opt-level"));
    level.is_some_and(|level| Item::as_integer(level) != Some(0))
}

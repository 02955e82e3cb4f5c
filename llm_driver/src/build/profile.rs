//! The author's `dev` profile, with the few crates in which a step spends its time optimised.
//!
//! Every other crate keeps its settings, or else what the author has built could not be reused.

use std::path::Path;
use std::process::Command;

use toml_edit::{DocumentMut, Item};

use super::binary::Binary;
use super::lock::{Lock, Locked};
use super::manifest;
use super::memory::Memory;
use super::workspace::Workspace;
use crate::error::Result;

/// The crates that read the screen, lay it out, shape its text and draw it. Each is a dependency of
/// one before it.
const HOT: [&str; 12] = [
    "llm_widgets",
    "llm_schema",
    "capnp",
    "iced_widget",
    "iced_core",
    "iced_tiny_skia",
    "tiny-skia",
    "tiny-skia-path",
    "iced_graphics",
    "cosmic-text",
    "harfrust",
    "read-fonts",
];
/// The hot crates that no author has built, so that their settings for all crates need not hold.
const OURS: [&str; 3] = [HOT[0], HOT[1], HOT[2]];
/// A crate in one unit takes less CPU to build than in sixteen, and runs faster.
const HOT_SETTINGS: &[&str] = &[
    "opt-level=1",
    "debug=false",
    "debug-assertions=false",
    "incremental=false",
    "codegen-units=1",
];

/// Generic widgets are compiled in the app's own crates, which keep their debug assertions. A
/// crash needs their lines to name a frame.
const OWN_SETTINGS: &[&str] = &["opt-level=1", "debug='line-tables-only'"];

/// What cargo gives a crate that only macros use.
const MACRO_SETTINGS: &[&str] = &["debug=false", "strip=false"];

/// Sets the profile of `command`, whose lock file is in `root`.
pub(super) fn apply(
    command: &mut Command,
    workspace: &Workspace,
    binary: &Binary<'_>,
    root: &Path,
    memory: &Memory,
) -> Result<()> {
    let (manifest, lock) = (manifest::read(&workspace.manifest())?, Lock::read(root));
    let hot = hot(&lock).into_iter().filter(|locked| {
        OURS.contains(&locked.name.as_str()) || !is_optimised(&manifest, &locked.name)
    });
    let own = own(workspace, binary).into_iter();
    let for_macros = lock
        .package
        .iter()
        .map(Locked::spec)
        .filter(|spec| memory.without_debug_info.contains(spec));

    // Cargo refuses two overrides that match one package, unless they name it alike.
    let spec = |locked: &Locked| match overrides(&manifest, &locked.name) {
        Some(_) => locked.name.clone(),
        None => locked.spec(),
    };
    let packages = (hot.map(|locked| (spec(locked), HOT_SETTINGS)))
        .chain(for_macros.map(|spec| (spec, MACRO_SETTINGS)))
        .chain(own.map(|name| (name, OWN_SETTINGS)));

    let mut set = |setting: &str| {
        command.args(["--config", &format!("profile.dev.{setting}")]);
    };
    set("panic='unwind'");
    if !memory.is_reusing {
        set("debug=false");
    }
    for (spec, settings) in packages {
        settings.iter().for_each(|setting| set(&format!("package.'{spec}'.{setting}")));
    }
    Ok(())
}

/// The names of the packages of `binary` that the author has by path, other than ours.
pub(super) fn own(workspace: &Workspace, binary: &Binary<'_>) -> Vec<String> {
    let names = workspace.sources(binary.package).into_iter().map(|own| own.name.to_string());
    names.filter(|name| !HOT.contains(&name.as_str())).collect()
}

/// The versions of the hot crates that llm_widgets leads to. An app may have others too.
fn hot(lock: &Lock) -> Vec<&Locked> {
    let mut hot: Vec<&Locked> = Vec::new();
    for name in HOT {
        let mut named = lock.package.iter().filter(|locked| locked.name == name);
        let found =
            named.find(|locked| hot.is_empty() || hot.iter().any(|user| user.depends_on(locked)));
        hot.extend(found);
    }
    hot
}

/// The table of the `dev` profile in `manifest` for the packages that `spec` names.
fn overrides<'a>(manifest: &'a DocumentMut, spec: &str) -> Option<&'a Item> {
    manifest.get("profile")?.get("dev")?.get("package")?.get(spec)
}

/// Whether the `dev` profile in `manifest` optimises the dependency `name`.
fn is_optimised(manifest: &DocumentMut, name: &str) -> bool {
    let dev = manifest.get("profile").and_then(|profiles| profiles.get("dev"));
    let tables = [overrides(manifest, name), overrides(manifest, "*"), dev];
    let level = tables.into_iter().flatten().find_map(|table| table.get("opt-level"));
    level.is_some_and(|level| level.as_integer() != Some(0))
}

//! Crates that take the place of those which show a dialog or open a link.
//!
//! Each only re-exports a module of llm_widgets, and accepts the features that the app asks for.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use cargo_metadata::{Dependency, Package};
use toml_edit::{Array, DocumentMut, InlineTable, value};

use super::iced::LIBRARY;
use super::manifest::{self, table_at};
use super::workspace::key;
use crate::os::HAS_DESKTOP_PROGRAMS;

/// Each crate, with the first version whose names its stand-in has.
const CRATES: [(&str, (u64, u64)); 4] =
    [("open", (3, 0)), ("opener", (0, 5)), ("rfd", (0, 12)), ("webbrowser", (0, 8))];
/// With this feature, `rfd` runs no program.
const OWN_DIALOGS: &str = "gtk3";

pub(super) struct StandIn {
    original: &'static str,
    features: BTreeSet<String>,
}

impl StandIn {
    /// Those that `packages` need on this system.
    pub fn all_for(packages: &[&Package]) -> Vec<Self> {
        let stand_in = |(original, first)| {
            let uses = packages.iter().flat_map(|package| {
                let uses = package.dependencies.iter().filter(move |used| used.name == original);
                uses.map(move |used| (package, used))
            });
            let fits = uses.clone().map(|(_, used)| least_version(used)).min()? >= first;
            let features = BTreeSet::from_iter(uses.flat_map(|(by, used)| features(by, used)));
            let is_needed = !HAS_DESKTOP_PROGRAMS || features.contains(OWN_DIALOGS);
            (fits && is_needed).then_some(Self { original, features })
        };
        CRATES.into_iter().filter_map(stand_in).collect()
    }

    fn name(&self) -> String {
        format!("llm_{}", self.original)
    }

    /// Has `manifest` use it from the folder of the `library`.
    pub fn replace_in(&self, manifest: &mut DocumentMut, library: &Path) {
        let (name, folder) = (self.name(), library.join(self.name()));
        let new = [("package", &*name), ("path", &folder.to_string_lossy())];
        manifest::replace(manifest, self.original, new);
    }

    /// Its files, by their paths from the folder of the library.
    pub fn files(&self) -> [(PathBuf, String); 2] {
        let mut widgets = InlineTable::from_iter([("path", format!("../{LIBRARY}"))]);
        widgets.insert("default-features", false.into());
        widgets.insert("features", Array::from_iter(["remote"]).into());

        let mut manifest = manifest::of_library(&self.name());
        table_at(&mut manifest, &["dependencies"])[LIBRARY] = value(widgets);
        for feature in &self.features {
            table_at(&mut manifest, &["features"])[feature] = value(Array::new());
        }
        let code = format!("pub use {LIBRARY}::remote::stand_ins::{}::*;\n", self.original);
        let folder = PathBuf::from(self.name());
        [(folder.join("Cargo.toml"), manifest.to_string()), (folder.join("lib.rs"), code)]
    }
}

/// The major and minor number. A dependency that names no version is taken to be recent.
fn least_version(used: &Dependency) -> (u64, u64) {
    let least = used.req.comparators.first();
    least.map_or((u64::MAX, 0), |version| (version.major, version.minor.unwrap_or(u64::MAX)))
}

/// The features that `package` may ask of a crate that it has `used`.
fn features(package: &Package, used: &Dependency) -> Vec<String> {
    let forwarded = package.features.values().flatten().filter_map(|feature| {
        let (name, feature) = feature.split_once('/')?;
        (name.trim_end_matches('?') == key(used)).then(|| feature.to_owned())
    });
    used.features.iter().cloned().chain(forwarded).collect()
}

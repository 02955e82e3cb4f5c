//! Which iced an app is on, and whether llm_widgets can take its place.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use cargo_metadata::semver::{Version, VersionReq};
use cargo_metadata::{Dependency, Package};
use toml_edit::{InlineTable, Item};

use super::lock::Lock;
use super::manifest::{self, GIT_KEYS, dependency_tables};
use super::workspace::{self, Workspace, folder, is_toolkit, key};
use crate::error::{Result, bail};

pub const LIBRARY: &str = "llm_widgets";

/// The stock iced that an app depends on.
pub struct Iced {
    pub source: Source,
    /// The versions that the app allows.
    pub requirement: VersionReq,
    /// Whether `source` is from a `[patch]`.
    pub is_patched: bool,
    /// The features that the app's manifests name. A fork may have some of its own.
    pub(super) features: BTreeSet<String>,
}

/// Where iced's crates come from.
pub enum Source {
    Registry,
    /// The keys that name the repository and its branch, tag or commit.
    Git(InlineTable),
    /// The folder of each crate of a checkout.
    Folders(BTreeMap<String, PathBuf>),
}

impl Iced {
    /// The iced of `package`, unless that depends on llm_widgets.
    ///
    /// # Errors
    ///
    /// If it is not 0.14.
    pub fn of(workspace: &Workspace, package: &Package) -> Result<Option<Self>> {
        let uses: Vec<(&Package, &Dependency)> = (workspace.sources(package).into_iter())
            .flat_map(|user| user.dependencies.iter().map(move |used| (user, used)))
            .filter(|(_, used)| is_toolkit(used))
            .collect();
        let is_adopted = uses.iter().any(|(_, used)| used.name == LIBRARY);
        let Some(&(user, first)) = uses.first().filter(|_| !is_adopted) else { return Ok(None) };

        for (_, used) in &uses {
            if !(0..100).any(|patch| used.req.matches(&Version::new(0, 14, patch))) {
                return refuse(&used.req);
            }
        }

        let root = manifest::read(&workspace.manifest())?;
        let patch = root.get("patch").and_then(|patch| patch.get("crates-io")?.get("iced"));
        let patch =
            patch.filter(|_| first.source.as_ref().is_some_and(|source| source.is_crates_io()));
        let source = match (patch, &first.path) {
            (Some(patch), _) => Source::of(patch, workspace.root())?,
            (_, Some(path)) => Source::checkout(path.as_std_path())?,
            _ => Source::declared(workspace, user, key(first))?,
        };

        // The lock file is all that tells the version of a git source without fetching it.
        let mut locked = Lock::read(workspace.root()).package;
        locked.retain(|package| package.name == "iced");
        if let Some(other) = locked.first()
            && !locked.iter().any(|package| is_supported(&package.version))
            && !matches!(source, Source::Registry)
        {
            return refuse(&other.version);
        }

        let requirements = uses.iter().flat_map(|(_, used)| &used.req.comparators).cloned();
        Ok(Some(Self {
            source,
            requirement: requirements.collect(),
            is_patched: patch.is_some(),
            features: uses.iter().flat_map(|(user, used)| named_features(user, used)).collect(),
        }))
    }
}

impl Source {
    /// What the manifest of `user`, or that of its workspace, says of its dependency `key`.
    fn declared(workspace: &Workspace, user: &Package, key: &str) -> Result<Self> {
        let own = workspace.all().find(|metadata| metadata.workspace_members.contains(&user.id));
        let root = own.unwrap_or(&workspace.main).workspace_root.as_std_path();

        for folder in [folder(user), root] {
            let mut manifest = manifest::read(&folder.join("Cargo.toml"))?;
            let tables = dependency_tables(manifest.as_table_mut());
            let mut entries = tables.iter().filter_map(|table| table.get(key));
            if let Some(entry) = entries.find(|entry| entry.get("workspace").is_none()) {
                return Self::of(entry, folder);
            }
        }
        Ok(Self::Registry)
    }

    /// What `entry` says, in a manifest in `folder`.
    fn of(entry: &Item, folder: &Path) -> Result<Self> {
        if let Some(path) = entry.get("path").and_then(Item::as_str) {
            return Self::checkout(&manifest::join(folder, path));
        }
        let keys = GIT_KEYS.iter().filter_map(|&key| Some((key, entry.get(key)?.as_str()?)));
        let git = InlineTable::from_iter(keys);
        Ok(if git.is_empty() { Self::Registry } else { Self::Git(git) })
    }

    fn checkout(path: &Path) -> Result<Self> {
        let packages = workspace::metadata(Some(&path.join("Cargo.toml")))?.packages;
        if let Some(iced) = packages.iter().find(|package| *package.name == "iced")
            && !is_supported(&iced.version)
        {
            return refuse(&iced.version);
        }
        let folders = packages.iter().map(|own| (own.name.to_string(), folder(own).to_owned()));
        Ok(Self::Folders(folders.collect()))
    }
}

fn is_supported(version: &Version) -> bool {
    (version.major, version.minor) == (0, 14) && version.pre.is_empty()
}

fn refuse<T>(version: &impl ToString) -> Result<T> {
    bail!(
        "this app is on iced {}, and llm_widgets needs 0.14; move it to 0.14, or to a fork of that release",
        version.to_string().trim_start_matches('^')
    )
}

fn named_features<'a>(user: &'a Package, iced: &'a Dependency) -> impl Iterator<Item = String> {
    let forwarded = user.features.values().flatten().filter_map(|entry| {
        let (dependency, feature) = entry.split_once('/')?;
        (dependency.trim_end_matches('?') == key(iced)).then(|| feature.to_owned())
    });
    iced.features.iter().cloned().chain(forwarded)
}

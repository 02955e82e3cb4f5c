//! The packages that are the author's own. Reading them resolves nothing and writes nothing.

use std::path::{Path, PathBuf};
use std::{env, iter};

use cargo_metadata::{Dependency, DependencyKind, Metadata, MetadataCommand, Package};

use super::manifest::join;
use crate::error::{Context, Result, bail};

/// A workspace, with those that its packages reach by path.
pub struct Workspace {
    pub(super) main: Metadata,
    pub(super) others: Vec<Metadata>,
    /// The folder that the user has pointed at, or is in.
    pub(super) start: PathBuf,
}

impl Workspace {
    /// The workspace of `manifest`, or else the one around the current folder.
    pub fn read(manifest: Option<&Path>) -> Result<Self> {
        let here = env::current_dir().cannot("find the current folder")?;
        let start = join(&here, manifest.and_then(Path::parent).unwrap_or(Path::new("")));
        if manifest.is_none() && !start.ancestors().any(|dir| dir.join("Cargo.toml").is_file()) {
            bail!(
                "no app was named, and this is no cargo project; run this in the folder of an iced app, \
                 or add --manifest-path, `-- PROGRAM ARGS…` or `--attach ADDRESS`"
            );
        }

        let mut workspace = Self { main: metadata(manifest)?, others: Vec::new(), start };
        while let Some(folder) = workspace.unread_folder() {
            workspace.others.push(metadata(Some(&folder.join("Cargo.toml")))?);
            if workspace.package_in(&folder).is_none() {
                bail!("{} holds no package; correct the `path` that names it", folder.display());
            }
        }
        Ok(workspace)
    }

    /// The folder of a path dependency that no known workspace has.
    fn unread_folder(&self) -> Option<PathBuf> {
        let sources = self.main.packages.iter().flat_map(|member| self.sources(member));
        let mut folders = sources.flat_map(|package| &package.dependencies).filter_map(own_folder);
        folders.find(|folder| self.package_in(folder).is_none()).map(PathBuf::from)
    }

    pub fn root(&self) -> &Path {
        self.main.workspace_root.as_std_path()
    }

    pub fn manifest(&self) -> PathBuf {
        self.root().join("Cargo.toml")
    }

    pub(super) fn target_folder(&self) -> &Path {
        self.main.target_directory.as_std_path()
    }

    pub(super) fn all(&self) -> impl Iterator<Item = &Metadata> {
        iter::once(&self.main).chain(&self.others)
    }

    fn package_in(&self, path: &Path) -> Option<&Package> {
        self.all().flat_map(|metadata| &metadata.packages).find(|package| folder(package) == path)
    }

    /// The author's own package that `dependency` names, if it does.
    pub(super) fn follow(&self, dependency: &Dependency) -> Option<&Package> {
        self.package_in(own_folder(dependency)?)
    }

    /// `package`, and then each of the author's own that it is built from.
    pub fn sources<'a>(&'a self, package: &'a Package) -> Vec<&'a Package> {
        let (mut sources, mut next) = (vec![package], 0);
        while let Some(source) = sources.get(next) {
            for found in source.dependencies.iter().filter_map(|used| self.follow(used)) {
                if !sources.iter().any(|known| known.id == found.id) {
                    sources.push(found);
                }
            }
            next += 1;
        }
        sources
    }
}

pub(super) fn metadata(manifest: Option<&Path>) -> Result<Metadata> {
    let mut command = MetadataCommand::new();
    if let Some(path) = manifest {
        command.manifest_path(path);
    }
    command.no_deps().exec().cannot("read the workspace")
}

pub(super) fn folder(package: &Package) -> &Path {
    package.manifest_path.as_std_path().parent().unwrap_or(Path::new(""))
}

/// How cargo's flags name `package`. A dependency may have its name.
pub(super) fn spec(package: &Package) -> String {
    format!("{}@{}", package.name, package.version)
}

/// Whether `dependency` is iced, or llm_widgets in its place.
pub(super) fn is_toolkit(dependency: &Dependency) -> bool {
    dependency.kind == DependencyKind::Normal
        && ["iced", "llm_widgets"].contains(&&*dependency.name)
}

/// The name by which features and source know `dependency`.
pub(super) fn key(dependency: &Dependency) -> &str {
    dependency.rename.as_deref().unwrap_or(&dependency.name)
}

fn own_folder(dependency: &Dependency) -> Option<&Path> {
    let is_own = dependency.kind == DependencyKind::Normal && !is_toolkit(dependency);
    dependency.path.as_ref().filter(|_| is_own).map(|path| path.as_std_path())
}

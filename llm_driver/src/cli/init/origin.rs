//! Where a project gets llm_widgets from.

use std::env;
use std::path::{Path, PathBuf};

use super::edit::Edit;
use crate::build::{LIBRARY, cargo, library};
use crate::error::{Context, Result, bail};

/// Where a copy of llm_widgets goes, from the root of the project.
pub(super) const COPY: &str = "third_party/llm_widgets";

pub(super) enum Origin {
    Git(String),
    /// A folder that the user has named.
    Path(PathBuf),
    /// This program's own, of which the project gets a copy.
    Copy,
    Registry,
}

impl Origin {
    /// The library's own folder, given that or its workspace's.
    pub fn folder(path: &Path) -> Result<Self> {
        let is_crate = |folder: &PathBuf| folder.join("src/lib.rs").is_file();
        match [path.join(LIBRARY), path.to_owned()].into_iter().find(is_crate) {
            Some(folder) => Ok(Self::Path(dunce::canonicalize(folder).cannot("find llm_widgets")?)),
            None => bail!("{} does not hold llm_widgets; name its checkout", path.display()),
        }
    }

    /// Where this program was installed from, if other machines can reach that.
    pub fn of_this_program() -> Self {
        let built_in = Path::new(env!("CARGO_MANIFEST_DIR"));
        let is_from_git = built_in.ancestors().any(|folder| folder.ends_with("git/checkouts"));

        let repository = || {
            let root = env::current_exe().ok()?.parent()?.parent()?.to_owned();
            let list =
                cargo().args(["install", "--list", "--root"]).arg(root).output().ok()?.stdout;
            let list = String::from_utf8(list).ok()?;
            let line = list.lines().find(|line| line.starts_with("llm_driver "))?;
            Some(Self::Git(line.split_once('(')?.1.split(['#', '?', ')']).next()?.to_owned()))
        };
        let is_published = built_in.ancestors().any(|folder| folder.ends_with("registry/src"));
        let shared = is_from_git
            .then(repository)
            .flatten()
            .filter(|it| !matches!(it, Self::Git(url) if url.starts_with("file:")));
        shared.unwrap_or(if is_published { Self::Registry } else { Self::Copy })
    }

    /// The key and the value that name it in the `manifest` of a project at `root`.
    pub fn entry(&self, manifest: &Path, root: &Path) -> (&'static str, String) {
        let relative = |folder: &Path| {
            let path = pathdiff::diff_paths(folder, manifest.parent().unwrap_or(root))
                .unwrap_or(folder.into());
            ("path", path.to_string_lossy().replace('\\', "/"))
        };
        match self {
            Self::Git(url) => ("git", url.clone()),
            Self::Path(folder) => relative(folder),
            Self::Copy => relative(&root.join(COPY).join(LIBRARY)),
            Self::Registry => ("version", env!("CARGO_PKG_VERSION").to_owned()),
        }
    }

    /// The files of the copy that the project at `root` needs, if it needs one.
    pub fn copy(&self, root: &Path) -> Result<Vec<Edit>> {
        let files = library::files().filter(|_| matches!(self, Self::Copy));
        files.map(|(path, text)| Edit::new(root.join(COPY).join(path), text)).collect()
    }
}

//! Where a project gets llm_widgets from.

use std::path::{Path, PathBuf};
use std::{env, fs};

use toml_edit::{Array, DocumentMut};
use walkdir::WalkDir;

use super::edit::Edit;
use crate::app::{LIBRARY, cargo};
use crate::error::{Context, Result, bail};

/// Where a copy of llm_widgets goes, from the root of the project.
pub(super) const COPY: &str = "third_party/llm_widgets";

pub(super) enum Origin {
    Git(String),
    /// A folder that the user has named.
    Path(PathBuf),
    /// A checkout that only this machine has, of which the project gets a copy.
    Checkout(PathBuf),
    Registry,
}

impl Origin {
    /// The library's own folder, given that or its workspace's.
    pub fn folder(path: &Path) -> Result<Self> {
        let is_crate = |folder: &PathBuf| folder.join("src/lib.rs").is_file();
        match [path.join(LIBRARY), path.to_owned()].into_iter().find(is_crate) {
            Some(folder) => Ok(Self::Path(folder.canonicalize().cannot("find llm_widgets")?)),
            None => bail!("{} does not hold llm_widgets; name its checkout", path.display()),
        }
    }

    /// The repository that this program was installed from, or else the checkout it was built in.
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
        let checkout = || {
            built_in
                .ancestors()
                .find(|it| it.join("llm_widgets/src/lib.rs").is_file())
                .map(|it| Self::Checkout(it.into()))
        };
        let shared = is_from_git
            .then(repository)
            .flatten()
            .filter(|it| !matches!(it, Self::Git(url) if url.starts_with("file:")));
        shared.or_else(checkout).unwrap_or(Self::Registry)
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
            Self::Checkout(_) => relative(&root.join(COPY).join(LIBRARY)),
            Self::Registry => ("version", env!("CARGO_PKG_VERSION").to_owned()),
        }
    }

    /// The files of the copy that the project at `root` needs, if it needs one.
    pub fn copy(&self, root: &Path) -> Result<Vec<Edit>> {
        const READ: &str = "read the checkout of llm_widgets";
        let Self::Checkout(checkout) = self else { return Ok(Vec::new()) };

        let mut edits = Vec::new();
        for member in [LIBRARY, "schema"] {
            let files = WalkDir::new(checkout.join(member)).follow_links(true).into_iter();
            for file in files
                .filter_entry(|it| it.file_name() != "target")
                .flatten()
                .filter(|it| it.file_type().is_file())
            {
                let path = root.join(COPY).join(file.path().strip_prefix(checkout).cannot(READ)?);
                edits.push(Edit::new(path, fs::read_to_string(file.path()).cannot(READ)?)?);
            }
        }

        // The two crates inherit from their workspace.
        let mut workspace: DocumentMut =
            fs::read_to_string(checkout.join("Cargo.toml")).cannot(READ)?.parse().cannot(READ)?;
        workspace["workspace"]["members"] = toml_edit::value(Array::from_iter([LIBRARY, "schema"]));
        workspace.remove("profile");
        edits.push(Edit::new(root.join(COPY).join("Cargo.toml"), workspace.to_string())?);
        Ok(edits)
    }
}

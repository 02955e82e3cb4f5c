//! Points a project's `iced` at llm_widgets.

use std::path::{Path, PathBuf};
use std::{env, fs};

use cargo_metadata::{MetadataCommand, Package};
use toml_edit::{DocumentMut, InlineTable, Item, TableLike, Value};

use super::Edit;
use crate::app::{LIBRARY, cargo};
use crate::error::{Context, Result, bail};
use crate::text::one_of;

/// Where llm_widgets comes from.
pub(super) enum Origin {
    Git(String),
    Path(PathBuf),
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
        let checkout = || Self::folder(&built_in.with_file_name(LIBRARY)).ok();
        is_from_git.then(repository).flatten().or_else(checkout).unwrap_or(Self::Registry)
    }

    fn entry(&self) -> (&'static str, String) {
        match self {
            Self::Git(url) => ("git", url.clone()),
            Self::Path(folder) => ("path", folder.to_string_lossy().into_owned()),
            Self::Registry => ("version", env!("CARGO_PKG_VERSION").to_owned()),
        }
    }
}

/// The name of the app's package, with its manifest and then its workspace's.
pub(super) fn find(wanted: Option<&str>) -> Result<(String, Vec<PathBuf>)> {
    let metadata = MetadataCommand::new()
        .no_deps()
        .exec()
        .cannot("read a project here; run this in the folder of an iced app")?;
    let is_app = |package: &&Package| {
        package.targets.iter().any(|target| target.is_bin())
            && package.dependencies.iter().any(|it| ["iced", LIBRARY].contains(&it.name.as_str()))
    };
    let apps: Vec<&Package> = metadata.packages.iter().filter(is_app).collect();

    let here = env::current_dir().unwrap_or_default();
    let is_meant = |package: &&&Package| match wanted {
        Some(name) => *package.name == name,
        None => {
            apps.len() == 1 || package.manifest_path.parent().is_some_and(|folder| folder == here)
        }
    };
    let Some(package) = apps.iter().find(is_meant) else {
        if apps.is_empty() {
            bail!("no binary of this project depends on iced; run this in an iced app");
        }
        bail!("say which app with -p{}", one_of(apps.iter().map(|package| &package.name)));
    };

    let mut iced = package.dependencies.iter().filter(|it| it.name == "iced");
    if let Some(other) = iced.find(|it| {
        !(0..10).any(|patch| it.req.matches(&cargo_metadata::semver::Version::new(0, 14, patch)))
    }) {
        bail!("this app is on iced {}, and llm_widgets needs 0.14; upgrade it first", other.req);
    }

    let mut manifests = vec![
        package.manifest_path.clone().into(),
        metadata.workspace_root.join("Cargo.toml").into(),
    ];
    manifests.dedup();
    Ok((package.name.to_string(), manifests))
}

/// The edits for the package's manifest, and for the workspace's if it inherits `iced` from there.
pub(super) fn adopt(manifests: &[PathBuf], origin: &Origin) -> Result<Vec<Edit>> {
    let (mut edits, mut inherits) = (Vec::new(), false);

    for (place, path) in manifests.iter().enumerate() {
        let before = fs::read_to_string(path).cannot(format_args!("read {}", path.display()))?;
        let mut document: DocumentMut =
            before.parse().cannot(format_args!("read {}", path.display()))?;
        let pristine = document.to_string();

        if place == 0 {
            inherits = redirect_all(document.as_table_mut(), origin);
        }
        if let Some(workspace) = document.get_mut("workspace").and_then(Item::as_table_like_mut)
            && inherits
        {
            redirect_all(workspace, origin);
        }

        let after = document.to_string();
        if after != pristine {
            let after = if before.contains("\r\n") {
                after.replace("\r\n", "\n").replace('\n', "\r\n")
            } else {
                after
            };
            edits.push(Edit { path: path.clone(), before, after });
        }
    }
    Ok(edits)
}

/// Redirects each `iced` among the dependencies in `table`, and tells whether one is inherited.
fn redirect_all(table: &mut dyn TableLike, origin: &Origin) -> bool {
    let mut inherits = false;

    for (key, item) in table.iter_mut() {
        let Some(inner) = item.as_table_like_mut() else { continue };
        match key.get() {
            "dependencies" | "dev-dependencies" => match inner.get_mut("iced") {
                Some(iced) if iced.get("workspace").is_some() => inherits = true,
                Some(iced) => redirect(iced, origin),
                None => {}
            },
            "target" => {
                for target in inner.iter_mut().filter_map(|(_, it)| it.as_table_like_mut()) {
                    inherits |= redirect_all(target, origin);
                }
            }
            _ => {}
        }
    }
    inherits
}

fn redirect(iced: &mut Item, origin: &Origin) {
    if let Some(version) = iced.as_value().filter(|value| value.is_str()) {
        let mut table = Value::from(InlineTable::new());
        *table.decor_mut() = version.decor().clone();
        *iced = Item::Value(table);
    }
    let Some(table) = iced.as_table_like_mut() else { return };
    if table.get("package").and_then(Item::as_str) == Some(LIBRARY) {
        return;
    }

    let is_source = |key: &str| {
        ["package", "version", "git", "rev", "branch", "tag", "path", "registry"].contains(&key)
    };
    let kept: Vec<_> = table
        .iter()
        .filter(|(key, _)| !is_source(key))
        .map(|(key, it)| (key.to_owned(), it.clone()))
        .collect();
    let (key, place) = origin.entry();

    table.clear();
    table.insert("package", toml_edit::value(LIBRARY));
    table.insert(key, toml_edit::value(place));
    for (key, item) in kept {
        table.insert(&key, item);
    }
    iced.as_inline_table_mut().into_iter().for_each(InlineTable::fmt);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_way_to_depend_on_iced_keeps_its_features_and_comments() {
        const OURS: &str = r#"package = "llm_widgets", git = "url""#;

        for (before, after) in [
            (
                "[dependencies]\niced = \"0.14\" # ui\n",
                format!("[dependencies]\niced = {{ {OURS} }} # ui\n"),
            ),
            (
                "[target.x.dependencies]\niced = { version = \"0.14\", features = [\"tokio\"] }\n",
                format!("[target.x.dependencies]\niced = {{ {OURS}, features = [\"tokio\"] }}\n"),
            ),
            (
                "[dependencies.iced]\nversion = \"0.14\"\ndefault-features = false\n",
                format!(
                    "[dependencies.iced]\n{}\ndefault-features = false\n",
                    OURS.replace(", ", "\n")
                ),
            ),
        ] {
            let mut document: DocumentMut = before.parse().unwrap();
            assert!(!redirect_all(document.as_table_mut(), &Origin::Git("url".into())));
            assert_eq!(document.to_string(), after);
        }
    }
}

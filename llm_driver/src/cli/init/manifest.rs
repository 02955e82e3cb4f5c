//! Points a project's `iced` at llm_widgets.

use std::path::{Path, PathBuf};
use std::{env, fs};

use cargo_metadata::semver::Version;
use cargo_metadata::{MetadataCommand, Package};
use toml_edit::{Array, DocumentMut, InlineTable, Item, TableLike, Value};

use super::edit::Edit;
use super::origin::{COPY, Origin};
use crate::app::{LIBRARY, members};
use crate::error::{Context, Result, bail};
use crate::text::one_of;

/// An app, and the manifests that it is built from.
pub(super) struct Project {
    pub package: String,
    /// One of its binaries.
    pub bin: String,
    pub root: PathBuf,
    /// The exact version of iced that it asks for, if it does.
    pin: Option<String>,
    /// The package's comes first.
    pub manifests: Vec<PathBuf>,
}

impl Project {
    pub fn find(wanted: Option<&str>) -> Result<Self> {
        let metadata = MetadataCommand::new().no_deps().exec();
        let metadata =
            metadata.cannot("read a project here; run this in the folder of an iced app")?;
        let dependencies = |package| {
            members(package, &metadata.packages).into_iter().flat_map(|it| &it.dependencies)
        };
        let bin = |package: &Package| {
            package
                .default_run
                .clone()
                .or_else(|| Some(package.targets.iter().find(|it| it.is_bin())?.name.clone()))
        };
        let uses_iced =
            |package| dependencies(package).any(|it| ["iced", LIBRARY].contains(&it.name.as_str()));
        let apps: Vec<&Package> =
            metadata.packages.iter().filter(|it| bin(it).is_some() && uses_iced(it)).collect();

        let here = env::current_dir().unwrap_or_default();
        let is_meant = |package: &&Package| match wanted {
            Some(name) => *package.name == name,
            None => {
                apps.len() == 1
                    || package.manifest_path.parent().is_some_and(|folder| folder == here)
            }
        };
        let Some(package) = apps.iter().copied().find(is_meant) else {
            if apps.is_empty() {
                bail!("no binary of this project depends on iced; run this in an iced app");
            }
            bail!("say which app with -p{}", one_of(apps.iter().map(|package| &package.name)));
        };

        for iced in dependencies(package).filter(|it| it.name == "iced") {
            if iced.path.is_some()
                || iced.source.as_ref().is_some_and(|it| it.repr.starts_with("git+"))
            {
                bail!(
                    "this app takes iced from git or a folder, and llm_widgets would put the released 0.14 in its \
                     place; depend on `iced = \"0.14\"`, with a [patch.crates-io] for each iced crate if you need your own"
                );
            }
            if !(0..10).any(|patch| iced.req.matches(&Version::new(0, 14, patch))) {
                bail!(
                    "this app is on iced {}, and llm_widgets needs 0.14; upgrade it first",
                    iced.req
                );
            }
        }

        let requirements =
            dependencies(package).filter(|it| it.name == "iced").map(|it| it.req.to_string());
        let pin =
            requirements.into_iter().find(|it| it.starts_with(['=', '~', '<']) || it.contains(','));
        let root = PathBuf::from(&metadata.workspace_root);
        let mut manifests: Vec<PathBuf> = members(package, &metadata.packages)
            .iter()
            .map(|it| it.manifest_path.clone().into())
            .collect();
        manifests.extend(Some(root.join("Cargo.toml")).filter(|it| !manifests.contains(it)));
        Ok(Self {
            package: package.name.to_string(),
            bin: bin(package).unwrap_or_default(),
            root,
            pin,
            manifests,
        })
    }

    /// The edits of the manifests that name iced.
    pub fn adopt(&self, origin: &Origin) -> Result<Vec<Edit>> {
        let mut edits = Vec::new();
        for path in &self.manifests {
            let before =
                fs::read_to_string(path).cannot(format_args!("read {}", path.display()))?;
            let mut document: DocumentMut =
                before.parse().cannot(format_args!("read {}", path.display()))?;
            let pristine = document.to_string();

            redirect_all(document.as_table_mut(), &origin.entry(path, &self.root));
            if let Some(pin) = self.pin.as_ref().filter(|_| *path == self.manifests[0]) {
                keep_pin(&mut document, pin);
            }
            edits.push((path, before, pristine, document));
        }
        let is_changed =
            edits.iter().any(|(_, _, pristine, document)| *pristine != document.to_string());

        let edits = edits.into_iter().filter_map(|(path, before, pristine, mut document)| {
            if is_changed
                && matches!(origin, Origin::Checkout(_))
                && path.parent() == Some(&self.root)
            {
                exclude(&mut document, Path::new(COPY));
            }
            let after = Some(document.to_string()).filter(|after| *after != pristine)?;
            let after = if before.contains("\r\n") {
                after.replace("\r\n", "\n").replace('\n', "\r\n")
            } else {
                after
            };
            Some(Edit { path: path.clone(), before: Some(before), after })
        });
        Ok(edits.collect())
    }
}

/// Holds the iced that llm_widgets uses to `version`. No platform matches, so nothing more is built.
fn keep_pin(manifest: &mut DocumentMut, version: &str) {
    let mut pin = InlineTable::from_iter([("package", "iced"), ("version", version)]);
    pin.insert("default-features", false.into());

    let mut table = manifest.as_item_mut();
    for name in ["target", "cfg(any())", "dependencies"] {
        let mut implicit = toml_edit::Table::new();
        implicit.set_implicit(true);
        table = table[name].or_insert(implicit.into());
    }
    table["iced_version"] = toml_edit::value(pin);
}

/// Keeps `folder` from becoming a member, if the manifest is a workspace's.
fn exclude(manifest: &mut DocumentMut, folder: &Path) {
    if let Some(workspace) = manifest.get_mut("workspace").and_then(Item::as_table_like_mut)
        && let Some(list) =
            workspace.entry("exclude").or_insert(toml_edit::value(Array::new())).as_array_mut()
    {
        list.push(&*folder.to_string_lossy());
    }
}

/// Redirects each dependency on iced in `table` to the `source`.
fn redirect_all(table: &mut dyn TableLike, source: &(&str, String)) {
    for (key, item) in table.iter_mut() {
        let Some(inner) = item.as_table_like_mut() else { continue };
        match key.get() {
            "dependencies" | "dev-dependencies" => {
                for (name, dependency) in
                    inner.iter_mut().filter(|(_, it)| it.get("workspace").is_none())
                {
                    if dependency.get("package").map_or(Some(name.get()), Item::as_str)
                        == Some("iced")
                    {
                        redirect(dependency, source);
                    }
                }
            }
            "workspace" => redirect_all(inner, source),
            "target" => inner
                .iter_mut()
                .filter_map(|(_, it)| it.as_table_like_mut())
                .for_each(|it| redirect_all(it, source)),
            _ => {}
        }
    }
}

/// Changes only the keys that say where it comes from, so that features and comments stay.
fn redirect(iced: &mut Item, (key, place): &(&str, String)) {
    if let Some(version) = iced.as_value().filter(|value| value.is_str()) {
        let mut table = Value::from(InlineTable::new());
        *table.decor_mut() = version.decor().clone();
        *iced = Item::Value(table);
    }
    let is_inline = iced.is_inline_table();
    let Some(table) = iced.as_table_like_mut() else { return };

    let old: Vec<_> = table
        .iter()
        .filter_map(|(name, _)| table.get_key_value(name))
        .map(|(key, it)| (key.clone(), it.clone()))
        .collect();
    table.clear();
    for (name, value, former) in
        [("package", LIBRARY, "package"), (*key, place.as_str(), "version")]
    {
        let (mut new_key, mut value) = (toml_edit::Key::new(name), Value::from(value));
        if let Some((old_key, Item::Value(old_value))) =
            old.iter().find(|(it, _)| it.get() == former && !is_inline)
        {
            *new_key.leaf_decor_mut() = old_key.leaf_decor().clone();
            *value.decor_mut() = old_value.decor().clone();
        }
        table.entry_format(&new_key).or_insert(value.into());
    }
    for (key, item) in
        old.into_iter().filter(|(key, _)| !["package", "version", "registry"].contains(&key.get()))
    {
        table.entry_format(&key).or_insert(item);
    }
    if let Some(inline) = iced.as_inline_table_mut() {
        inline.fmt();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_way_to_depend_on_iced_keeps_its_features_and_comments() {
        const OURS: &str = r#"package = "llm_widgets", git = "url""#;

        for (before, after) in [
            (
                "[dependencies]\niced = '0.14' # ui\n",
                format!("[dependencies]\niced = {{ {OURS} }} # ui\n"),
            ),
            (
                "[dependencies]\ngui = { package = 'iced', version = '0.14' }\n",
                format!("[dependencies]\ngui = {{ {OURS} }}\n"),
            ),
            (
                "[target.x.dependencies]\niced = { version = '0.14', features = ['tokio'] }\n",
                format!("[target.x.dependencies]\niced = {{ {OURS}, features = ['tokio'] }}\n"),
            ),
            (
                "[dependencies.iced]\n# new\nversion = '0.14' # ui\n# small\ndefault-features = false\n",
                format!(
                    "[dependencies.iced]\n{} # ui\n# small\ndefault-features = false\n",
                    OURS.replace(", ", "\n# new\n")
                ),
            ),
        ] {
            let mut document: DocumentMut = before.parse().unwrap();
            redirect_all(document.as_table_mut(), &("git", "url".into()));
            assert_eq!(document.to_string(), after);
        }
    }
}

//! Edits the dependencies in a `Cargo.toml`, and keeps the rest as it is written.

use std::fs;
use std::path::{Component, Path, PathBuf};

use toml_edit::{Array, DocumentMut, InlineTable, Item, Key, Table, TableLike, Value};

use crate::error::{Context, Result};

/// The keys that name a git repository, and a commit in it.
pub(super) const GIT_KEYS: [&str; 4] = ["git", "branch", "tag", "rev"];

pub fn read(path: &Path) -> Result<DocumentMut> {
    let action = format!("read {}", path.display());
    fs::read_to_string(path).cannot(&action)?.parse().cannot(&action)
}

/// Each table of dependencies in `manifest`: of any kind, for any target, and its workspace's.
pub(super) fn dependency_tables(manifest: &mut dyn TableLike) -> Vec<&mut dyn TableLike> {
    let mut found = Vec::new();
    for (key, item) in manifest.iter_mut() {
        let Some(table) = item.as_table_like_mut() else { continue };
        match key.get() {
            "workspace" => found.extend(dependency_tables(table)),
            "target" => found.extend(subtables(table).flat_map(dependency_tables)),
            name if name.ends_with("dependencies") => found.push(table),
            _ => {}
        }
    }
    found
}

/// Each value of `table` that is a table itself.
pub(super) fn subtables(table: &mut dyn TableLike) -> impl Iterator<Item = &mut dyn TableLike> {
    table.iter_mut().filter_map(|(_, item)| item.as_table_like_mut())
}

/// The table at `keys` in `manifest`, which is made if it is missing.
pub fn table_at<'a>(manifest: &'a mut DocumentMut, keys: &[&str]) -> &'a mut Item {
    keys.iter().fold(manifest.as_item_mut(), |table, key| {
        let mut implicit = Table::new();
        implicit.set_implicit(true);
        table[key].or_insert(implicit.into())
    })
}

/// The manifest of a library whose code is in the `lib.rs` beside it.
pub(super) fn of_library(name: &str) -> DocumentMut {
    let mut manifest = DocumentMut::new();
    table_at(&mut manifest, &["package"])["name"] = toml_edit::value(name);
    manifest["package"]["edition"] = toml_edit::value("2024");
    table_at(&mut manifest, &["lib"])["path"] = toml_edit::value("lib.rs");
    manifest
}

/// Adds `text` to the list `key` of `table`.
pub fn push(table: &mut Item, key: &str, text: &str) {
    if let Some(list) = table[key].or_insert(toml_edit::value(Array::new())).as_array_mut() {
        list.push(text);
    }
}

/// Where `path` leads from `folder`. As for cargo, `..` does not look at links.
pub(super) fn join(folder: &Path, path: impl AsRef<Path>) -> PathBuf {
    let mut joined = PathBuf::new();
    for part in folder.join(path).components() {
        match part {
            Component::ParentDir => drop(joined.pop()),
            part => joined.push(part),
        }
    }
    joined
}

/// Points each dependency on iced in `manifest` at llm_widgets, which is at the `place` that `key`
/// names. Gives the changed entries.
pub fn redirect<'a>(manifest: &'a mut DocumentMut, key: &str, place: &str) -> Vec<&'a mut Item> {
    replace(manifest, "iced", [("package", "llm_widgets"), (key, place)])
}

/// Points each dependency on the package `old` in `manifest` at the one that two keys name. Gives
/// the changed entries.
pub(super) fn replace<'a>(
    manifest: &'a mut DocumentMut,
    old: &str,
    new: [(&str, &str); 2],
) -> Vec<&'a mut Item> {
    let tables = dependency_tables(manifest.as_table_mut());
    let entries = tables.into_iter().flat_map(|table| table.iter_mut());
    let mut entries: Vec<_> = entries
        .filter(|(name, entry)| {
            let package = entry.get("package").map_or(Some(name.get()), Item::as_str);
            package == Some(old) && entry.get("workspace").is_none()
        })
        .map(|(_, entry)| entry)
        .collect();
    entries.iter_mut().for_each(|entry| replace_entry(entry, new));
    entries
}

/// Changes only the keys that say where it comes from, so that features and comments stay.
fn replace_entry(entry: &mut Item, new: [(&str, &str); 2]) {
    if let Some(version) = entry.as_value().filter(|value| value.is_str()) {
        let mut table = Value::from(InlineTable::new());
        *table.decor_mut() = version.decor().clone();
        *entry = Item::Value(table);
    }
    let is_inline = entry.is_inline_table();
    let Some(table) = entry.as_table_like_mut() else { return };

    let old: Vec<_> = table
        .iter()
        .filter_map(|(name, _)| table.get_key_value(name))
        .map(|(key, item)| (key.clone(), item.clone()))
        .collect();
    table.clear();
    for ((name, value), former) in new.into_iter().zip(["package", "version"]) {
        let (mut new_key, mut value) = (Key::new(name), Value::from(value));
        if let Some((old_key, Item::Value(old_value))) =
            old.iter().find(|(key, _)| key.get() == former && !is_inline)
        {
            *new_key.leaf_decor_mut() = old_key.leaf_decor().clone();
            *value.decor_mut() = old_value.decor().clone();
        }
        table.entry_format(&new_key).or_insert(value.into());
    }

    let is_origin = |key: &str| {
        ["package", "version", "registry", "path"].contains(&key) || GIT_KEYS.contains(&key)
    };
    for (key, item) in old.into_iter().filter(|(key, _)| !is_origin(key.get())) {
        table.entry_format(&key).or_insert(item);
    }
    if let Some(inline) = entry.as_inline_table_mut() {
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
                "[dependencies]\niced = { git = 'fork', branch = 'mine', optional = true }\n",
                format!("[dependencies]\niced = {{ {OURS}, optional = true }}\n"),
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
            redirect(&mut document, "git", "url");
            assert_eq!(document.to_string(), after);
        }
    }
}

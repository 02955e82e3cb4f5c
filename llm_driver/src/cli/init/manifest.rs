//! Points a project's `iced` at llm_widgets.

use std::fs;
use std::path::PathBuf;

use toml_edit::{DocumentMut, InlineTable};

use super::edit::Edit;
use super::origin::{COPY, Origin};
use crate::build::{Binary, Iced, Source, Workspace, manifest};
use crate::error::{Context, Result, bail};

/// An app, and the manifests that it is built from.
pub(super) struct Project<'a> {
    pub workspace: &'a Workspace,
    pub binary: Binary<'a>,
    /// The exact version of iced that it asks for, if it does.
    pin: Option<String>,
    /// The package's comes first.
    pub manifests: Vec<PathBuf>,
}

impl<'a> Project<'a> {
    pub fn new(workspace: &'a Workspace, binary: Binary<'a>) -> Result<Self> {
        let iced = Iced::of(workspace, binary.package)?;
        if iced
            .as_ref()
            .is_some_and(|iced| !iced.is_patched && !matches!(iced.source, Source::Registry))
        {
            bail!(
                "this app takes iced from git or a folder, and llm_widgets would put the released 0.14 in its \
                 place; use the driver without `init`, or depend on `iced = \"0.14\"` with a [patch.crates-io] for each iced crate"
            );
        }
        let pin = iced.map(|iced| iced.requirement.to_string());
        let pin = pin.filter(|requirement| requirement.contains(['=', '~', '<']));

        let own = workspace.sources(binary.package).into_iter().map(|own| &own.manifest_path);
        let mut manifests: Vec<PathBuf> =
            own.filter(|path| path.starts_with(workspace.root())).map(PathBuf::from).collect();
        manifests.extend(Some(workspace.manifest()).filter(|root| !manifests.contains(root)));
        Ok(Self { workspace, binary, pin, manifests })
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

            let (key, place) = origin.entry(path, self.workspace.root());
            manifest::redirect(&mut document, key, &place);
            if let Some(pin) = self.pin.as_ref().filter(|_| *path == self.manifests[0]) {
                keep_pin(&mut document, pin);
            }
            edits.push((path, before, pristine, document));
        }
        let is_changed =
            edits.iter().any(|(_, _, pristine, document)| *pristine != document.to_string());

        let edits = edits.into_iter().filter_map(|(path, before, pristine, mut document)| {
            if is_changed
                && matches!(origin, Origin::Copy)
                && let Some(workspace) = document.get_mut("workspace")
            {
                manifest::push(workspace, "exclude", COPY);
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

    manifest::table_at(manifest, &["target", "cfg(any())", "dependencies"])["iced_version"] =
        toml_edit::value(pin);
}

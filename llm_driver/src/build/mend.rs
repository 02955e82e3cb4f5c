//! Answers the compile errors that our changes to an app can cause, in the mirror alone.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use cargo_metadata::diagnostic::{Diagnostic, DiagnosticSpan};

use super::iced::LIBRARY;
use super::memory::{Memory, Mend};

const DERIVE: &str = "#[derive(Debug)]";

/// Changes `memory` so that the next build may not have these `errors`. Tells whether it did. The
/// paths in the errors start at `root`.
pub(super) fn learn(errors: &[Diagnostic], root: &Path, memory: &mut Memory) -> bool {
    if !memory.needs_gpu && errors.iter().any(lacks_gpu) {
        memory.needs_gpu = true;
        return true;
    }

    // A type that is made `Debug` needs the same of its fields.
    let has_derived = memory
        .mends
        .values()
        .any(|mend| mend.mended.matches(DERIVE).count() > mend.original.matches(DERIVE).count());
    let mut insertions: BTreeMap<PathBuf, BTreeSet<(usize, String)>> = BTreeMap::new();
    for error in errors {
        let is_ours = error.rendered.as_ref().is_some_and(|text| text.contains(LIBRARY));
        let suggested = error.children.iter().map(|help| &help.spans[..]).find(|spans| {
            is_ours && is_conversion(spans) || (is_ours || has_derived) && is_derive(spans)
        });
        for span in suggested.into_iter().flatten().filter(|span| is_own(span)) {
            // On the same line, so that findings name the author's lines.
            let text = replacement(span).trim().to_owned();
            let file = insertions.entry(root.join(&span.file_name)).or_default();
            file.insert((span.byte_start as usize, text));
        }
    }

    let mut has_changed = false;
    for (path, insertions) in insertions {
        let Ok(original) = fs::read_to_string(&path) else { continue };
        let mend = memory.mends.entry(path).or_insert(Mend { mended: original.clone(), original });
        for (offset, text) in insertions.iter().rev() {
            if mend.mended.get(..*offset).is_some_and(|before| !before.ends_with(text.as_str())) {
                mend.mended.insert_str(*offset, text);
                has_changed = true;
            }
        }
    }
    has_changed
}

/// Whether `error` is about something of iced's that is missing without wgpu.
fn lacks_gpu(error: &Diagnostic) -> bool {
    error.rendered.as_ref().is_some_and(|text| {
        let text = text.to_lowercase();
        text.contains("wgpu") || text.contains("shader")
    })
}

/// Whether `spans` add `.into()`, as between a wrapper and the widget of iced's that it wraps.
fn is_conversion(spans: &[DiagnosticSpan]) -> bool {
    let texts: Vec<_> = spans.iter().map(replacement).collect();
    matches!(texts[..], [".into()"] | ["(", ").into()"])
}

/// Whether `spans` derive `Debug`, which the driver needs of a message.
fn is_derive(spans: &[DiagnosticSpan]) -> bool {
    matches!(spans, [span] if replacement(span).trim() == DERIVE)
}

fn replacement(span: &DiagnosticSpan) -> &str {
    span.suggested_replacement.as_deref().unwrap_or_default()
}

/// Whether `span` is an insertion into a file of the app's workspace.
fn is_own(span: &DiagnosticSpan) -> bool {
    span.byte_start == span.byte_end && Path::new(&span.file_name).is_relative()
}

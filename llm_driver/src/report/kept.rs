//! The traces and pictures that a run keeps beside its reports.

use std::fs;
use std::path::{Component, Path};

/// Where they are, within the folder that `--out` names.
pub(super) const FOLDER: &str = "findings";

/// A file that was kept in `out`. A report may come from anywhere, so it can name no other.
pub(super) fn read(out: &Path, relative: &str) -> Option<Vec<u8>> {
    let path = Path::new(relative);
    let is_plain = path.components().all(|part| matches!(part, Component::Normal(_)));
    let (real, home) = (out.join(path).canonicalize().ok()?, out.canonicalize().ok()?);

    (is_plain && real.starts_with(home.join(FOLDER))).then(|| fs::read(real).ok())?
}

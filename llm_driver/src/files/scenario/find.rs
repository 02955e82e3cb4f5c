//! Finds the scenario files that some paths stand for.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::Scenario;
use crate::error::{Context, Result};

/// The last line of a ticked checklist, which tells it from the files that it is a copy of.
pub const GENERATED: &str = "<!-- Ticked by llm-driver, which replaces this file on each run. -->";

/// The scenarios of each of `paths`. A file that several of them lead to is read once.
pub fn find(paths: &[PathBuf]) -> Result<Vec<Scenario>> {
    let (mut scenarios, mut seen) = (Vec::new(), HashSet::new());

    for path in paths {
        for file in files(path)? {
            if seen.insert(file.canonicalize().ok()) {
                scenarios.extend(Scenario::read_all(&file)?);
            }
        }
    }
    Ok(scenarios)
}

/// `path` itself, or the Markdown files below it other than a README or a ticked checklist.
pub fn files(path: &Path) -> Result<Vec<PathBuf>> {
    let name = |entry: &DirEntry| entry.file_name().to_string_lossy().to_lowercase();
    let is_skipped = |entry: &DirEntry| {
        let is_ticked = || fs::read_to_string(entry.path()).is_ok_and(|it| it.contains(GENERATED));
        entry.depth() > 0
            && ([".", "readme."].iter().any(|it| name(entry).starts_with(it))
                || name(entry).starts_with("checklist.") && is_ticked())
    };

    let mut files = Vec::new();
    let entries = WalkDir::new(path).follow_links(true).sort_by_file_name();
    for entry in entries.into_iter().filter_entry(|it| !is_skipped(it)) {
        let entry = entry.cannot(format_args!("read {}", path.display()))?;
        let is_markdown = [".md", ".markdown"].iter().any(|end| name(&entry).ends_with(end));
        if !entry.file_type().is_dir() && (is_markdown || entry.depth() == 0) {
            files.push(entry.into_path());
        }
    }
    Ok(files)
}

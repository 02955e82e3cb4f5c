//! How much of the app's code a run has reached.

use std::fs;
use std::ops::RangeInclusive;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::coverage::{LineTable, Lines};
use crate::text::clip;

/// The file in a run's folder that has each line.
pub(super) const LCOV: &str = "coverage.lcov";
const MOST_PARTS: usize = 20;
/// How much of a part's source is kept.
const MOST_LINES: usize = 16;
const LONGEST_LINE: usize = 160;

/// The lines of the app's own crates that have code.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct LineCoverage {
    /// How many of them have run.
    pub covered: usize,
    /// How many there are.
    pub total: usize,
    /// The largest parts of which no line has run.
    #[serde(default)]
    pub unreached: Vec<Unreached>,
    #[serde(skip)]
    pub(crate) table: LineTable,
}

/// Lines that follow each other, and that have not run.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Unreached {
    /// Where they are: `src/cart.rs:41-80`.
    pub lines: String,
    /// How many of them have code.
    pub count: usize,
    /// The text of the first few, if their file could be read.
    pub source: String,
}

/// Lines of the app that have changed since the revision given to `--changed`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Changed {
    /// Where they are: `src/cart.rs:41-43`.
    pub lines: String,
    /// The messages that run them. Only a report of version 0.1 has any.
    pub messages: Vec<String>,
    /// Whether they have run, unless they have no code or the app is not instrumented.
    pub reached: Option<bool>,
}

impl LineCoverage {
    /// The paths in `table` start from `root`.
    pub(crate) fn new(table: LineTable, root: &Path) -> Self {
        let parts = table.gaps().into_iter().take(MOST_PARTS).map(|gap| Unreached {
            lines: place(gap.file.as_ref(), &gap.lines),
            count: gap.count,
            source: excerpt(&root.join(gap.file), gap.lines),
        });
        Self { covered: table.covered(), total: table.total(), unreached: parts.collect(), table }
    }

    /// What the `runs` have reached between them, each of which has its files in a folder. The error
    /// is a folder whose lines cannot be read.
    pub(super) fn merge<'a>(runs: &[(&'a Path, Self)]) -> Result<Option<Self>, &'a Path> {
        let mut table = LineTable::default();
        for (folder, _) in runs {
            let text = fs::read_to_string(folder.join(LCOV)).unwrap_or_default();
            table.merge(&LineTable::from_lcov(&text).ok_or(*folder)?);
        }
        let mut whole = Self::new(table, Path::new(""));

        // The machine that merges need not have the source.
        for part in &mut whole.unreached {
            let mut known = runs.iter().flat_map(|(_, run)| &run.unreached);
            if let Some(same) = known.find(|known| known.lines == part.lines) {
                part.source.clone_from(&same.source);
            }
        }
        Ok((!runs.is_empty()).then_some(whole))
    }
}

impl Changed {
    pub(crate) fn new(file: &Path, lines: RangeInclusive<u32>, reached: Option<bool>) -> Self {
        Self { lines: place(file, &lines), messages: Vec::new(), reached }
    }

    /// How many lines it has.
    pub(crate) fn count(&self) -> usize {
        let ends = self.lines.rsplit_once(':').and_then(|(_, numbers)| numbers.split_once('-'));
        let span = ends
            .and_then(|(first, last)| last.parse::<usize>().ok()?.checked_sub(first.parse().ok()?));
        span.unwrap_or_default() + 1
    }
}

/// Each run of `lines`, as in `src/cart.rs:41-43`.
pub(crate) fn places(lines: &Lines) -> impl Iterator<Item = String> {
    lines.runs().map(|(file, lines)| place(file.as_ref(), &lines))
}

/// `src/cart.rs:41-43`
fn place(file: &Path, lines: &RangeInclusive<u32>) -> String {
    match (lines.start(), lines.end()) {
        (first, last) if first == last => format!("{}:{first}", file.display()),
        (first, last) => format!("{}:{first}-{last}", file.display()),
    }
}

/// The first of these `lines` of a Rust file, without the indent that they share.
fn excerpt(file: &Path, lines: RangeInclusive<u32>) -> String {
    let is_rust = file.extension().is_some_and(|extension| extension == "rs");
    let text = is_rust.then(|| fs::read_to_string(file).ok()).flatten().unwrap_or_default();
    let numbered = (1..).zip(text.lines()).filter(|(number, _)| lines.contains(number));
    let shown: Vec<&str> = numbered.map(|(_, line)| line).take(MOST_LINES).collect();

    let indents = shown.iter().filter_map(|line| line.find(|c| c != ' '));
    let indent = indents.min().unwrap_or_default();
    let shown = shown.iter().map(|line| clip(line.get(indent..).unwrap_or_default(), LONGEST_LINE));
    Vec::from_iter(shown).join("\n")
}

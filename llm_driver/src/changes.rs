//! What a git diff touches in an app's source, and how much of that a run has reached.

mod diff;

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use self::diff::Edits;
use crate::coverage::{LineTable, Lines, Map, Regions};
use crate::error::Result;
use crate::report::Changed;

/// Changed lines with a longer distance between them are listed apart.
const MOST_APART: u32 = 3;

#[derive(Clone, Default)]
pub struct Changes {
    /// The root of the repository.
    root: PathBuf,
    edits: Arc<Edits>,
}

impl Changes {
    /// The changes since the git `revision`, in the repository that `folder` is in.
    pub fn since(revision: Option<&str>, folder: &Path) -> Result<Self> {
        let Some(revision) = revision else { return Ok(Self::default()) };
        let (root, edits) = diff::read(revision, folder)?;
        Ok(Self { root, edits: edits.into() })
    }

    pub fn is_empty(&self) -> bool {
        self.edits.is_empty()
    }

    pub fn touches(&self, path: &Path) -> bool {
        let path = dunce::canonicalize(path).unwrap_or_default();
        path.strip_prefix(&self.root).is_ok_and(|path| self.edits.contains_key(path))
    }

    /// The changed lines within `folder`, by their paths from there.
    pub fn within(&self, folder: &Path) -> Lines {
        let files: Vec<_> = self
            .edits
            .iter()
            .filter_map(|(path, lines)| Some((self.path_from(folder, path)?, lines)))
            .collect();
        let lines =
            files.iter().flat_map(|(file, lines)| lines.iter().map(|&line| (&**file, line..=line)));
        lines.collect()
    }

    /// The changed lines of Rust, in runs that have all been `reached` or have not.
    pub fn report(&self, map: Option<&Map>, reached: &Regions) -> Vec<Changed> {
        let Some(map) = map.filter(|_| !self.is_empty()) else {
            return self.runs(&LineTable::default(), &self.root);
        };
        self.runs(&map.table(reached), &map.root)
    }

    /// The paths of `table` start from `folder`.
    fn runs(&self, table: &LineTable, folder: &Path) -> Vec<Changed> {
        let mut all = Vec::new();
        for (path, lines) in self.edits.iter().filter(|(path, _)| diff::is_rust(path)) {
            let file = self.path_from(folder, path).unwrap_or_default();
            let text = fs::read_to_string(self.root.join(path)).unwrap_or_default();
            let text: Vec<&str> = text.lines().map(str::trim).collect();
            let says_something = |line: &&u32| {
                let text = (**line as usize).checked_sub(1).and_then(|index| text.get(index));
                text.is_some_and(|text| {
                    text.contains(char::is_alphanumeric) && !text.starts_with("//")
                })
            };
            let lines: Vec<_> = lines
                .iter()
                .filter(says_something)
                .map(|&line| (line, table.has_run(&file, line)))
                .collect();

            for hunk in
                lines.chunk_by(|(line, _), (next, _)| next.saturating_sub(*line) <= MOST_APART)
            {
                // The head of an arm or a field's name has no counter, but the code around it tells.
                let has_code = hunk.iter().any(|(_, has_run)| has_run.is_some());
                let hunk: Vec<_> =
                    hunk.iter().filter(|(_, has_run)| has_run.is_some() == has_code).collect();
                all.extend(
                    hunk.chunk_by(|(_, ours), (_, next)| ours == next)
                        .map(|run| Changed::new(path, run[0].0..=run[run.len() - 1].0, run[0].1)),
                );
            }
        }
        all
    }

    fn path_from(&self, folder: &Path, path: &Path) -> Option<String> {
        let path = self.root.join(path);
        Some(
            path.strip_prefix(dunce::canonicalize(folder).ok()?).ok()?.to_str()?.replace('\\', "/"),
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn changed_lines_are_told_apart_by_whether_they_ran() {
        let folder = tempfile::tempdir().unwrap();
        let root = dunce::canonicalize(folder.path()).unwrap();
        let code = "// Why.\nif paid {\n    thank();\n    close();\n}\n\n\n\n\nstruct Till;\n";
        fs::write(root.join("a.rs"), code).unwrap();
        let edits = [("a.rs".into(), Vec::from_iter(1..=10)), ("b.md".into(), vec![1])];
        let changes = Changes { root: root.clone(), edits: Arc::new(edits.into()) };

        let mut table = LineTable::default();
        table.add("a.rs", 2..=2, true);
        table.add("a.rs", 3..=5, false);
        let runs = changes.runs(&table, &root);

        let runs: Vec<_> = runs.iter().map(|run| (&*run.lines, run.reached)).collect();
        assert_eq!(runs, [("a.rs:2", Some(true)), ("a.rs:3-4", Some(false)), ("a.rs:10", None)]);
    }
}

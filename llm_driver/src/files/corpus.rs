//! `corpus.json`: the step lists that the next search goes on from.

use std::cmp::Reverse;
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use llm_schema::Action;
use serde::{Deserialize, Serialize};

use crate::coverage::Lines;
use crate::error::Result;
use crate::{disk, secrets};

const FILE: &str = "corpus.json";
const SET_ASIDE: &str = "corpus.old.json";
const FORMAT: u32 = 1;
const MOST_ENTRIES: usize = 1000;

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct StoredCorpus {
    format: u32,
    /// The program's name and its arguments.
    app: String,
    /// How many searches have added to it, so that the next takes other steps.
    pub runs: u64,
    /// Those that reach the most come first.
    pub entries: Vec<StoredEntry>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct StoredEntry {
    steps: Vec<String>,
    /// The lines to which no shorter way was known.
    pub lines: Lines,
}

impl StoredCorpus {
    /// The corpus of `app` in `folder`. Any other file of that name is set aside, and the second
    /// result says so.
    pub fn open(folder: &Path, app: &str) -> (Self, Option<String>) {
        let empty = Self { format: FORMAT, app: secrets::mask(app), ..Self::default() };
        let fault = match Self::read(folder) {
            Ok(None) => return (empty, None),
            Ok(Some(stored)) if stored.app == empty.app => return (stored, None),
            Ok(Some(stored)) => format!("it is from another app, `{}`", stored.app),
            Err(fault) => fault,
        };
        let (path, old) = (folder.join(FILE), folder.join(SET_ASIDE));
        let _ = fs::rename(&path, old);
        let note = format!("{} is set aside as {SET_ASIDE}, as {fault}", path.display());
        (empty, Some(note))
    }

    /// Adds the corpora in `folders` to that in `out`, and says which were left out.
    pub fn merge(folders: &[PathBuf], out: &Path) -> Result<Vec<String>> {
        let (mut parts, mut notes) = (Vec::new(), Vec::new());
        for folder in folders {
            let app = parts.first().map(|first: &Self| &first.app);
            let fault = match Self::read(folder) {
                Ok(Some(part)) if app.is_some_and(|app| *app != part.app) => {
                    "it is from another app".into()
                }
                Ok(part) => {
                    parts.extend(part);
                    continue;
                }
                Err(fault) => fault,
            };
            notes.push(format!("{} is left out, as {fault}", folder.join(FILE).display()));
        }
        let Some(first) = parts.first() else { return Ok(notes) };

        let (mut whole, note) = Self::open(out, &first.app);
        for part in parts {
            whole.runs = whole.runs.max(part.runs);
            whole.entries.extend(part.entries);
        }
        whole.save(out).map(|()| notes.into_iter().chain(note).collect())
    }

    pub fn save(mut self, folder: &Path) -> Result<()> {
        self.tidy();
        disk::replace(&folder.join(FILE), serde_json::json!(self).to_string() + "\n")
    }

    /// The error says what is wrong with the file.
    fn read(folder: &Path) -> Result<Option<Self>, String> {
        let bytes = match fs::read(folder.join(FILE)) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            bytes => bytes.map_err(|error| format!("it cannot be read: {error}"))?,
        };
        let stored: Self =
            serde_json::from_slice(&bytes).map_err(|error| format!("it is damaged: {error}"))?;
        if stored.format > FORMAT {
            Err("it is from a later version".into())
        } else if stored.entries.iter().any(|entry| entry.actions().count() < entry.steps.len()) {
            Err("it is damaged: a step is no action".into())
        } else {
            Ok(Some(stored))
        }
    }

    /// Drops the entries that others make needless, and those that would give a secret away.
    fn tidy(&mut self) {
        let entries = &mut self.entries;
        entries.retain(|entry| entry.steps.iter().all(|step| secrets::mask(step) == *step));

        entries.sort_by_key(|entry| entry.steps.len());
        let mut reached = Lines::default();
        entries.retain(|entry| {
            let is_new = entry.lines.is_empty() || !reached.contains(&entry.lines);
            reached = reached.union(&entry.lines);
            is_new
        });

        // Replaying an entry replays those that it starts with.
        entries.sort_by(|ours, theirs| theirs.steps.cmp(&ours.steps));
        entries.dedup_by(|start, whole| {
            let is_start = whole.steps.starts_with(&start.steps);
            if is_start {
                whole.lines = whole.lines.union(&start.lines);
            }
            is_start
        });
        entries.sort_by_cached_key(|entry| (Reverse(entry.lines.count()), entry.steps.len()));
        entries.truncate(MOST_ENTRIES);
    }
}

impl StoredEntry {
    pub fn new<'a>(actions: impl IntoIterator<Item = &'a Action>, lines: Lines) -> Self {
        Self { steps: actions.into_iter().map(Action::to_string).collect(), lines }
    }

    pub fn actions(&self) -> impl Iterator<Item = Action> {
        self.steps
            .iter()
            .filter_map(|step| step.parse().ok())
            .filter(|action: &Action| !action.is_ending())
    }
}

#[cfg(test)]
mod tests {
    use tempfile::TempDir;

    use super::*;

    fn entry(ids: &str, line: u32) -> StoredEntry {
        let steps = ids.split(' ').map(|id| format!("click #{id}")).collect();
        StoredEntry { steps, lines: Lines::from_iter([("a.rs", line..=line)]) }
    }

    fn stored(app: &str, entries: &[StoredEntry]) -> TempDir {
        let folder = TempDir::new().unwrap();
        let (mut corpus, _) = StoredCorpus::open(folder.path(), app);
        corpus.entries = entries.to_vec();
        corpus.save(folder.path()).unwrap();
        folder
    }

    #[test]
    fn merging_keeps_the_shortest_way_to_each_line_and_leaves_another_app_out() {
        let ours = stored("shop", &[entry("cart", 1), entry("help back cart pay", 2)]);
        let theirs = stored("shop", &[entry("cart pay", 2), entry("help", 7)]);
        let other = stored("chess", &[entry("resign", 9)]);
        let out = TempDir::new().unwrap();

        let folders = [&ours, &theirs, &other].map(|folder| folder.path().to_owned());
        let notes = StoredCorpus::merge(&folders, out.path()).unwrap();

        let paying =
            StoredEntry { lines: Lines::from_iter([("a.rs", 1..=2)]), ..entry("cart pay", 0) };
        assert_eq!(StoredCorpus::open(out.path(), "shop").0.entries, [paying, entry("help", 7)]);
        assert!(matches!(&notes[..], [note] if note.ends_with("it is from another app")));
    }

    #[test]
    fn a_corpus_that_cannot_serve_is_set_aside_whole() {
        let good =
            fs::read_to_string(stored("shop", &[entry("cart", 1)]).path().join(FILE)).unwrap();

        for (text, fault) in [
            (good.replace("shop", "chess"), "from another app, `chess`"),
            (good.replace("click", "clack"), "a step is no action"),
            (good.replace("\"format\":1", "\"format\":2"), "a later version"),
            (good[..20].to_owned(), "damaged"),
        ] {
            let folder = TempDir::new().unwrap();
            fs::write(folder.path().join(FILE), &text).unwrap();
            let (corpus, note) = StoredCorpus::open(folder.path(), "shop");

            assert!(corpus.entries.is_empty() && note.unwrap().contains(fault), "{fault}");
            assert_eq!(fs::read_to_string(folder.path().join(SET_ASIDE)).unwrap(), text);
        }
    }
}

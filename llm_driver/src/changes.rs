//! What a git diff touches in an app's source, and how much of that a run has reached.
//!
//! Nothing is instrumented. A line in `update` counts as reached once the message of its arm has
//! come, and a line in a view once one of its widgets has been shown.

mod diff;
mod distances;
#[cfg(test)]
mod tests;

pub use distances::Distances;

use std::collections::{BTreeSet, HashSet};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use llm_schema::{Outcome, Source, message};
use walkdir::WalkDir;

use crate::error::Result;
use crate::files::rust::{self, Outline, Scope, ScopeKind};
use crate::report::Changed;

/// How many calls lie between a changed function and the arm or the view that stands for it.
const MOST_CALLS: usize = 3;
/// Functions whose names say nothing about which one a call means.
const COMMON: [&str; 8] =
    ["view", "update", "new", "default", "main", "fmt", "from", "subscription"];
const WIDGETS: [&str; 10] = [
    "button",
    "checkbox",
    "combo_box",
    "pick_list",
    "radio",
    "slider",
    "text",
    "text_editor",
    "text_input",
    "toggler",
];

/// Clones share the diff, and each keeps its own count of what was reached.
#[derive(Clone, Default)]
pub struct Changes {
    diff: Arc<Diff>,
    reached: BTreeSet<usize>,
}

#[derive(Default)]
struct Diff {
    /// Each changed file, of any kind.
    paths: Vec<PathBuf>,
    /// The files in the `src` folders that hold a change.
    code: Vec<Outline>,
    hunks: Vec<Hunk>,
}

/// Changed lines of one arm or function, and what shows that they have run.
#[derive(Default)]
struct Hunk {
    /// `src/cart.rs:41-43`
    place: String,
    /// Any message that has all the variants of one of these.
    messages: Vec<Vec<String>>,
    /// Any widget that was built in one of these lines of a file of the code.
    views: Vec<(usize, RangeInclusive<u32>)>,
}

impl Changes {
    /// The changes since the git `revision`, in the repository that `folder` is in.
    pub fn since(revision: Option<&str>, folder: &Path) -> Result<Self> {
        let Some(revision) = revision else { return Ok(Self::default()) };
        let (root, edits) = diff::read(revision, folder)?;

        let is_rust = |path: &&PathBuf| path.extension().is_some_and(|it| it == "rs");
        let folders: BTreeSet<_> =
            edits.keys().filter(is_rust).filter_map(|it| rust::src(it)).collect();
        let files =
            folders.iter().flat_map(|it| WalkDir::new(root.join(it)).sort_by_file_name()).flatten();
        let code = files.filter_map(|file| Outline::read(file.path())).collect();
        Ok(Self::new(&root, edits, code))
    }

    fn new(root: &Path, edits: diff::Edits, code: Vec<Outline>) -> Self {
        let mut diff = Diff { code, ..Diff::default() };
        for (path, lines) in edits {
            if let Some(file) = diff.code.iter().position(|it| it.path == root.join(&path)) {
                diff.add_hunks(file, &path, &lines);
            }
            diff.paths.push(root.join(path));
        }
        Self { diff: diff.into(), reached: BTreeSet::new() }
    }

    pub fn is_empty(&self) -> bool {
        self.diff.paths.is_empty()
    }

    /// Whether any change that can be traced has yet to be reached.
    pub fn is_pending(&self) -> bool {
        self.pending().next().is_some()
    }

    pub fn touches(&self, path: &Path) -> bool {
        path.canonicalize().is_ok_and(|path| self.diff.paths.contains(&path))
    }

    /// Whether `message` runs changed lines that have yet to be reached.
    pub fn awaits(&self, message: &str) -> bool {
        self.pending().any(|(_, hunk)| hunk.is_run_by(message))
    }

    /// Counts what `outcome` shows to have run.
    pub fn see(&mut self, outcome: &Outcome) {
        let sources = || outcome.screen.nodes().iter().flat_map(|node| &node.source);
        let is_reached = |hunk: &Hunk| {
            outcome.messages.iter().any(|message| hunk.is_run_by(message))
                || hunk
                    .views
                    .iter()
                    .any(|(file, lines)| sources().any(|it| self.diff.is_in(it, *file, lines)))
        };
        let reached: Vec<_> =
            self.pending().filter(|(_, hunk)| is_reached(hunk)).map(|it| it.0).collect();
        self.reached.extend(reached);
    }

    pub fn merge(&mut self, other: &Self) {
        self.reached.extend(&other.reached);
    }

    /// How many changes have been reached.
    pub fn progress(&self) -> usize {
        self.reached.len()
    }

    pub fn report(&self) -> Vec<Changed> {
        let changed = |(index, hunk): (usize, &Hunk)| Changed {
            lines: hunk.place.clone(),
            messages: hunk.messages.iter().map(|variants| variants.join(" ")).collect(),
            reached: hunk.is_traceable().then(|| self.reached.contains(&index)),
        };
        self.diff.hunks.iter().enumerate().map(changed).collect()
    }

    fn pending(&self) -> impl Iterator<Item = (usize, &Hunk)> {
        let hunks = self.diff.hunks.iter().enumerate();
        hunks.filter(|(index, hunk)| hunk.is_traceable() && !self.reached.contains(index))
    }
}

impl Diff {
    fn add_hunks(&mut self, file: usize, path: &Path, lines: &[u32]) {
        let outline = &self.code[file];
        let scope = |line: u32| outline.around(line).next_back().map(|it| &it.lines);
        let lines: Vec<u32> =
            lines.iter().copied().filter(|it| outline.code_lines.contains(it)).collect();

        for run in lines.chunk_by(|&a, &b| b - a <= 3 && scope(a) == scope(b)) {
            let (first, last) = (run[0], run[run.len() - 1]);
            let end = if last > first { format!("-{last}") } else { String::new() };
            let mut hunk =
                Hunk { place: format!("{}:{first}{end}", path.display()), ..Hunk::default() };
            self.trace(&mut hunk, file, first..=last, 0, &mut HashSet::new());
            self.hunks.push(hunk);
        }
    }

    /// Adds what shows that these `lines` have run, which lie this many `calls` from the change.
    fn trace<'a>(
        &'a self,
        hunk: &mut Hunk,
        file: usize,
        lines: RangeInclusive<u32>,
        calls: usize,
        seen: &mut HashSet<&'a str>,
    ) {
        let outline = &self.code[file];
        let scopes: Vec<&Scope> = outline.around(*lines.start()).collect();
        if let Some(patterns) = message_arm(&scopes) {
            return hunk.messages.extend_from_slice(patterns);
        }
        let builds_widget = |lines: &RangeInclusive<u32>| {
            outline
                .uses
                .iter()
                .any(|(name, line)| lines.contains(line) && WIDGETS.contains(&&**name))
        };
        let spans = [&lines].into_iter().chain(scopes.iter().rev().map(|scope| &scope.lines));
        let view = spans.into_iter().find(|it| builds_widget(it));
        hunk.views.extend(view.map(|lines| (file, lines.clone())));

        // A helper's widgets may have their caller for a source.
        let name = function(&scopes).filter(|name| !COMMON.contains(name));
        let is_helper = |name: &&str| view.is_none() || calls == 0 && self.uses(name).count() > 1;
        if let Some(name) =
            name.filter(is_helper).filter(|name| calls < MOST_CALLS && seen.insert(name))
        {
            for (file, line) in self.uses(name) {
                if view.is_some() {
                    hunk.views.push((file, line..=line));
                } else {
                    self.trace(hunk, file, line..=line, calls + 1, seen);
                }
            }
        }
    }

    /// The file and line of each use of `name`.
    fn uses<'a>(&'a self, name: &'a str) -> impl Iterator<Item = (usize, u32)> + 'a {
        self.code.iter().enumerate().flat_map(move |(file, outline)| {
            outline
                .uses
                .iter()
                .filter(move |(own, _)| own == name)
                .map(move |(_, line)| (file, *line))
        })
    }

    fn is_in(&self, source: &Source, file: usize, lines: &RangeInclusive<u32>) -> bool {
        lines.contains(&source.line) && self.code[file].path.ends_with(&*source.file)
    }
}

impl Hunk {
    fn is_traceable(&self) -> bool {
        !self.messages.is_empty() || !self.views.is_empty()
    }

    fn is_run_by(&self, message: &str) -> bool {
        let has = |variant: &String| message::names(message).any(|name| name == variant);
        self.messages.iter().any(|variants| variants.iter().all(has))
    }
}

fn function<'a>(scopes: &[&'a Scope]) -> Option<&'a str> {
    scopes.iter().rev().find_map(|scope| match &scope.kind {
        ScopeKind::Function(name) => Some(name.as_str()),
        ScopeKind::Arm { .. } => None,
    })
}

/// The patterns of the innermost arm that matches a message. In an `update`, the outermost does
/// whatever its type is called.
fn message_arm<'a>(scopes: &[&'a Scope]) -> Option<&'a [Vec<String>]> {
    let mut arms = scopes.iter().filter_map(|scope| match &scope.kind {
        ScopeKind::Arm { patterns, names_message } if !patterns.is_empty() => {
            Some((&patterns[..], *names_message))
        }
        _ => None,
    });
    let in_update = function(scopes).is_some_and(|name| name.starts_with("update"));
    let outermost = arms.clone().next().filter(|_| in_update);
    arms.rfind(|(_, names_message)| *names_message).or(outermost).map(|(patterns, _)| patterns)
}

//! Guesses from the source how many clicks a control is from a change.
//!
//! The arm of `Pay` has changed. `Pay` is built in `fn review`, so whatever is named "review" is one
//! step away. That is built in the file `checkout.rs`, so "checkout" is two steps away, and so on.
//! A field that a view reads first leads likewise to the arms that set it.

use std::collections::{HashMap, VecDeque};
use std::ops::RangeInclusive;

use llm_schema::{Node, Source, message};

use super::{COMMON, Changes, Diff, function, message_arm};
use crate::files::rust::{Scope, ScopeKind};

const FARTHEST: u32 = 6;
/// How many lines below a widget's first its message may be named.
const BUILDER_LINES: u32 = 2;

#[derive(Default)]
pub struct Distances {
    /// By name, in lower case and without underscores.
    names: HashMap<String, u32>,
    /// The lines that build a widget or a message which is near.
    lines: Vec<(usize, RangeInclusive<u32>, u32)>,
    changes: Changes,
}

impl Distances {
    /// The distances to those of the `changes` that have yet to be reached.
    pub fn to(changes: &Changes) -> Self {
        let diff = &*changes.diff;
        let mut distances = Self { changes: changes.clone(), ..Self::default() };
        let mut queue = VecDeque::new();

        for (_, hunk) in changes.pending() {
            for name in hunk.messages.iter().filter_map(|variants| variants.last()) {
                queue.push_front((key(name), 0));
            }
            for (file, lines) in &hunk.views {
                queue.extend(leading_to(diff, *file, *lines.start()).map(|name| (name, 1)));
            }
        }

        let mut uses: HashMap<String, Vec<_>> = HashMap::new();
        for (file, outline) in diff.code.iter().enumerate() {
            for (name, line) in &outline.writes {
                uses.entry(field(file, name)).or_default().push((file, *line, false));
            }
            for (name, line) in &outline.uses {
                uses.entry(key(name)).or_default().push((
                    file,
                    *line,
                    name.starts_with(char::is_uppercase),
                ));
            }
        }
        while let Some((name, distance)) = queue.pop_front().filter(|it| it.1 <= FARTHEST) {
            for (file, line, is_variant) in uses.remove(&name).unwrap_or_default() {
                queue.extend(leading_to(diff, file, line).map(|name| (name, distance + 1)));
                if is_variant {
                    distances.lines.push((
                        file,
                        line.saturating_sub(BUILDER_LINES)..=line,
                        distance,
                    ));
                }
            }
            distances.names.entry(name).or_insert(distance);
        }
        distances
    }

    /// By what the control sends, or if that is not known, by its label and its place in the code.
    pub fn of(&self, node: &Node) -> Option<u32> {
        let sent = [&node.action, &node.on_input]
            .map(|it| self.of_message(it))
            .into_iter()
            .flatten()
            .min();
        if sent.is_some() || node.action.starts_with(char::is_uppercase) {
            return sent;
        }
        let built = node.source.as_ref().and_then(|source| self.of_source(source));
        built.into_iter().chain(self.of_label(&node.name)).min()
    }

    /// The outer variants of `Cart(Remove(0))` only route it.
    pub fn of_message(&self, text: &str) -> Option<u32> {
        if self.changes.awaits(text) {
            return Some(0);
        }
        let kind = message::kind(text);
        let variants: Vec<&str> = message::names(&kind).collect();
        let own = &variants[usize::from(variants.len() > 1)..];
        own.iter().filter_map(|name| self.of_name(name)).min()
    }

    /// By the whole of a label or an id, or by its first word, as in `remove-milk`.
    pub fn of_label(&self, label: &str) -> Option<u32> {
        self.of_name(label).or_else(|| self.of_name(label.split([' ', '-']).next()?))
    }

    fn of_name(&self, name: &str) -> Option<u32> {
        self.names.get(&key(name)).copied()
    }

    fn of_source(&self, source: &Source) -> Option<u32> {
        let near = self
            .lines
            .iter()
            .filter(|(file, lines, _)| self.changes.diff.is_in(source, *file, lines));
        near.map(|(.., distance)| *distance).min()
    }
}

/// The names of what must come about for `line` to run: its arm's variants, or else its function,
/// or for a `view`, its module.
fn leading_to(diff: &Diff, file: usize, line: u32) -> impl Iterator<Item = String> {
    let outline = &diff.code[file];
    let scopes: Vec<&Scope> = outline.around(line).collect();
    let mut names = Vec::new();

    for scope in &scopes {
        if let ScopeKind::Arm { patterns, .. } = &scope.kind {
            names.extend(patterns.iter().filter_map(|variants| variants.last()).map(|it| key(it)));
        }
    }
    if let Some(body) = scopes.first().filter(|_| message_arm(&scopes).is_none()) {
        let earlier =
            outline.reads.iter().filter(|(_, at)| (*body.lines.start()..line).contains(at));
        names.extend(earlier.map(|(name, _)| field(file, name)));
    }
    match function(&scopes) {
        Some("view") => {
            let module = outline.path.with_extension("");
            let module = if module.ends_with("mod") { module.parent() } else { Some(&*module) };
            names.extend(module.and_then(|it| it.file_name()).map(|it| key(&it.to_string_lossy())));
        }
        Some(name) if !COMMON.contains(&name) => names.push(key(name)),
        _ => {}
    }
    names.into_iter().filter(|name| !["some", "none", "ok", "err"].contains(&&**name))
}

/// Many types have a field of one name, so it counts only within its file.
fn field(file: usize, name: &str) -> String {
    format!("{file}.{name}")
}

fn key(name: &str) -> String {
    name.to_lowercase().replace(['_', ' ', '-'], "")
}

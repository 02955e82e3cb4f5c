//! Masks secrets in text. The host and the driver both use it.
//!
//! A value is found whole or in part, in any case, escaped or encoded. All values are looked for in
//! the same text, and what they cover is masked together, so one cannot break up another.

mod escapes;
mod spelling;
#[cfg(test)]
mod tests;

use std::cmp::Reverse;
use std::ops::Range;

use rustc_hash::FxHashMap;

use self::spelling::{SHORTEST, Spelling, folded, is_within_run};
use super::Secret;
use crate::{Refusal, Text};

/// What stands in for a value that has no name, or for a part of one.
pub const MASK: &str = "••••";

/// The values that must not be shown.
#[derive(Clone, Default)]
pub struct Redactor {
    secrets: Vec<Secret>,
    values: Vec<Value>,
    /// Each spelling, after the index of its value.
    spellings: Vec<(usize, Spelling)>,
    /// The indices of the spellings that hold these bytes, so that other text costs one lookup a byte.
    index: FxHashMap<[u8; SHORTEST], Vec<usize>>,
}

#[derive(Clone, PartialEq)]
struct Value {
    text: String,
    /// Its `$NAME`, if it was declared.
    name: Option<String>,
}

/// A part of a text that is to be replaced, by a name or else by the [`MASK`].
struct Find<'a> {
    range: Range<usize>,
    name: Option<&'a str>,
}

impl Redactor {
    /// Shows the value of `secret` as its `$NAME` from now on.
    pub fn declare(&mut self, secret: &Secret) {
        if !self.secrets.contains(secret) {
            self.secrets.retain(|known| known.name != secret.name);
            self.secrets.push(secret.clone());
            self.add(Value { text: secret.value.clone(), name: Some(format!("${}", secret.name)) });
        }
    }

    /// Shows `value` as the [`MASK`] from now on. A short value is masked only between quotes.
    pub fn hide(&mut self, value: &str) {
        self.add(Value { text: value.to_owned(), name: None });
    }

    fn add(&mut self, value: Value) {
        if value.text.is_empty() || self.values.contains(&value) {
            return;
        }
        for spelling in
            (value.text.len() >= SHORTEST).then(|| spelling::all(&value.text)).into_iter().flatten()
        {
            let own = self.spellings.len();
            for bytes in spelling.text.as_bytes().array_windows() {
                let holders = self.index.entry(*bytes).or_default();
                holders.extend((holders.last() != Some(&own)).then_some(own));
            }
            self.spellings.push((self.values.len(), spelling));
        }
        self.values.push(value);
    }

    /// The secrets that were declared.
    pub fn secrets(&self) -> &[Secret] {
        &self.secrets
    }

    /// Whether there is nothing to mask.
    pub fn is_empty(&self) -> bool {
        self.values.is_empty()
    }

    /// The characters that `text` stands for.
    ///
    /// # Errors
    ///
    /// If it names a secret that was not declared.
    pub fn reveal(&self, text: &Text) -> Result<String, Refusal> {
        let Text::Secret(name) = text else { return Ok(text.shown()) };
        match self.secrets.iter().find(|secret| secret.name == *name) {
            Some(secret) => Ok(secret.value.clone()),
            None => Err(Refusal::new(format!(
                "{text} is not a declared secret; declare it with `--secret {name}`"
            ))
            .with_choices(self.secrets.iter().map(|secret| format!("${}", secret.name)))),
        }
    }

    /// `text` without the values, and without any piece that gives one away. A piece is not named,
    /// as it must not pass for the whole.
    pub fn text(&self, text: &str) -> String {
        self.text_unless(text, |_| false)
    }

    /// As [`text`](Self::text), but leaves the values with no name that a reader `needs`.
    pub fn text_unless(&self, text: &str, needs: impl Fn(&str) -> bool) -> String {
        let is_wanted = |value: &Value| value.name.is_some() || !needs(&value.text);
        self.replace(text, self.find(text, is_wanted))
    }

    /// As [`text`](Self::text) for an app's log, which may have a line for each key that was typed.
    pub fn log(&self, text: &str) -> String {
        let mut finds = self.find(text, |_| true);
        for layer in escapes::layers(text) {
            let starts = self.values.iter().flat_map(|value| value.beginnings(&layer.text));
            finds.extend(starts.map(|range| Find { range: layer.origin(range), name: None }));
        }
        self.replace(text, finds)
    }

    /// `text` with a name for each declared value that it shows as it is, and nothing masked.
    pub fn named(&self, text: &str) -> String {
        let declared = self.values.iter().filter(|value| value.name.is_some());
        self.replace(text, declared.flat_map(|value| value.wholes(text)).collect())
    }

    fn find(&self, text: &str, is_wanted: impl Fn(&Value) -> bool) -> Vec<Find<'_>> {
        let mut finds = Vec::new();
        if !self.values.iter().any(&is_wanted) {
            return finds;
        }
        for layer in escapes::layers(text) {
            let values = self.values.iter().filter(|value| is_wanted(value));
            let wholes = values.flat_map(|value| value.wholes(&layer.text));
            let pieces = (self.pieces(&layer.text).into_iter())
                .filter(|(value, _)| is_wanted(value))
                .map(|(_, range)| Find { range, name: None });

            finds.extend(
                wholes.chain(pieces).map(|find| Find { range: layer.origin(find.range), ..find }),
            );
        }
        finds
    }

    /// Each longest piece of `text` that gives a value away.
    fn pieces(&self, text: &str) -> Vec<(&Value, Range<usize>)> {
        let text = folded(text);
        let mut runs: FxHashMap<usize, Vec<Range<usize>>> = FxHashMap::default();

        for (at, bytes) in text.as_bytes().array_windows().enumerate() {
            for &holder in self.index.get::<[u8; SHORTEST]>(bytes).into_iter().flatten() {
                let Some(end) = self.spellings[holder].1.piece_end(&text, at) else { continue };
                let own = runs.entry(holder).or_default();
                match own.last_mut().filter(|run| at < run.end) {
                    Some(run) => run.end = end,
                    None => own.push(at..end),
                }
            }
        }

        let mut pieces = Vec::new();
        for (holder, own) in runs {
            let (value, spelling) = &self.spellings[holder];
            let own = own.into_iter().filter_map(|run| trimmed(&text, run));
            let telling = own.filter(|run| !spelling.is_chance(&text, run.clone()));
            pieces.extend(telling.map(|run| (&self.values[*value], run)));
        }
        pieces
    }

    /// Replaces the `finds`. Those that overlap become one, and a name that is there already stays.
    fn replace<'a>(&'a self, text: &str, mut finds: Vec<Find<'a>>) -> String {
        if !finds.is_empty() {
            let names = self.values.iter().filter_map(|value| value.name.as_deref());
            finds.extend(names.flat_map(|name| {
                text.match_indices(name)
                    .map(move |(at, _)| Find { range: at..at + name.len(), name: Some(name) })
            }));
        }
        finds.sort_by_key(|find| (find.range.start, Reverse(find.range.end), find.name.is_none()));
        finds.dedup_by(|next, first| {
            let overlaps = next.range.start < first.range.end;
            if overlaps && next.range.end > first.range.end {
                (first.range.end, first.name) = (next.range.end, None);
            }
            overlaps
        });

        let (mut masked, mut done) = (String::with_capacity(text.len()), 0);
        for Find { range, name } in finds {
            masked.extend([&text[done..range.start], name.unwrap_or(MASK)]);
            done = range.end;
        }
        masked + &text[done..]
    }
}

impl Value {
    /// Where `text` has it, letter for letter. A short one must stand alone, or else be in quotes.
    fn wholes<'a>(&'a self, text: &str) -> impl Iterator<Item = Find<'a>> {
        let is_meant = |range: &Range<usize>| match self.name {
            _ if self.text.len() >= SHORTEST => true,
            Some(_) => !is_within_run(text, range, char::is_alphanumeric),
            None => ['"', '\''].into_iter().any(|mark| {
                text[..range.start].ends_with(mark) && text[range.end..].starts_with(mark)
            }),
        };
        (text.match_indices(&self.text).map(|(at, whole)| at..at + whole.len()))
            .filter(is_meant)
            .map(|range| Find { range, name: self.name.as_deref() })
    }

    /// Where `text` has its first few letters, with as many more as follow.
    fn beginnings(&self, text: &str) -> Vec<Range<usize>> {
        let start = &self.text[..self.text.ceil_char_boundary(SHORTEST)];
        let mut found: Vec<Range<usize>> = Vec::new();

        for (at, _) in text.match_indices(start).filter(|_| start.len() >= SHORTEST) {
            if found.last().is_none_or(|last| last.end <= at) {
                let pairs = text[at..].bytes().zip(self.text.bytes());
                let shared = pairs.take_while(|(shown, own)| shown == own).count();
                found.push(at..text.floor_char_boundary(at + shared));
            }
        }
        found
    }
}

/// The whole characters within `range` of `text`, without the spaces around them.
fn trimmed(text: &str, range: Range<usize>) -> Option<Range<usize>> {
    let end = text.floor_char_boundary(range.end);
    let rest = text.get(text.ceil_char_boundary(range.start)..end)?.trim_start();
    let start = end - rest.len();
    (!rest.is_empty()).then(|| start..start + rest.trim_end().len())
}

impl std::fmt::Debug for Redactor {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_list().entries(&self.secrets).finish()
    }
}

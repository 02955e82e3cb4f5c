//! How two builds differ in what no screen shows.

use std::collections::BTreeMap;
use std::fs;
use std::time::{Duration, SystemTime};

use llm_schema::{Action, Note, NoteKind, Status, message, quote, stable_hash};
use similar::{ChangeTag, TextDiff};

use super::variance::{Aspect, Variance, portable, portable_data, shape};
use crate::app::{LARGEST_SAVED, Session, is_transient};
use crate::record::{Class, Record};

/// A step is slower if it takes this many times as long, and long enough to be noticed.
const SLOWDOWN: u32 = 5;
const SLOW: Duration = Duration::from_millis(300);

/// The files of both homes, as they were when they were last compared.
#[derive(Default)]
pub(super) struct Files([Listing; 2]);

/// By their names with no numbers in them, as a name may hold the time.
type Listing = BTreeMap<String, Vec<(String, u64, Option<SystemTime>)>>;

/// That only one of the builds has ended, or each in its own way.
pub(super) fn ending(base: &Record, head: &Record) -> Option<Variance> {
    let has_ended = |record: &Record| matches!(record.outcome.status, Status::Ended(_));
    let title = match (base.class, head.class) {
        (theirs, ours) if theirs == ours || [theirs, ours].contains(&Class::Refused) => {
            return None;
        }
        _ if !has_ended(base) && !has_ended(head) => return None,
        (_, Class::Crashed) => "the app now crashes or hangs",
        (Class::Crashed, _) => "the app no longer crashes or hangs",
        (_, Class::Quit) => "the app now quits",
        _ => "the app no longer quits",
    };
    let sides =
        [base, head].map(|record| portable(&record.outcome.status.to_string()).into_owned());
    Some(Variance::new(
        Aspect::Ending,
        (title, shape(&sides.concat())),
        title.into(),
        sides.clone(),
    ))
}

/// What the last step has copied or opened, and how long it took.
pub(super) fn compare(base: &Record, head: &Record) -> impl Iterator<Item = Variance> {
    let step = head.outcome.messages.first().map(|sent| message::kind(sent));
    let told = |record: &Record| {
        let is_effect =
            |note: &&Note| note.kind == NoteKind::Opened || note.text.starts_with("copied ");
        let notes = record.outcome.notes.iter().filter(is_effect).map(|note| portable(&note.text));
        Vec::from_iter(notes).join("; ").replace("; `--desktop` lets it", "")
    };
    let sides = [base, head].map(told);
    let desktop = (sides[0] != sides[1]).then(|| {
        let title = "the step copies or opens something else".to_owned();
        Variance::new(Aspect::Desktop, (&head.outcome.source, &step), title, sides)
    });

    let speed = (head.duration > SLOW.max(base.duration * SLOWDOWN)).then(|| {
        let title = format!("the step takes over {SLOWDOWN} times as long");
        let sides = [
            format!("took {} ms", base.duration.as_millis()),
            format!("takes {} ms", head.duration.as_millis()),
        ];
        Variance::new(Aspect::Speed, (&head.outcome.source, &step), title, sides)
    });
    desktop.into_iter().chain(speed)
}

impl Files {
    /// The files that either build has written since the last call, and that differ.
    pub fn compare(&mut self, sides: [(&Session, &Record); 2]) -> Vec<Variance> {
        let may_write = |Record { action, outcome, class, .. }: &Record| {
            outcome.has_unseen_effect
                || *class == Class::Quit
                || matches!(action, None | Some(Action::Reopen))
        };
        if !sides.iter().any(|(_, record)| may_write(record)) {
            return Vec::new();
        }
        let [base, head] = sides.map(|(session, _)| session);
        let earlier = std::mem::replace(&mut self.0, [base, head].map(list));
        let is_touched =
            |name: &&String| (0..2).any(|side| self.0[side].get(*name) != earlier[side].get(*name));
        let mut names = Vec::from_iter(self.0.iter().flat_map(Listing::keys).filter(is_touched));
        names.sort();
        names.dedup();

        let variance = |name: &String| {
            let [theirs, ours] =
                [0, 1].map(|side| self.0[side].get(name).and_then(|files| files.last()));
            let file = quote(&ours.or(theirs)?.0).to_string();
            let (title, sides) = match [(theirs, base), (ours, head)]
                .map(|(file, session)| read(&file?.0, session))
            {
                [Some(before), Some(after)] => {
                    (format!("the file {file} has other contents"), first_edit(&before, &after)?)
                }
                [None, Some(_)] => {
                    (format!("the file {file} is now written"), [String::new(), file])
                }
                [Some(_), None] => {
                    (format!("the file {file} is no longer there"), [file, String::new()])
                }
                [None, None] => return None,
            };
            Some(Variance::new(Aspect::File, name, title, sides))
        };
        names.into_iter().filter_map(variance).collect()
    }
}

fn list(session: &Session) -> Listing {
    let mut listing = Listing::new();
    for (name, path) in session.files() {
        if let Some(file) = path.metadata().ok().filter(|_| !is_transient(&name)) {
            listing.entry(shape(&name).into_owned()).or_default().push((
                name,
                file.len(),
                file.modified().ok(),
            ));
        }
    }
    listing
}

/// The text of a file, or else a line that stands for its bytes.
fn read(name: &str, session: &Session) -> Option<String> {
    let path = session.file(name)?;
    let size = path.metadata().ok()?.len();
    if size > LARGEST_SAVED {
        return Some(format!("{size} bytes"));
    }
    Some(match String::from_utf8(fs::read(path).ok()?) {
        Ok(text) => portable_data(&text),
        Err(other) => format!("{size} bytes with the checksum {}", stable_hash(other.as_bytes())),
    })
}

/// The first line that has gone and the first that has come, from near where they part.
pub(super) fn first_edit(before: &str, after: &str) -> Option<[String; 2]> {
    const CONTEXT: usize = 30;
    let diff = TextDiff::configure().timeout(SLOW).diff_lines(before, after);
    let first = |tag| {
        diff.iter_all_changes().find(|change| change.tag() == tag).map_or("", |line| line.value())
    };
    let lines = [ChangeTag::Delete, ChangeTag::Insert].map(first);

    let shared = lines[0].chars().zip(lines[1].chars()).take_while(|(a, b)| a == b).count();
    let rest = |line: &str| line.trim_end().chars().skip(shared.saturating_sub(CONTEXT)).collect();
    (before != after).then(|| lines.map(rest))
}

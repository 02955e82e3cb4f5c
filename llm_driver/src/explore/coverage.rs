//! Counts what exploring has covered.
//!
//! One line of code may build the rows of a list, or as a helper function, every button of the app.
//! What its controls send tells the two apart: the rows of a list send one kind of message.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use llm_schema::{Action, Node, Outcome, Role, Screen, Source, message};

use super::choices::Choices;
use crate::app::App;
use crate::engine::{Class, Record};
use crate::files::rust;
use crate::fingerprint::{place_in_code, text_hash};
use crate::monitor::widget::describe;
use crate::record::target_index;
use crate::report::{Control, Coverage};

/// How many names are kept for one place in the code.
const MOST_NAMES: usize = 64;

#[derive(Default)]
pub(super) struct Reached {
    pub steps: usize,
    screens: HashSet<u64>,
    /// The controls that were seen, by their place in the code and then by their name.
    controls: BTreeMap<u64, BTreeMap<u64, Seen>>,
    /// The names of the variants in the messages that the app has received.
    variants: BTreeSet<String>,
    /// One of each node that `--avoid` has kept the explorer off.
    avoided: BTreeMap<(String, String), Node>,
}

struct Seen {
    example: String,
    source: Option<Source>,
    role: Role,
    /// The kind of message that it first sent.
    message: Option<String>,
    uses: usize,
}

impl Reached {
    pub fn see(&mut self, screen: &Screen, choices: &Choices) {
        for node in choices.avoided.iter().map(|&index| &screen[index]) {
            self.avoided
                .entry((node.id.clone(), node.name.clone()))
                .or_insert_with(|| node.clone());
        }
        // The same code built the same screen, so it has no control that is not listed yet.
        if self.screens.insert(choices.place) {
            for (index, node) in screen.nodes().iter().enumerate() {
                if node.role.is_control() && node.role != Role::Option {
                    self.control(screen, index);
                }
            }
        }
    }

    pub fn see_messages(&mut self, outcome: &Outcome) {
        for name in outcome.messages.iter().flat_map(|it| message::names(it)) {
            if !self.variants.contains(name) {
                self.variants.insert(name.to_owned());
            }
        }
    }

    /// Counts a step that was taken on the screen `before`.
    pub fn count(&mut self, before: &Screen, Record { action, outcome, class, .. }: &Record) {
        self.steps += 1;
        self.see_messages(outcome);

        let is_used = |&index: &usize| {
            let node = &before[index];
            *class != Class::Refused
                && !node.disabled
                && (node.role.is_control() && node.role != Role::Option
                    || node.role == Role::Canvas)
        };
        let action = action.as_ref().filter(|it| !matches!(it, Action::RightClick(_)));
        let index = action.and_then(|it| target_index(it, before)).filter(is_used);
        if let Some(seen) = index.and_then(|index| self.control(before, index)) {
            seen.uses += 1;
            if seen.message.is_none() {
                seen.message = outcome.messages.first().map(|it| message::kind(it));
            }
        }
    }

    pub fn screens(&self) -> usize {
        self.screens.len()
    }

    pub fn has_seen_controls(&self) -> bool {
        !self.controls.is_empty()
    }

    pub fn merge(&mut self, other: Self) {
        self.steps += other.steps;
        self.screens.extend(other.screens);
        self.variants.extend(other.variants);
        self.avoided.extend(other.avoided);

        for (place, names) in other.controls {
            for (name, mut theirs) in names {
                let ours = self.controls.entry(place).or_default();
                if let Some(seen) = ours.remove(&name) {
                    let (uses, message) =
                        (seen.uses + theirs.uses, seen.message.or(theirs.message));
                    theirs = Seen { uses, message, ..seen };
                }
                ours.insert(name, theirs);
            }
        }
    }

    pub fn coverage(self, avoid: &[String], app: &App) -> Coverage {
        let is_unseen = |name: &&String| !self.avoided.values().any(|node| node.answers_to(name));
        let unseen: BTreeSet<String> = avoid.iter().filter(is_unseen).cloned().collect();

        Coverage {
            screens: self.screens.len(),
            unmatched_avoids: unseen.into_iter().collect(),
            controls: self.distinct_controls(),
            unsent: self.unsent(app),
        }
    }

    fn distinct_controls(&self) -> Vec<Control> {
        let all = || self.controls.values().flat_map(BTreeMap::values);
        let used: HashSet<_> =
            all().filter(|it| it.uses > 0).map(|it| (&it.source, &it.example)).collect();
        let mut controls: BTreeMap<_, Control> = BTreeMap::new();

        for names in self.controls.values() {
            let mut kinds = HashSet::new();
            let is_list = !names.values().flat_map(|it| &it.message).all(|it| kinds.insert(it));
            let counts =
                |it: &&Seen| it.uses > 0 || !is_list && !used.contains(&(&it.source, &it.example));

            for Seen { example, source, role, message, uses } in names.values().filter(counts) {
                let key = (source, role, message.as_ref().unwrap_or(example));
                let control = controls.entry(key).or_insert_with(|| Control {
                    example: example.clone(),
                    source: source.as_ref().map(Source::to_string),
                    message: message.clone(),
                    uses: 0,
                });
                control.uses += uses;
            }
        }
        controls.into_values().collect()
    }

    /// The variants that never came, of each message type in the app's source of which some did.
    fn unsent(&self, app: &App) -> Vec<String> {
        let sources = self.controls.values().flat_map(BTreeMap::values).flat_map(|it| &it.source);
        let files: BTreeSet<&str> = sources.map(|it| &*it.file).collect();
        let is_sent = |variant: &&rust::Variant| self.variants.contains(&variant.name);

        let types = rust::message_types(
            files.into_iter().filter_map(|it| Some((it, app.source_file(it)?))),
        );
        // A type that only shares some names with the app's own is not one of those.
        let sent = |all: &[rust::Variant]| {
            all.iter().filter(is_sent).map(|it| it.name.clone()).collect::<BTreeSet<_>>()
        };
        let sent_of_each: Vec<_> = types.iter().map(|all| sent(all)).collect();
        let is_used = |own: &BTreeSet<_>| {
            !own.is_empty()
                && !sent_of_each
                    .iter()
                    .any(|other| other.len() > own.len() && other.is_superset(own))
        };

        let used =
            types.iter().zip(&sent_of_each).filter(|(_, sent)| is_used(sent)).flat_map(|it| it.0);
        used.filter(|it| !is_sent(it)).map(|it| format!("{}, at {}", it.name, it.source)).collect()
    }

    fn control(&mut self, screen: &Screen, index: usize) -> Option<&mut Seen> {
        let (node, names) =
            (&screen[index], self.controls.entry(place_in_code(screen, index)).or_default());
        let name = text_hash(if node.name.is_empty() { &node.id } else { &node.name });

        (names.len() < MOST_NAMES || names.contains_key(&name)).then(|| {
            names.entry(name).or_insert_with(|| Seen {
                example: describe(node),
                source: node.source.clone(),
                role: node.role,
                message: None,
                uses: 0,
            })
        })
    }
}

//! Counts what exploring has covered.

use std::collections::{BTreeMap, BTreeSet};

use llm_schema::{Action, Node, Role, Screen, Source, message};
use rustc_hash::FxHashSet;

use crate::coverage::Regions;
use crate::engine::{Class, Record};
use crate::fingerprint::{ControlKey, hash};
use crate::monitor::widget::describe;
use crate::record::target_index;
use crate::report::{Control, Coverage};
use crate::search::Choices;

/// A button whose message is unknown goes by its label, which may be data.
const MOST_CONTROLS: usize = 4096;

#[derive(Default)]
pub(super) struct Reached {
    pub steps: usize,
    pub regions: Regions,
    screens: FxHashSet<u64>,
    /// The controls that were seen, by their keys.
    controls: BTreeMap<ControlKey, Seen>,
    /// The [`label`] of each control that was used.
    used: FxHashSet<u64>,
    /// One of each node that `--avoid` has kept the explorer off.
    avoided: BTreeMap<(String, String), Node>,
}

struct Seen {
    example: String,
    source: Option<Source>,
    role: Role,
    label: u64,
    /// The kind of message that it sends, if that is known.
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
                if is_control(node) {
                    self.control(screen, index);
                }
            }
        }
    }

    /// Counts a step that was taken on the screen `before`.
    pub fn count(&mut self, before: &Screen, Record { action, outcome, class, .. }: &Record) {
        self.steps += 1;

        let is_used = |&index: &usize| {
            let node = &before[index];
            *class != Class::Refused
                && !node.disabled
                && (is_control(node) || node.role == Role::Canvas)
        };
        let action = action
            .as_ref()
            .filter(|action| !matches!(action, Action::RightClick(_) | Action::Drag(..)));
        let index = action.and_then(|action| target_index(action, before)).filter(is_used);
        let Some(index) = index else { return };
        if self.used.len() < MOST_CONTROLS {
            self.used.insert(label(&before[index]));
        }
        if let Some(seen) = self.control(before, index) {
            seen.uses += 1;
            if seen.message.is_none() {
                seen.message = outcome.messages.first().map(|sent| message::kind(sent));
            }
        }
    }

    pub fn has_seen_controls(&self) -> bool {
        !self.controls.is_empty()
    }

    pub fn merge(&mut self, other: Self) {
        self.steps += other.steps;
        self.regions.union_with(&other.regions);
        self.screens.extend(other.screens);
        self.avoided.extend(other.avoided);
        self.used
            .extend(other.used.into_iter().take(MOST_CONTROLS.saturating_sub(self.used.len())));

        for (key, theirs) in other.controls {
            if let Some(ours) = self.controls.get_mut(&key) {
                ours.uses += theirs.uses;
                ours.message = ours.message.take().or(theirs.message);
            } else if self.controls.len() < MOST_CONTROLS {
                self.controls.insert(key, theirs);
            }
        }
    }

    pub fn coverage(&self, avoid: &[String]) -> Coverage {
        let is_unseen = |name: &&String| !self.avoided.values().any(|node| node.answers_to(name));
        let unseen: BTreeSet<String> = avoid.iter().filter(is_unseen).cloned().collect();

        Coverage {
            screens: self.screens.len(),
            unmatched_avoids: unseen.into_iter().collect(),
            controls: self.distinct_controls(),
            ..Coverage::default()
        }
    }

    /// A button sends nothing while it is disabled, and so has another key then.
    fn distinct_controls(&self) -> Vec<Control> {
        let counts = |seen: &&Seen| seen.uses > 0 || !self.used.contains(&seen.label);

        let mut controls: BTreeMap<_, Control> = BTreeMap::new();
        for Seen { example, source, role, message, uses, .. } in
            self.controls.values().filter(counts)
        {
            let key = (source, role, message.as_ref().unwrap_or(example));
            let control = controls.entry(key).or_insert_with(|| Control {
                example: example.clone(),
                source: source.as_ref().map(Source::to_string),
                message: message.clone(),
                uses: 0,
            });
            control.uses += uses;
        }
        controls.into_values().collect()
    }

    fn control(&mut self, screen: &Screen, index: usize) -> Option<&mut Seen> {
        let (node, key) = (&screen[index], ControlKey::of(screen, index));
        // The other controls that one line builds are mostly the rows of a list.
        let goes_by_label = node.role == Role::Button && node.action.is_empty();
        let key = ControlKey { name: if goes_by_label { key.name } else { 0 }, ..key };
        (self.controls.len() < MOST_CONTROLS || self.controls.contains_key(&key)).then(|| {
            self.controls.entry(key).or_insert_with(|| Seen {
                example: describe(node),
                source: node.source.clone(),
                role: node.role,
                label: label(node),
                message: None,
                uses: 0,
            })
        })
    }
}

/// What a control has in common with itself while it is disabled.
fn label(node: &Node) -> u64 {
    hash((&node.source, describe(node)))
}

fn is_control(node: &Node) -> bool {
    node.role.is_control() && node.role != Role::Option
}

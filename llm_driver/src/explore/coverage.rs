//! Counts what exploring has covered.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use llm_schema::{Node, Role, Screen, Source};

use super::choices::Choices;
use crate::engine::Class;
use crate::report::{Control, Coverage};
use crate::rules::describe;

#[derive(Default)]
pub(super) struct Reached {
    pub steps: usize,
    screens: HashSet<u64>,
    controls: BTreeMap<(Option<Source>, Role), Control>,
    /// One of each node that `--avoid` has kept the explorer off.
    avoided: BTreeMap<(String, String), Node>,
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
            for node in screen
                .nodes()
                .iter()
                .filter(|node| node.role.is_control() && node.role != Role::Option)
            {
                self.control(node);
            }
        }
    }

    pub fn count(&mut self, operated: Option<&Node>, class: Class) {
        self.steps += 1;

        let is_tried = class != Class::Refused;
        if let Some(node) = operated
            .filter(|node| is_tried && (node.role.is_control() || node.role == Role::Canvas))
        {
            self.control(node).uses += 1;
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
        self.avoided.extend(other.avoided);

        for (key, theirs) in other.controls {
            let uses = theirs.uses;
            self.controls.entry(key).and_modify(|ours| ours.uses += uses).or_insert(theirs);
        }
    }

    pub fn coverage(self, avoid: &[String]) -> Coverage {
        let is_unseen = |name: &&String| !self.avoided.values().any(|node| node.answers_to(name));
        let unseen: BTreeSet<String> = avoid.iter().filter(is_unseen).cloned().collect();

        Coverage {
            screens: self.screens.len(),
            unmatched_avoids: unseen.into_iter().collect(),
            controls: self.controls.into_values().collect(),
        }
    }

    fn control(&mut self, node: &Node) -> &mut Control {
        self.controls.entry((node.source.clone(), node.role)).or_insert_with(|| Control {
            example: describe(node),
            source: node.source.as_ref().map(Source::to_string),
            uses: 0,
        })
    }
}

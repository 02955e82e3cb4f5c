//! The controls that a model has been shown, and that none of its tests operates.

use llm_schema::{Role, Screen};
use rustc_hash::FxHashSet;

use crate::engine::{Class, Record};
use crate::fingerprint::ControlKey;
use crate::monitor::widget::describe;
use crate::record::target_index;

/// How many controls a prompt names.
const MOST_NAMED: usize = 24;
/// If one line builds more controls than this, they are the rows of a list, and count as one.
const MOST_SIBLINGS: usize = 6;

#[derive(Default)]
pub(super) struct Untested {
    /// In the order in which they were first shown, each with its description.
    shown: Vec<(ControlKey, String)>,
    operated: FxHashSet<ControlKey>,
}

impl Untested {
    pub fn see(&mut self, screen: &Screen) {
        for (index, key) in controls(screen) {
            if self.shown.iter().all(|(known, _)| *known != key) {
                self.shown.push((key, describe(&screen[index])));
            }
        }
    }

    /// Takes in the `history` of a test that is kept.
    pub fn cover(&mut self, history: &[Record]) {
        for [before, step] in history.array_windows() {
            let screen = &before.outcome.screen;
            let action = step.action.as_ref().filter(|_| step.class == Class::Done);
            let target = action.and_then(|action| target_index(action, screen));
            let operated = controls(screen).into_iter().find(|(index, _)| Some(*index) == target);
            self.operated.extend(operated.map(|(_, key)| key));
        }
    }

    pub fn names(&self) -> Vec<&str> {
        let untested = self.shown.iter().filter(|(key, _)| !self.operated.contains(key));
        untested.map(|(_, name)| name.as_str()).take(MOST_NAMED).collect()
    }
}

/// The index and the key of each control that can be used on `screen`.
fn controls(screen: &Screen) -> Vec<(usize, ControlKey)> {
    let is_usable = |index: &usize| {
        let node = &screen[*index];
        node.role.is_control() && node.role != Role::Option && node.is_reachable() && !node.disabled
    };
    let usable = (0..screen.nodes().len()).filter(is_usable);
    let all = Vec::from_iter(usable.map(|index| (index, ControlKey::of(screen, index))));
    let is_row = |key: ControlKey| {
        all.iter().filter(|(_, other)| other.family == key.family).nth(MOST_SIBLINGS).is_some()
    };
    let merged = |key| if is_row(key) { ControlKey { name: 0, ..key } } else { key };
    all.iter().map(|&(index, key)| (index, merged(key))).collect()
}

#[cfg(test)]
mod tests {
    use llm_schema::{Node, Outcome, Status};

    use super::*;

    #[test]
    fn a_control_is_named_until_a_test_operates_it() {
        let buttons = ["Save", "Refresh"].map(|name| Node::new(Role::Button, name));
        let screen = Screen::new(buttons.into());
        let record = |action: Option<&str>| Record {
            action: action.map(|text| text.parse().unwrap()),
            outcome: Outcome::new("", Status::Done, screen.clone()),
            ..Record::default()
        };
        let mut untested = Untested::default();
        untested.see(&screen);
        untested.see(&screen);
        assert_eq!(untested.names(), [r#"button "Save""#, r#"button "Refresh""#]);

        untested.cover(&[record(None), record(Some(r#"click "Save""#))]);
        assert_eq!(untested.names(), [r#"button "Refresh""#]);
    }
}

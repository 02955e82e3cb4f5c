//! When two widgets, or two screens, count as the same.
//!
//! A widget is known by the code that built it, which all the rows of a list share. A screen is
//! known by its widgets, whatever their texts and however many rows there are.

use std::collections::BTreeSet;
use std::hash::{Hash, Hasher};
use std::mem::discriminant;

use llm_schema::{Node, Outcome, Role, Screen, message, stable_hash};
use rustc_hash::FxHashMap;
use serde_json::json;

/// How many bytes of a text are enough to tell it from others.
const TELLING_BYTES: usize = 96;

/// The widgets of a screen that a person could read or use, each kind once.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Fingerprint(Vec<Part>);

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Part {
    widget: u64,
    is_disabled: bool,
}

impl Fingerprint {
    pub fn of(screen: &Screen) -> Self {
        let part = |node: &Node| {
            // One helper function may build every button of an app. Other texts may be data.
            let purpose = (node.role == Role::Button)
                .then(|| sent_kind(node).unwrap_or_else(|| text_hash(&node.name)));
            Part { widget: hash((node.role, &node.source, purpose)), is_disabled: node.disabled }
        };
        let reachable = screen.nodes().iter().filter(|node| node.is_reachable());
        let mut parts: Vec<Part> = reachable.map(part).collect();
        parts.sort_unstable();
        parts.dedup();
        Self(parts)
    }

    /// A number that stands for the screen.
    pub fn key(&self) -> u64 {
        hash(&self.0)
    }

    /// A number for each kind of widget, be it enabled or not.
    pub fn widgets(&self) -> impl Iterator<Item = u64> {
        self.0.iter().map(|part| part.widget)
    }
}

/// A hash of all that `screen` says, and after a hyphen, of its icons and colours. Traces store it,
/// so it must not change from one release to the next.
pub fn digest(screen: &Screen) -> String {
    let (mut words, mut styles) = (String::new(), String::new());

    for node in screen.nodes().iter().filter(|node| !node.role.is_layout()) {
        let Node { role, name, disabled, icon, color, .. } = node;
        let (shown, reading): (Vec<_>, _) =
            (node.shown().collect(), node.range.and(node.value.as_ref()));
        let checked = node.checked.filter(|_| *role != Role::Button);
        let is_selected = checked.is_none() && node.checked == Some(true);

        words += &json!([role, name, shown, reading, checked, disabled, node.is_reachable()])
            .to_string();
        if is_selected || !icon.is_empty() || !color.is_empty() {
            styles += &json!([name, is_selected, icon, color]).to_string();
        }
    }
    let styles = (!styles.is_empty()).then(|| format!("-{:08x}", stable_hash(styles)));
    format!("{:08x}{}", stable_hash(words), styles.unwrap_or_default())
}

/// What two steps have in common if they did the like of each other, whatever their data.
pub fn outcome_kind(Outcome { source, messages, changes, .. }: &Outcome) -> u64 {
    let messages = BTreeSet::from_iter(messages.iter().map(|text| message::kind(text)));
    let effects = changes.iter().filter(|change| change.is_effect());
    hash((source, messages, BTreeSet::from_iter(effects.map(|change| hash(discriminant(change))))))
}

/// A hash that is the same in every run of one build.
pub fn hash(value: impl Hash) -> u64 {
    let mut hasher = rustc_hash::FxHasher::default();
    value.hash(&mut hasher);
    hasher.finish()
}

/// How often each of `keys` occurs.
pub fn tally<Key: Hash + Eq>(keys: impl IntoIterator<Item = Key>) -> FxHashMap<Key, usize> {
    let mut counts = FxHashMap::default();
    keys.into_iter().for_each(|key| *counts.entry(key).or_default() += 1);
    counts
}

/// The code that built a node. Where that is unknown, the node's words stand in for it.
pub fn site(node: &Node) -> u64 {
    match &node.source {
        Some(source) => hash((node.role, source)),
        None => hash((node.role, text_hash(&node.name))),
    }
}

/// What a control has in common with itself on another screen, in another row or in another language.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ControlKey {
    /// The code that built it and what holds it, and the kind of message that it sends.
    pub family: u64,
    /// That message with its data, or else its name. It may tell two uses of a helper function apart,
    /// or only two rows.
    pub name: u64,
}

impl ControlKey {
    pub fn of(screen: &Screen, index: usize) -> Self {
        let (node, parent) = (&screen[index], screen.parent(index).map(|up| &screen[up].source));
        let sent = sent_kind(node);
        Self {
            family: hash((node.role, &node.source, parent, sent)),
            name: text_hash(if sent.is_some() { &node.action } else { &node.name }),
        }
    }
}

/// A hash of the kind of message that a button sends, if that is known.
fn sent_kind(node: &Node) -> Option<u64> {
    Some(message::kind(&node.action)).filter(|kind| !kind.is_empty()).map(hash)
}

/// A hash of the start of a text, without the numbers that change from one visit to the next.
pub fn text_hash(text: &str) -> u64 {
    let kept = text.bytes().filter(|byte| !byte.is_ascii_digit()).take(TELLING_BYTES);
    kept.fold(0, |so_far, byte| hash((so_far, byte)))
}

#[cfg(test)]
mod tests {
    use llm_schema::Source;

    use super::*;

    fn key(role: Role, names: &[&str], change: fn(&mut Node)) -> u64 {
        let row = |name: &&str| {
            let mut node = Node::new(role, *name);
            node.source = Some(Source::new("view.rs", 7));
            change(&mut node);
            node
        };
        Fingerprint::of(&Screen::new(names.iter().map(row).collect())).key()
    }

    #[test]
    fn other_rows_of_data_are_the_same_screen() {
        assert_eq!(key(Role::Text, &["Milk"], |_| {}), key(Role::Text, &["Tea", "Jam"], |_| {}));
    }

    #[test]
    fn a_button_in_another_language_is_the_same_if_it_sends_the_same() {
        let sends_save = |node: &mut Node| node.action = "Save(3)".into();
        assert_eq!(
            key(Role::Button, &["Save"], sends_save),
            key(Role::Button, &["Sichern"], sends_save)
        );
    }

    #[test]
    fn another_button_or_a_disabled_one_is_another_screen() {
        let save = key(Role::Button, &["Save 1"], |_| {});

        assert_eq!(save, key(Role::Button, &["Save 2"], |_| {}));
        assert_ne!(save, key(Role::Button, &["Open"], |_| {}));
        assert_ne!(save, key(Role::Button, &["Save 1"], |node| node.disabled = true));
    }
}

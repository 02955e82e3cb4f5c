//! The ways in which two screens can differ.

use std::borrow::Cow;

use llm_schema::{Node, Role, Screen, stable_text};
use rustc_hash::{FxHashMap, FxHashSet};

use super::widget::{field_state, is_field};
use crate::fingerprint::site;

/// Each control of `before` that `after` also has, as both show it.
fn pairs<'a>(before: &'a Screen, after: &'a Screen) -> impl Iterator<Item = (&'a Node, &'a Node)> {
    let controls = |screen: &'a Screen| {
        screen.nodes().iter().filter(|node| node.role.is_control() && !node.id.is_empty())
    };
    let later: FxHashMap<&str, &Node> = controls(after).map(|node| (&*node.id, node)).collect();
    controls(before).filter_map(move |node| Some((node, *later.get(&*node.id)?)))
}

/// The fields that hold something else in `after`, as they are there.
pub fn changed_fields<'a>(before: &'a Screen, after: &'a Screen) -> impl Iterator<Item = &'a Node> {
    let differs =
        |(old, new): &(&Node, &Node)| is_field(old) && field_state(old) != field_state(new);
    pairs(before, after).filter(differs).map(|(_, new)| new)
}

/// The controls that were turned on or off, as they are in `after`.
pub fn switched<'a>(before: &'a Screen, after: &'a Screen) -> impl Iterator<Item = &'a Node> {
    pairs(before, after).filter(|(old, new)| old.disabled != new.disabled).map(|(_, new)| new)
}

/// The texts of `screen`, without the times and dates in them.
pub fn texts(screen: &Screen) -> Vec<Cow<'_, str>> {
    screen.nodes().iter().flat_map(Node::output).map(stable_text).collect()
}

/// The texts and controls of `screen`, by the code that built them.
pub fn rows(screen: &Screen) -> FxHashMap<u64, Vec<&Node>> {
    let mut rows: FxHashMap<u64, Vec<&Node>> = FxHashMap::default();
    for node in screen.nodes().iter().filter(|node| is_content(node)) {
        rows.entry(site(node)).or_default().push(node);
    }
    rows
}

/// Each widget of `before` that has gone with nothing in its place, and how many like it there were.
pub fn lost<'a>(before: &'a Screen, after: &Screen) -> Vec<(&'a Node, usize)> {
    let (old, new) = (rows(before), rows(after));
    fn key(node: &Node) -> (u64, &str, &str) {
        (site(node), &node.name, &node.id)
    }
    let kept: FxHashSet<_> = new.values().flatten().map(|node| key(node)).collect();
    let gone = before.nodes().iter().filter(|node| is_content(node)).filter_map(|node| {
        let (had, has) = (old[&site(node)].len(), new.get(&site(node)).map_or(0, Vec::len));
        (has < had && !kept.contains(&key(node))).then_some((node, had))
    });
    gone.collect()
}

/// Text with no source is left out, as nothing tells which text has taken its place.
fn is_content(node: &Node) -> bool {
    node.source.is_some()
        && node.role != Role::Option
        && (node.role.is_control() || node.role == Role::Text && !node.name.is_empty())
}

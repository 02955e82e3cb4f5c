//! How one screen differs from the one before.

mod looks;

use std::fmt;

use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::screen::filled;
use crate::{Naming, Node, Role, Screen, Visibility};

const MOST_CHANGES: usize = 40;
/// How many changes of style or place are listed. A new theme or size has one for each widget.
const MOST_LOOKS: usize = 4;
/// How many widgets must go, and come, for that to be told as the switch of a pane.
const SMALLEST_PANE: usize = 6;

/// One difference between two screens. Each string is a widget's line of the outline.
#[derive(Debug, Clone, PartialEq, Eq)]
#[cfg_attr(
    feature = "json",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "kebab-case")
)]
#[non_exhaustive]
pub enum Change {
    /// A widget appeared, or all those of a pane did, one to a line.
    Added(String),
    /// A widget went away, or all those of a pane did.
    Removed(String),
    /// A widget says something else than it did.
    Edited {
        /// What it said.
        before: String,
        /// What it says.
        after: String,
        /// What differs.
        kind: EditKind,
    },
    /// The same widgets stand in another order.
    Reordered,
    /// There are this many more changes than were listed.
    More(usize),
}

/// What differs in a [`Change::Edited`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(
    feature = "json",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "kebab-case")
)]
#[non_exhaustive]
pub enum EditKind {
    /// Its text, value or state.
    Content,
    /// Only whether it has the keyboard focus.
    Focus,
    /// Only how far it has scrolled.
    Scroll,
    /// Only its colours or its weight.
    Style,
    /// Only its place or its size.
    Place,
}

impl Change {
    /// Whether it is more than a change of focus, scrolling or looks, which any click may cause.
    pub fn is_effect(&self) -> bool {
        !matches!(self, Self::Edited { kind, .. } if *kind != EditKind::Content)
    }
}

impl Screen {
    /// Whether all its widgets say what those of `other` do, which is quicker to tell than what the
    /// [changes](Self::changes_since) are.
    #[doc(hidden)]
    pub fn reads_as(&self, other: &Self) -> bool {
        let [ours, theirs] = unshared_widgets(self, other);
        ours.map(content).eq(theirs.map(content))
    }

    /// What a person who saw both screens would find different.
    ///
    /// Any new text shifts its neighbours, so places count only where nothing else has changed.
    pub fn changes_since(&self, before: &Self) -> Vec<Change> {
        let mut changes = self.changes_of_content(before);
        let same = || looks::in_place(before, self).filter(|(a, b)| content(a) == content(b));
        let (windows, widgets) = (same().filter(|(_, node)| node.role == Role::Window), || {
            same().filter(|(_, node)| node.role != Role::Window)
        });

        changes.extend(first_edits(EditKind::Style, looks::restyled(widgets())));
        if changes.is_empty() {
            changes.extend(first_edits(EditKind::Place, looks::moved(same())));
        }
        if changes.is_empty() {
            changes.extend(first_edits(EditKind::Style, looks::restyled(windows)));
        }
        changes
    }

    fn changes_of_content(&self, before: &Self) -> Vec<Change> {
        let [old, new] = unshared_widgets(before, self).map(Vec::from_iter);

        let is_same = |(a, b): &(&&Node, &&Node)| content(a) == content(b);
        let start = old.iter().zip(&new).take_while(is_same).count();
        let (old, new) = (&old[start..], &new[start..]);
        let end = old.iter().rev().zip(new.iter().rev()).take_while(is_same).count();
        let (old, new) = (&old[..old.len() - end], &new[..new.len() - end]);

        let (kept_or_new, gone) = pair(old, new, content);
        let fresh: Vec<&Node> = (kept_or_new.iter())
            .filter_map(|&(before, after)| before.is_none().then_some(after))
            .collect();
        if fresh.is_empty() && gone.is_empty() && !old.is_empty() {
            let pairs = kept_or_new.iter().filter_map(|&(before, after)| Some((before?, after)));
            let moves = first_edits(EditKind::Place, looks::moved(pairs));
            return [Change::Reordered].into_iter().chain(moves).collect();
        }

        // One helper function builds many texts. On another page, or where it now builds more or
        // fewer, only those with the same words have to do with the old ones.
        let has_new_control = |among: &[&Node], others: &[&Node]| {
            among
                .iter()
                .any(|it| !it.id.is_empty() && others.iter().all(|other| other.source != it.source))
        };
        let is_new_page = has_new_control(&fresh, &gone) && has_new_control(&gone, &fresh);
        let mut growth: FxHashMap<_, isize> = FxHashMap::default();
        for (nodes, step) in [(&gone, -1), (&fresh, 1)] {
            nodes.iter().for_each(|node| *growth.entry(&node.source).or_default() += step);
        }

        let (edited_or_added, removed) = pair(&gone, &fresh, |node| {
            let needs_words = node.id.is_empty() && (is_new_page || growth[&node.source] != 0);
            let words = node.name.chars().filter(|c| needs_words && c.is_alphabetic());
            // A cell is the same cell, whichever widget fills it.
            let kind = (node.naming != Naming::Position).then_some((node.role, &node.source));
            (kind, &node.id, String::from_iter(words))
        });
        let mut pairs: Vec<_> =
            (edited_or_added.into_iter().map(|(before, after)| (before, Some(after))))
                .chain(removed.into_iter().map(|node| (Some(node), None)))
                .collect();

        // When a dialog opens, its own widgets are the news, not each one that it now covers.
        pairs.retain(|pair| !matches!(pair, (Some(a), Some(b)) if content(a).0 == content(b).0));
        if pairs.is_empty() {
            pairs.extend(
                gone.iter().zip(&fresh).map(|(&before, &after)| (Some(before), Some(after))),
            );
        }

        let widgets = || self.nodes().iter().filter(|node| !node.role.is_layout()).count();
        let is_pane = is_new_page && 2 * fresh.len() < widgets();
        let pane = if is_pane { take_pane(&mut pairs) } else { Vec::new() };

        let more = pairs.len().checked_sub(MOST_CHANGES).filter(|&more| more > 0);
        let listed = pairs.into_iter().take(MOST_CHANGES).filter_map(|pair| match pair {
            (Some(before), Some(after)) => Some(edit(before, after)),
            (Some(before), None) => Some(Change::Removed(before.to_string())),
            (None, after) => after.map(|after| Change::Added(after.to_string())),
        });

        listed.chain(more.map(Change::More)).chain(pane).collect()
    }
}

/// Takes the widgets that went and came from `pairs`, if they are many, and makes a change of each set.
fn take_pane(pairs: &mut Vec<(Option<&Node>, Option<&Node>)>) -> Vec<Change> {
    let went: Vec<&Node> =
        pairs.iter().filter_map(|pair| pair.0.filter(|_| pair.1.is_none())).collect();
    let came: Vec<&Node> =
        pairs.iter().filter_map(|pair| pair.1.filter(|_| pair.0.is_none())).collect();
    let [first, .., last] = went[..] else { return Vec::new() };
    if came.is_empty() || went.len().max(came.len()) < SMALLEST_PANE {
        return Vec::new();
    }
    pairs.retain(|(before, after)| before.is_some() && after.is_some());

    let lines: Vec<String> = came.iter().take(MOST_CHANGES).map(|node| node.to_string()).collect();
    let more = (came.len() > lines.len()).then(|| Change::More(came.len() - lines.len()));
    let went = Change::Removed(format!("{} widgets, from {first} to {last}", went.len()));
    [went, Change::Added(lines.join("\n"))].into_iter().chain(more).collect()
}

/// The first few of these edits. The last one counts those that are left out.
fn first_edits(kind: EditKind, mut edits: impl Iterator<Item = looks::Lines>) -> Vec<Change> {
    let mut listed: Vec<_> = edits.by_ref().take(MOST_LOOKS).collect();
    if let (Some([_, last]), more @ 1..) = (listed.last_mut(), edits.count()) {
        *last += &format!(", and so for {more} more");
    }
    listed.into_iter().map(|[before, after]| Change::Edited { before, after, kind }).collect()
}

/// The widgets of each screen, without the nodes that both share at their start and at their end.
fn unshared_widgets<'a>(a: &'a Screen, b: &'a Screen) -> [impl Iterator<Item = &'a Node>; 2] {
    let (length, other) = (a.nodes().len(), b.nodes().len());
    let start = a.unshared(b).next().unwrap_or(length);
    let end = a.unshared(b).next_back().map_or(length, |last| last + 1);
    let shared_end = if length == other { length - end } else { 0 };

    [a, b].map(|screen| {
        let nodes = &screen.nodes()[start..screen.nodes().len() - shared_end];
        nodes.iter().filter(|node| !node.role.is_layout())
    })
}

fn edit(before: &Node, after: &Node) -> Change {
    // A long list of options that has not changed would bury what has.
    let line = |node: &Node| match before.options == after.options && !node.options.is_empty() {
        true => Node { options: Vec::new(), ..node.clone() }.to_string(),
        false => node.to_string(),
    };
    let refocused = Node { focused: before.focused, ..after.clone() };
    let kind = if after.role == Role::Scrollable {
        EditKind::Scroll
    } else if content(before) == content(&refocused) {
        EditKind::Focus
    } else {
        EditKind::Content
    };
    Change::Edited { before: line(before), after: line(after), kind }
}

/// What a node says, and whether it is covered.
fn content(node: &Node) -> (impl Eq + std::hash::Hash, bool) {
    let focused = node.focused && node.role != Role::Window;
    let hidden = node.visibility == Visibility::Hidden;
    let is_on = node.checked == Some(true);
    let state = (is_on, node.disabled, focused, node.expanded, node.secure, hidden, node.struck);
    let texts = [&node.name, &node.id, &node.tip, &node.icon].map(filled);

    ((node.role, texts, node.value.as_ref().map(filled), &node.options, state), node.covered)
}

type Paired<'a> = Vec<(Option<&'a Node>, &'a Node)>;

/// Gives each new node the first unused old node with its key, and returns the old ones left over.
fn pair<'a, K: Eq + std::hash::Hash>(
    old: &[&'a Node],
    new: &[&'a Node],
    key: impl Fn(&'a Node) -> K,
) -> (Paired<'a>, Vec<&'a Node>) {
    // For each key its first unused node, and for each node the next one with its key.
    let mut first = FxHashMap::with_capacity_and_hasher(old.len(), FxBuildHasher);
    let mut next = vec![None; old.len()];
    for (place, node) in old.iter().enumerate().rev() {
        next[place] = first.insert(key(node), Some(place)).flatten();
    }

    let mut unused: Vec<Option<&Node>> = old.iter().copied().map(Some).collect();
    let mut partner = |node| {
        let first = first.get_mut(&key(node))?;
        let place = (*first)?;
        *first = next[place];
        unused[place].take()
    };
    let paired = new.iter().map(|&node| (partner(node), node)).collect();

    (paired, unused.into_iter().flatten().collect())
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Added(lines) => write!(f, "+ {}", lines.replace('\n', "\n  + ")),
            Self::Removed(line) => write!(f, "- {line}"),
            Self::Edited { before, after, .. } => write!(f, "~ {before} → {after}"),
            Self::Reordered => f.write_str("~ the same widgets, in another order"),
            Self::More(count) => write!(f, "… and {count} more changes"),
        }
    }
}

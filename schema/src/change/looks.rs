//! Finds the widgets that say what they did, and yet look different or lie elsewhere.

use crate::{Node, Role, Screen, Visibility};

/// A widget's line before and after, each with what differs.
pub(super) type Lines = [String; 2];

/// The widgets among `pairs` that are drawn in another style.
pub(super) fn restyled<'a>(
    pairs: impl Iterator<Item = (&'a Node, &'a Node)>,
) -> impl Iterator<Item = Lines> {
    pairs.filter_map(|(before, after)| {
        let (old, new) = before.style.zip(after.style).filter(|(old, new)| old != new)?;
        Some([format!("{before} ({})", old.beside(new)), format!("{after} ({})", new.beside(old))])
    })
}

/// The widgets among `pairs` that are in view, and have another place or size.
pub(super) fn moved<'a>(
    pairs: impl Iterator<Item = (&'a Node, &'a Node)>,
) -> impl Iterator<Item = Lines> {
    let corner = |node: &Node| format!("at {:.0},{:.0}", node.bounds.x, node.bounds.y);
    let size = |node: &Node| format!("{:.0}×{:.0}", node.bounds.width, node.bounds.height);

    pairs.filter_map(move |(before, after)| {
        let is_seen = [before, after].iter().any(|node| node.visibility == Visibility::Visible);
        if before.bounds == after.bounds || !is_seen {
            return None;
        }
        let measures: [fn(&Node) -> String; 2] = [corner, size];
        let measure = measures.into_iter().find(|measure| measure(before) != measure(after))?;
        Some([before, after].map(|node| format!("{node} ({})", measure(node))))
    })
}

/// Each widget that may have changed, after the one that had its place in the tree. There are none
/// unless both trees have as many nodes.
pub(super) fn in_place<'a>(
    before: &'a Screen,
    after: &'a Screen,
) -> impl Iterator<Item = (&'a Node, &'a Node)> {
    let is_same_size = before.nodes().len() == after.nodes().len();
    let indices = after.unshared(before).take_while(move |_| is_same_size);
    indices
        .map(|index| (&before[index], &after[index]))
        .filter(|(_, node)| !matches!(node.role, Role::Row | Role::Group))
}

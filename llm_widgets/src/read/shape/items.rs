//! Finds the items of lists, from what each wrapper knows of the item that it was built for.

use llm_schema::Role;

use super::rows::is_beside;
use crate::tree::{WidgetData, WidgetNode};

/// Counts a native container as part of the item that all its children belong to, or else marks
/// those of its children that are whole items.
pub(super) fn mark(parent: &mut WidgetData) {
    if parent.key.is_none() && parent.node.role == Role::Group {
        // A plain string becomes a native text, which knows of no item. In a row it is a label.
        let is_row = matches!(&parent.children[..], [a, b, ..] if is_beside(a.slot, b.slot));
        let is_label =
            |child: &&WidgetNode| is_row && child.key.is_none() && child.children.is_empty();
        let mut items = parent.children.iter().filter(|c| !is_label(c)).map(|child| child.item);

        parent.item = items.next().flatten().filter(|first| items.all(|item| item == Some(*first)));
    }

    // An item without a title has nothing to add to the ids of its controls.
    let is_title =
        |widget: &WidgetNode| widget.node.role == Role::Text || widget.node.role.is_toggle();
    for child in &mut parent.children {
        child.place.is_item |= child.item.is_some()
            && child.item != parent.item
            && child.children.iter().any(|inner| inner.find(&is_title).is_some());
    }
}

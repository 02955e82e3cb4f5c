//! The part of a screen that `in` confines a check to.

use super::Evaluation;
use super::words::shows;
use crate::{Node, Refusal, Role, Screen, Target};

/// The nodes within `scope`. For a text or a control, those of its row, if it stands in one.
pub(super) fn of<'a>(screen: &'a Screen, scope: &Target) -> Result<&'a [Node], Evaluation> {
    let mut anchors = scope.matches(screen);
    // An empty list has no size, and can still be asked what it holds.
    anchors.retain(|&index| {
        let node = &screen[index];
        node.is_reachable()
            || !node.covered && is_container(node) && screen.subtree(index).len() == 1
    });
    if let (Target::Name(words), []) = (scope, &anchors[..]) {
        anchors.extend((0..screen.nodes().len()).filter(|&index| shows(&screen[index], words)));
    }

    let mut regions: Vec<usize> = anchors.iter().map(|&anchor| around(screen, anchor)).collect();
    regions.dedup();
    match regions[..] {
        [only] => Ok(&screen.nodes()[screen.subtree(only)]),
        [] => Err(Evaluation::Fails(format!("nothing on the screen is {scope}"))),
        _ => Err(Evaluation::Unknown(
            Refusal::new(format!("{scope} is in {} places, so use an id or `nth`", regions.len()))
                .with_choices(anchors.iter().map(|&index| &screen[index])),
        )),
    }
}

fn is_container(node: &Node) -> bool {
    !node.role.is_control() && !matches!(node.role, Role::Text | Role::Image | Role::Progress)
}

/// A title often stands in a column with its subtitle, and a button in a stack with its badge, so
/// the row may be two levels up. A group with other controls is a part of the page, and no cell.
fn around(screen: &Screen, anchor: usize) -> usize {
    let node = &screen[anchor];
    if is_container(node) || screen.subtree(anchor).len() > 1 && node.role != Role::Button {
        return anchor;
    }
    let is_cell = |group: usize| {
        screen
            .children(group)
            .all(|it| it == anchor || matches!(screen[it].role, Role::Text | Role::Image))
    };
    let mut ancestors = screen.ancestors(anchor);
    let row = match ancestors.next() {
        Some(up) if screen[up].role == Role::Group && is_cell(up) => ancestors.next(),
        parent => parent,
    };
    row.filter(|&row| screen[row].role == Role::Row).unwrap_or(anchor)
}

//! The part of a screen that `in` confines a check to.

use super::shows;
use crate::{Node, Refusal, Role, Screen, Status, Target};

/// The nodes within `scope`, or, if that holds none, those of its row.
pub(super) fn of<'a>(screen: &'a Screen, scope: &Target) -> Result<&'a [Node], Status> {
    let mut anchors = scope.matches(screen);
    anchors.retain(|&index| screen[index].is_reachable());
    if let (Target::Name(words), []) = (scope, &anchors[..]) {
        anchors.extend((0..screen.nodes().len()).filter(|&index| shows(&screen[index], words)));
    }

    let mut regions: Vec<usize> = anchors.iter().map(|&anchor| around(screen, anchor)).collect();
    regions.dedup();
    match regions[..] {
        [only] => Ok(&screen.nodes()[screen.subtree(only)]),
        [] => Err(Status::Failed(format!("nothing on the screen is {scope}"))),
        _ => Err(Status::Refused(
            Refusal::new(format!("{scope} is in {} places, so use an id or `nth`", regions.len()))
                .with_choices(anchors.iter().map(|&index| &screen[index])),
        )),
    }
}

/// A row's title often stands in a column with its subtitle, so the row may be two levels up.
fn around(screen: &Screen, anchor: usize) -> usize {
    if screen.subtree(anchor).len() > 1 && screen[anchor].role != Role::Button {
        return anchor;
    }
    let mut layout = screen.ancestors(anchor).take(2).take_while(|&up| screen[up].role.is_layout());
    let row = layout.find(|&up| screen[up].role == Role::Row);

    row.or(screen.parent(anchor)).unwrap_or(anchor)
}

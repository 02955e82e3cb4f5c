//! Finds what lies under a dialog, a menu or a bar.

use iced_core::Rectangle;
use llm_schema::{Role, Screen, Visibility};

use super::Place;

/// A node that keeps clicks from what lies under it.
struct Blocker {
    index: usize,
    bounds: Rectangle,
    /// Whether it must be closed, where a bar lets content scroll by.
    is_modal: bool,
}

/// Marks each node that a later one of its window hides whole, and all that is within it. A text
/// that is only painted over is hidden instead, as there is nothing to close.
pub(super) fn mark(screen: &mut Screen, places: &[Place]) {
    if places.iter().any(|place| place.blocks) {
        let windows: Vec<_> = (0..places.len()).filter(|&it| screen[it].depth == 0).collect();
        for window in windows {
            mark_under(screen, places, window, &mut Vec::new());
        }
    }

    for (index, _) in places.iter().enumerate().filter(|(_, place)| place.is_painted_over) {
        if !screen[index].covered {
            screen.nodes_mut()[index].visibility = Visibility::Hidden;
        }
    }
}

/// Walks from the top layer down, gathering in `above` what blocks the layers below.
fn mark_under(screen: &mut Screen, places: &[Place], index: usize, above: &mut Vec<Blocker>) {
    let Place { visible, blocks, .. } = places[index];
    let is_under = |own: Rectangle| {
        above.iter().any(|blocker| {
            own.is_within(&blocker.bounds.expand(0.5))
                && !blocker.can_be_scrolled_from(screen, places, index)
        })
    };
    let is_within_covered = screen.parent(index).is_some_and(|parent| screen[parent].covered);

    screen.nodes_mut()[index].covered = is_within_covered || visible.is_some_and(is_under);
    for child in screen.children(index).collect::<Vec<_>>().into_iter().rev() {
        mark_under(screen, places, child, above);
    }

    if let Some(bounds) = visible.filter(|_| blocks) {
        let mut around = std::iter::once(index).chain(screen.ancestors(index));
        let is_modal = around.any(|up| matches!(screen[up].role, Role::Dialog | Role::Menu));
        above.push(Blocker { index, bounds, is_modal });
    }
}

impl Blocker {
    /// Whether scrolling would bring the middle of the node at `index` out from under it.
    fn can_be_scrolled_from(&self, screen: &Screen, places: &[Place], index: usize) -> bool {
        let region = screen.ancestors(index).find(|&up| places[up].scroll.is_some());
        let floats =
            |region: &usize| !self.is_modal && !screen.subtree(*region).contains(&self.index);
        let place = region.filter(floats).map(|region| &places[region]);
        let Some((scroll, view)) = place.and_then(|place| place.scroll.zip(place.visible)) else {
            return false;
        };

        let middle = screen[index].bounds.y + screen[index].bounds.height / 2.0;
        let (top, bottom) = (self.bounds.y, self.bounds.y + self.bounds.height);
        top > view.y && middle - top < scroll.limit.y - scroll.offset.y
            || bottom < view.y + view.height && bottom - middle < scroll.offset.y
    }
}

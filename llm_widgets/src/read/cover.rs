//! Finds what lies under a dialog.

use iced_core::Rectangle;

use super::Sight;

/// Marks each sight of `window` that a later one hides whole, and all that is within it.
pub(super) fn mark(window: &mut Sight) {
    mark_under(window, false, &mut Vec::new());
}

/// Walks from the top layer down, gathering in `above` what blocks the layers below.
fn mark_under(sight: &mut Sight, is_within_covered: bool, above: &mut Vec<Rectangle>) {
    let is_under = |own: Rectangle| above.iter().any(|blocker| own.is_within(&blocker.expand(0.5)));
    let is_covered = is_within_covered || sight.place.visible.is_some_and(is_under);

    sight.node.covered = is_covered;
    for child in sight.children.iter_mut().rev() {
        mark_under(child, is_covered, above);
    }
    above.extend(sight.place.visible.filter(|_| sight.place.blocks));
}

//! Finds what lies under a dialog.

use iced_core::Rectangle;
use llm_schema::Screen;

use super::Place;

/// Marks each node that a later one of its window hides whole, and all that is within it.
pub(super) fn mark(screen: &mut Screen, places: &[Place]) {
    if places.iter().any(|place| place.blocks) {
        let windows: Vec<_> = (0..places.len()).filter(|&it| screen[it].depth == 0).collect();
        for window in windows {
            mark_under(screen, places, window, &mut Vec::new());
        }
    }
}

/// Walks from the top layer down, gathering in `above` what blocks the layers below.
fn mark_under(screen: &mut Screen, places: &[Place], index: usize, above: &mut Vec<Rectangle>) {
    let Place { visible, blocks, .. } = places[index];
    let is_under = |own: Rectangle| above.iter().any(|blocker| own.is_within(&blocker.expand(0.5)));
    let is_within_covered = screen.parent(index).is_some_and(|parent| screen[parent].covered);

    screen.nodes_mut()[index].covered = is_within_covered || visible.is_some_and(is_under);
    for child in screen.children(index).collect::<Vec<_>>().into_iter().rev() {
        mark_under(screen, places, child, above);
    }
    above.extend(visible.filter(|_| blocks));
}

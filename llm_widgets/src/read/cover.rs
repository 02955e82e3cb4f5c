//! Finds what lies under a dialog, a menu or a bar.

use std::ops::Range;

use iced_core::Rectangle;
use llm_schema::{Role, Screen, Visibility};

use super::Place;

/// A node that keeps clicks from what lies under it.
struct Blocker {
    index: usize,
    bounds: Rectangle,
    /// The first node of its window.
    window: usize,
    /// Whether it must be closed, where a bar lets content scroll by.
    is_modal: bool,
}

/// Marks each node that a later one of its window hides whole, and all that is within it. A text
/// that is only painted over is hidden instead, as there is nothing to close.
///
/// The screen is given as `spans` of one node each, or of rows which are all out of view.
pub(super) fn mark(screen: &mut Screen, places: &[Place], spans: &[Range<usize>]) {
    let blockers: Vec<Blocker> =
        spans.iter().filter_map(|span| Blocker::at(screen, places, span.start)).collect();

    for span in spans {
        let (index, place) = (span.start, &places[span.start]);
        let is_under = |own: Rectangle| {
            let later = blockers.partition_point(|it| it.index < screen.subtree(index).end);
            blockers[later..].iter().take_while(|it| it.window <= index).any(|blocker| {
                own.is_within(&blocker.bounds.expand(0.5))
                    && !blocker.can_be_scrolled_from(screen, places, index)
            })
        };
        let is_covered = screen.parent(index).is_some_and(|parent| screen[parent].covered)
            || place.visible.is_some_and(is_under);

        if screen[index].covered != is_covered {
            span.clone().for_each(|index| screen.node_mut(index).covered = is_covered);
        }
        if place.is_painted_over && !is_covered {
            screen.node_mut(index).visibility = Visibility::Hidden;
        }
    }
}

impl Blocker {
    fn at(screen: &Screen, places: &[Place], index: usize) -> Option<Self> {
        let bounds = places[index].visible.filter(|_| places[index].blocks)?;
        let around = || std::iter::once(index).chain(screen.ancestors(index));
        let is_modal = around().any(|up| matches!(screen[up].role, Role::Dialog | Role::Menu));
        Some(Self { index, bounds, window: around().last()?, is_modal })
    }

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

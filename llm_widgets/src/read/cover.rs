//! Finds what lies under a dialog, a menu or a bar.

use std::mem;
use std::ops::Range;

use iced_core::{Rectangle, Size};
use llm_schema::{Role, Screen, Visibility};

use crate::tree::{Place, Scroll, rectangle};

/// A node that keeps clicks from what lies under it.
struct Blocker {
    index: usize,
    bounds: Rectangle,
    /// The first node of its window.
    window: usize,
    /// Whether it must be closed, where a bar lets content scroll by.
    is_modal: bool,
}

/// Marks what is covered on one screen after another.
#[derive(Debug, Default)]
pub(super) struct Cover {
    /// Whether rows that are kept from the last screen may be marked.
    had_blockers: bool,
}

impl Cover {
    /// Marks each node that a later one of its window hides whole, wherever it is scrolled to, and
    /// all that is within it. A text that is only painted over is hidden instead, as there is
    /// nothing to close.
    ///
    /// The screen is given as `spans` of one node each, or of rows which are all out of view.
    pub fn mark(&mut self, screen: &mut Screen, places: &[Place], spans: &[Range<usize>]) {
        let blockers: Vec<Blocker> =
            spans.iter().filter_map(|span| Blocker::at(screen, places, span.start)).collect();
        let had_blockers = mem::replace(&mut self.had_blockers, !blockers.is_empty());

        for index in 0..if had_blockers || self.had_blockers { places.len() } else { 0 } {
            let later =
                blockers.partition_point(|blocker| blocker.index < screen.subtree(index).end);
            let mut above = blockers[later..].iter().take_while(|blocker| blocker.window <= index);
            let is_covered = screen.parent(index).is_some_and(|parent| screen[parent].covered)
                || above.any(|blocker| blocker.hides(screen, places, index));

            if screen[index].covered != is_covered {
                screen.node_mut(index).covered = is_covered;
            }
        }
        for index in spans.iter().map(|span| span.start) {
            if places[index].is_painted_over
                && screen[index].role == Role::Text
                && !screen[index].covered
            {
                screen.node_mut(index).visibility = Visibility::Hidden;
            }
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

    fn hides(&self, screen: &Screen, places: &[Place], index: usize) -> bool {
        let is_under = |area: Rectangle| area.is_within(&self.bounds.expand(0.5));
        match places[index].visible {
            Some(own) => is_under(own) && !self.can_be_scrolled_from(screen, places, index),
            None => self.lane(screen, places, index).is_some_and(is_under),
        }
    }

    /// All the area in which scrolling could show the node at `index`, while the blocker stays put.
    fn lane(&self, screen: &Screen, places: &[Place], index: usize) -> Option<Rectangle> {
        let node =
            Some(&screen[index]).filter(|node| node.visibility == Visibility::ScrolledAway)?;
        let mut regions = (screen.ancestors(index))
            .take_while(|&up| !screen.subtree(up).contains(&self.index))
            .filter_map(|up| Some((rectangle(screen[up].bounds), places[up].scroll?)));

        regions.try_fold(rectangle(node.bounds), |area, (view, Scroll { offset, limit })| {
            let size = area.size().expand(Size::new(limit.x, limit.y));
            Rectangle::new(area.position() + offset - limit, size).intersection(&view)
        })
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

//! Lays trees of widgets out as a screen, around the rows that are kept from the last one.

use std::mem;
use std::ops::Range;

use llm_schema::{Patch, Screen};

use super::{Place, RowCache, WidgetData, WidgetNode, message};
use crate::tree::Row;

/// A screen with no derived names or ids in its new nodes.
pub(super) struct Flat {
    pub screen: Screen,
    /// Each node that was read and each run of kept rows, in order.
    pub spans: Vec<Range<usize>>,
}

struct Flattener<'a> {
    before: &'a Screen,
    patch: Patch<'a>,
    cache: &'a mut RowCache,
    /// The new places up to `placed`, and after them the old ones from `replaced` on.
    places: &'a mut Vec<Place>,
    placed: usize,
    replaced: usize,
    /// The places of the nodes since the last kept row.
    pending: Vec<Place>,
    spans: Vec<Range<usize>>,
}

/// Makes a screen of `roots` with a `patch` of the one `before`, and brings `places` up to date.
pub(super) fn flatten<'a>(
    roots: impl IntoIterator<Item = WidgetNode>,
    before: &'a Screen,
    patch: Patch<'a>,
    places: &'a mut Vec<Place>,
    cache: &'a mut RowCache,
) -> Flat {
    let mut flattener = Flattener {
        before,
        patch,
        cache,
        places,
        placed: 0,
        replaced: 0,
        pending: Vec::new(),
        spans: Vec::new(),
    };
    for root in roots {
        flattener.add(root, 0);
    }
    flattener.replace_places(before.nodes().len());

    let Flattener { patch, cache, spans, .. } = flattener;
    cache.end_reading();
    Flat { screen: patch.finish(), spans }
}

impl Flattener<'_> {
    fn add(&mut self, mut widget: WidgetNode, depth: u16) {
        let start = self.patch.position();
        match widget.row.take() {
            Some(Row::Kept(rows)) => {
                self.keep(rows, depth);
                return;
            }
            Some(Row::Read(index)) => self.cache.store(index, &mut widget, start),
            None => {}
        }

        let WidgetData { node, place, message, children, key, is_overlay, .. } = &mut *widget;
        node.depth = depth;
        place.is_wrapped = key.is_some();
        place.is_popup = *is_overlay && place.blocks;
        place.id.clone_from(&node.id);
        if let Some(message) = message.take() {
            place.purpose = message::purpose(&message);
            if node.action.is_empty() {
                node.action = message::shorten(message.clone());
            }
            place.message = message;
        }

        self.patch.push(node);
        self.pending.push(mem::take(place));
        self.spans.push(start..start + 1);
        for child in children.drain(..) {
            self.add(child, depth.saturating_add(1));
        }
    }

    fn keep(&mut self, rows: Range<usize>, depth: u16) {
        let old = self.cache.nodes(rows.clone()).expect("a kept row has nodes");
        let (start, old_depth) = (self.patch.position(), self.before[old.start].depth);

        if (start, depth) == (old.start, old_depth) {
            self.patch.keep_until(old.end);
        } else {
            for node in &self.before.nodes()[old.clone()] {
                let mut moved = node.clone();
                moved.depth = node.depth - old_depth + depth;
                self.patch.push(&mut moved);
            }
            self.cache.shift(rows, start);
        }

        self.replace_places(old.start);
        self.placed += old.len();
        self.replaced = old.end;
        self.spans.push(start..self.patch.position());
    }

    /// Puts the pending places where the old ones are that come before the old index `end`.
    fn replace_places(&mut self, end: usize) {
        let old = self.placed..self.placed + end - self.replaced;
        self.placed += self.pending.len();
        self.places.splice(old, self.pending.drain(..));
    }
}

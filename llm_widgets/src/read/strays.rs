//! Makes up for foreign widgets that get [`Widget::operate`](iced_core::Widget::operate) wrong.
//!
//! Few apps run operations, so many widgets pass them on to nothing, or with another child's
//! layout, which may panic. But every widget must pass on events and draw its content. So a wrapper
//! that is drawn where it was not read, a *stray*, is read as an event goes by, and put in its place.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};

use iced_core::{Layout, Rectangle};
use llm_schema::Role;
use rustc_hash::FxHashSet;

use super::{WidgetNode, insert, shape};
use crate::tree::Key;

thread_local! {
    static READINGS: Cell<u32> = const { Cell::new(0) };
    static IS_TOLERANT: Cell<bool> = const { Cell::new(false) };
}

/// A hash of which reading found a wrapper, and where.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Stamp(u32);

impl Stamp {
    /// Makes all earlier stamps void.
    pub(super) fn start_reading() {
        READINGS.set(READINGS.get().wrapping_add(1));
    }

    #[inline]
    pub fn of(layout: Layout<'_>) -> Self {
        let Rectangle { x, y, width, height } = layout.bounds();
        let mut hash = READINGS.get();
        for number in [x, y, width, height] {
            hash = (hash.rotate_left(5) ^ number.to_bits()).wrapping_mul(0x9e37_79b9);
        }
        Self(hash | 1)
    }
}

/// Whether a panic on this thread is now the reader's doing, and so no fault of the app.
pub(crate) fn tolerates_panics() -> bool {
    IS_TOLERANT.get()
}

/// Runs a part of a reading, and gives up that part alone if it panics. Tells whether it got through.
pub(super) fn attempt(read: impl FnOnce()) -> bool {
    let was_tolerant = IS_TOLERANT.replace(true);
    let result = panic::catch_unwind(AssertUnwindSafe(read));
    IS_TOLERANT.set(was_tolerant);
    result.is_ok()
}

/// Removes from `parent` the wrappers that are among those of `elsewhere` too. Tells whether
/// `elsewhere` has any wrappers.
pub(super) fn remove_copies<'a>(
    parent: &mut WidgetNode,
    elsewhere: impl Iterator<Item = &'a mut WidgetNode>,
) -> bool {
    fn remove(parent: &mut WidgetNode, keys: &FxHashSet<Key>) {
        parent.children.retain_mut(|child| {
            let held_any = !child.children.is_empty();
            remove(child, keys);
            let is_emptied = held_any && child.children.is_empty() && child.node.role.is_layout();
            !is_emptied && child.key.is_none_or(|key| !keys.contains(&key))
        });
    }

    let mut keys = FxHashSet::default();
    for widget in elsewhere {
        widget.visit(&mut |inner| keys.extend(inner.key));
    }
    if !keys.is_empty() {
        remove(parent, &keys);
    }
    !keys.is_empty()
}

/// Makes rows of the `strays` that stand side by side.
pub(super) fn in_rows(strays: Vec<WidgetNode>) -> Vec<WidgetNode> {
    let mut rows: Vec<Vec<WidgetNode>> = Vec::new();
    for stray in strays {
        let continues = |row: &&mut Vec<WidgetNode>| {
            let (last, own) = (row[row.len() - 1].bounds(), stray.bounds());
            shape::is_beside(last, own)
                && own.y < last.y + last.height
                && last.y < own.y + own.height
        };
        match rows.last_mut().filter(continues) {
            Some(row) => row.push(stray),
            None => rows.push(vec![stray]),
        }
    }
    rows.into_iter().map(|row| shape::enclose_several(row, Role::Row)).collect()
}

/// Puts `strays` into the scrolling `region` of `parent` that has this layout, or else into `parent`.
pub(super) fn place(parent: &mut WidgetNode, region: Option<Rectangle>, strays: Vec<WidgetNode>) {
    let mut strays = in_rows(strays);
    parent.visit(&mut |widget| {
        if widget.place.scroll.is_some() && Some(widget.place.layout) == region {
            strays.drain(..).for_each(|stray| insert(widget, stray));
        }
    });
    strays.into_iter().for_each(|stray| insert(parent, stray));
}

//! Remembers the rows that are scrolled away, so that a step describes only those that change.
//!
//! Nothing of such a row is drawn, so how it reads follows from what its widgets report and from the
//! messages of its buttons. Where both are as at the last reading, its nodes stay on the screen.

use std::ops::Range;

use iced_core::widget::Operation;
use llm_schema::Visibility;
use rustc_hash::FxHashMap;

use super::report::Viewport;
use super::{WidgetNode, fingerprint};
use crate::tree::Key;

/// The rows that may be cached, in reading order. A row is known by its index here.
#[derive(Debug, Default)]
pub(crate) struct RowCache {
    rows: Vec<Row>,
    /// How many of them this reading has met.
    count: usize,
    /// Whether this reading has met something that no fingerprint covers.
    is_spoilt: bool,
}

#[derive(Debug, Default)]
struct Row {
    fingerprint: Option<u64>,
    /// Its nodes on the last screen, if they can be kept.
    nodes: Option<Range<usize>>,
    /// Its wrappers in this view.
    wrappers: Vec<Key>,
    /// The index of each wrapper that was asked for its message, and the answer.
    messages: Vec<(usize, Option<String>)>,
}

impl RowCache {
    pub fn clear(&mut self) {
        *self = Self::default();
    }

    /// Keeps this reading from using the cache and from filling it.
    pub fn spoil(&mut self) {
        self.is_spoilt = true;
    }

    /// Whether this reading has left out rows and must not, so that it has to be done again.
    pub fn has_misled(&self) -> bool {
        self.is_spoilt && self.kept().next().is_some()
    }

    /// The wrappers of the kept rows whose messages are to be [checked](Self::check_messages).
    pub fn senders(&self) -> impl Iterator<Item = Key> {
        self.messages().map(|(key, _)| key)
    }

    pub fn check_messages(&mut self, now: &FxHashMap<Key, String>) {
        let has_changed = self.messages().any(|(key, then)| now.get(&key) != then);
        self.is_spoilt |= has_changed;
    }

    /// Takes the fingerprint of the next row. Returns its index, and whether its nodes can be kept.
    pub(super) fn look_up(
        &mut self,
        operate: &mut dyn FnMut(&mut dyn Operation),
        viewport: Viewport,
    ) -> (usize, bool) {
        let index = self.count;
        self.count += 1;
        if index == self.rows.len() {
            self.rows.push(Row::default());
        }

        let row = &mut self.rows[index];
        row.wrappers.clear();
        let fingerprint = fingerprint::of(operate, viewport, &mut row.wrappers);
        if fingerprint != row.fingerprint {
            (row.fingerprint, row.nodes) = (fingerprint, None);
        }
        (index, row.nodes.is_some())
    }

    /// The nodes that these kept `rows` have on the last screen.
    pub(super) fn nodes(&self, rows: Range<usize>) -> Option<Range<usize>> {
        Some(
            self.rows[rows.start].nodes.as_ref()?.start
                ..self.rows[rows.end - 1].nodes.as_ref()?.end,
        )
    }

    /// Whether the kept row at `index` came right after the one before it on the last screen.
    pub(super) fn follows(&self, index: usize) -> bool {
        let [before, own] = [index - 1, index].map(|row| self.rows[row].nodes.as_ref());
        before.zip(own).is_some_and(|(before, own)| before.end == own.start)
    }

    /// Notes that the nodes of these kept `rows` now begin at `start`.
    pub(super) fn shift(&mut self, rows: Range<usize>, mut start: usize) {
        for nodes in self.rows[rows].iter_mut().flat_map(|row| &mut row.nodes) {
            *nodes = start..start + nodes.len();
            start = nodes.end;
        }
    }

    /// Notes that the row at `index` was read as `root`, whose nodes begin at `start`.
    pub(super) fn store(&mut self, index: usize, root: &mut WidgetNode, start: usize) {
        let Row { fingerprint, nodes, wrappers, messages } = &mut self.rows[index];
        let (room, mut end) = (root.slot.expand(0.5), start);
        let mut can_be_kept = fingerprint.is_some() && !self.is_spoilt;

        messages.clear();
        root.visit(&mut |widget| {
            end += 1;
            can_be_kept &= widget.node.visibility == Visibility::ScrolledAway
                && widget.place.layout.is_within(&room)
                && widget.input_state.is_none();
            if widget.is_asked {
                let sender = wrappers.iter().position(|&key| Some(key) == widget.key);
                messages.extend(sender.map(|sender| (sender, widget.message.clone())));
            }
        });
        *nodes = can_be_kept.then_some(start..end);
    }

    /// Gets ready for the next reading.
    pub(super) fn end_reading(&mut self) {
        self.rows.truncate(self.count);
        (self.count, self.is_spoilt) = (0, false);
    }

    fn kept(&self) -> impl Iterator<Item = &Row> {
        self.rows[..self.count].iter().filter(|row| row.nodes.is_some())
    }

    fn messages(&self) -> impl Iterator<Item = (Key, Option<&String>)> {
        self.kept().flat_map(|row| {
            row.messages.iter().map(|(sender, message)| (row.wrappers[*sender], message.as_ref()))
        })
    }
}

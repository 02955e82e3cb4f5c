//! Keeps the memory of one reading's nodes for the next.
//!
//! A step makes and drops a node for each widget, and would else spend most of its time on that.

use std::cell::RefCell;
use std::ops::{Deref, DerefMut};

use llm_schema::Role;

use super::WidgetData;

/// A widget as the reader finds it. It is a box, as it is moved many times on its way into the tree.
#[derive(Debug)]
pub(crate) struct WidgetNode(Box<WidgetData>);

thread_local! {
    static SPARE: RefCell<Vec<WidgetNode>> = const { RefCell::new(Vec::new()) };
}

impl WidgetNode {
    pub fn new(role: Role) -> Self {
        let mut widget = SPARE.with_borrow_mut(Vec::pop).unwrap_or_else(|| Self(Box::default()));
        widget.clear();
        widget.node.role = role;
        widget
    }

    /// Leaves its memory to a later [`new`](Self::new). Dropping it instead is only slower.
    pub fn recycle(self) {
        SPARE.with_borrow_mut(|spare| spare.push(self));
    }
}

impl Deref for WidgetNode {
    type Target = WidgetData;

    fn deref(&self) -> &WidgetData {
        &self.0
    }
}

impl DerefMut for WidgetNode {
    fn deref_mut(&mut self) -> &mut WidgetData {
        &mut self.0
    }
}

//! Keeps the memory of one reading's sights for the next.
//!
//! A step makes and drops a sight for each widget, and would else spend most of its time on that.

use std::cell::RefCell;
use std::ops::{Deref, DerefMut};

use llm_schema::Role;

use super::sight::Seen;

/// A widget as the reader finds it. It is a box, as it is moved many times on its way into the tree.
#[derive(Debug)]
pub(crate) struct Sight(Box<Seen>);

thread_local! {
    static SPARE: RefCell<Vec<Sight>> = const { RefCell::new(Vec::new()) };
}

impl Sight {
    pub fn new(role: Role) -> Self {
        let mut sight = SPARE.with_borrow_mut(Vec::pop).unwrap_or_else(|| Self(Box::default()));
        sight.clear();
        sight.node.role = role;
        sight
    }

    /// Leaves its memory to a later [`new`](Self::new). Dropping it instead is only slower.
    pub fn recycle(self) {
        SPARE.with_borrow_mut(|spare| spare.push(self));
    }
}

impl Deref for Sight {
    type Target = Seen;

    fn deref(&self) -> &Seen {
        &self.0
    }
}

impl DerefMut for Sight {
    fn deref_mut(&mut self) -> &mut Seen {
        &mut self.0
    }
}

//! Tells which item of a list a wrapper was built for.
//!
//! Boxing a list's children in a marker would need lifetime bounds that iced's `column` does not
//! ask for. But an iterator usually builds each child as it is asked for it, so the wrappers that
//! come into being during one `next` belong together.

use std::cell::Cell;

/// One item of one list.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Item(u32);

thread_local! {
    static CURRENT: Cell<Option<Item>> = const { Cell::new(None) };
    static COUNT: Cell<u32> = const { Cell::new(0) };
}

impl Item {
    /// The item that is being built, if any.
    #[inline]
    pub fn current() -> Option<Self> {
        if cfg!(feature = "remote") { CURRENT.get() } else { None }
    }

    /// How many items after `other` it was begun.
    pub fn since(self, other: Self) -> u32 {
        self.0.wrapping_sub(other.0)
    }
}

/// An iterator that builds each of its elements as an [`Item`].
pub(crate) struct Items<I>(pub I);

impl<I: Iterator> Iterator for Items<I> {
    type Item = I::Item;

    fn next(&mut self) -> Option<I::Item> {
        /// Returns to the outer item even if the app panics, as the app may then be reset.
        struct Restore(Option<Item>);

        impl Drop for Restore {
            fn drop(&mut self) {
                CURRENT.set(self.0);
            }
        }

        let _restore = cfg!(feature = "remote").then(|| {
            COUNT.set(COUNT.get().wrapping_add(1));
            Restore(CURRENT.replace(Some(Item(COUNT.get()))))
        });
        self.0.next()
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.0.size_hint()
    }
}

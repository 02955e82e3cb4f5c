//! Keeps shaped text from one view for the next.
//!
//! iced keeps a paragraph by its place in the tree, so it shapes a whole page again when a dialog
//! moves that page into a stack, or a filter moves its rows. A wrapper whose state has the wrong
//! text therefore puts an earlier paragraph there. The native widget checks that as it would its
//! own, so a wrong one costs time and changes nothing.

use std::cell::RefCell;
use std::hash::BuildHasher;

use iced_core::layout::{Limits, Node};
use iced_core::text::paragraph::Plain;
use iced_core::widget::{Tree, tree};
use iced_widget::graphics::text::Paragraph;
use rustc_hash::{FxBuildHasher, FxHashMap};

/// With these bounds the paragraphs take a few megabytes.
const MOST_PARAGRAPHS: usize = 1024;
const LONGEST_TEXT: usize = 120;

thread_local! {
    static SHAPED: RefCell<FxHashMap<u64, Plain<Paragraph>>> = RefCell::default();
}

/// Where a widget keeps its text.
#[derive(Clone, Copy)]
pub(crate) enum Label {
    /// In its own state. This is a hash of the text.
    Own(u64),
    /// In the state of its content, if that is a text. It is likely the same for one line of code.
    Content,
}

impl Label {
    #[inline]
    pub fn own(text: &str) -> Self {
        Self::Own(FxBuildHasher.hash_one(text))
    }

    #[inline]
    fn paragraph(self, tree: &mut Tree) -> Option<&mut Plain<Paragraph>> {
        let tree = if let Self::Content = self { tree.children.first_mut()? } else { tree };
        let tree::State::Some(state) = &mut tree.state else { return None };
        state.downcast_mut()
    }

    #[inline]
    fn is_in(self, paragraph: &Plain<Paragraph>) -> bool {
        match self {
            Self::Own(hash) => hash == FxBuildHasher.hash_one(paragraph.content()),
            Self::Content => !paragraph.content().is_empty(),
        }
    }
}

/// Runs the `layout` of a native widget, which then need not shape a `label` that it has had before.
#[inline]
pub(crate) fn reuse(
    label: Option<Label>,
    site: usize,
    tree: &mut Tree,
    limits: &Limits,
    layout: impl FnOnce(&mut Tree) -> Node,
) -> Node {
    let is_missing = |label: &Label| label.paragraph(tree).is_some_and(|it| !label.is_in(it));
    let Some(label) = label.filter(|_| cfg!(feature = "remote")).filter(is_missing) else {
        return layout(tree);
    };

    let text = if let Label::Own(hash) = label { hash } else { 0 };
    let room = [limits.max().width, limits.max().height].map(f32::to_bits);
    let key = FxBuildHasher.hash_one((site, text, room[0], room[1]));

    if let Some(known) = SHAPED.with_borrow(|shaped| shaped.get(&key).cloned())
        && let Some(paragraph) = label.paragraph(tree)
    {
        *paragraph = known;
    }
    let node = layout(tree);

    if let Some(paragraph) = label.paragraph(tree).filter(|it| it.content().len() <= LONGEST_TEXT) {
        SHAPED.with_borrow_mut(|shaped| {
            if shaped.len() == MOST_PARAGRAPHS {
                shaped.clear();
            }
            shaped.insert(key, paragraph.clone());
        });
    }
    node
}

use std::cell::RefCell;
use std::rc::Rc;

use iced_core::widget::{Tree, tree};
use iced_core::{Element, Layout, Length, Rectangle, Size, Widget, layout, mouse, renderer};

use crate::read::Reader;

/// The element that a tooltip shows, shared by the native tooltip and its wrapper.
///
/// iced only lays a tip out and draws it, so no events or overlays need to pass.
pub(super) struct Tip<'a, Message, Theme, Renderer>(
    Rc<RefCell<Element<'a, Message, Theme, Renderer>>>,
);

/// Marks the tree of a tip. It has two children, as laying the tip out to read it must not disturb
/// how it is shown, and must not shape its text again each time.
struct States;

const SHOWN: usize = 0;
const READ: usize = 1;

impl<'a, Message, Theme, Renderer: iced_core::Renderer> Tip<'a, Message, Theme, Renderer> {
    pub fn new(element: Element<'a, Message, Theme, Renderer>) -> Self {
        Self(Rc::new(RefCell::new(element)))
    }

    /// What it says, one text to a line. `tree` is its own.
    pub fn text(&self, tree: &mut Tree, renderer: &Renderer) -> String {
        let mut element = self.0.borrow_mut();
        let mut lines = Vec::new();

        Reader::apart(element.as_widget_mut(), &mut tree.children[READ], renderer).visit(
            &mut |widget| {
                lines.extend(widget.node.shown().map(str::to_owned));
            },
        );
        lines.join("\n")
    }
}

impl<Message, Theme, Renderer> Clone for Tip<'_, Message, Theme, Renderer> {
    fn clone(&self) -> Self {
        Self(Rc::clone(&self.0))
    }
}

impl<Message, Theme, Renderer: iced_core::Renderer> Widget<Message, Theme, Renderer>
    for Tip<'_, Message, Theme, Renderer>
{
    fn size(&self) -> Size<Length> {
        self.0.borrow().as_widget().size()
    }

    fn tag(&self) -> tree::Tag {
        tree::Tag::of::<States>()
    }

    fn children(&self) -> Vec<Tree> {
        let element = self.0.borrow();
        vec![Tree::new(&*element), Tree::new(&*element)]
    }

    fn diff(&self, tree: &mut Tree) {
        let element = self.0.borrow();
        tree.diff_children(&[element.as_widget(), element.as_widget()]);
    }

    fn layout(
        &mut self,
        tree: &mut Tree,
        renderer: &Renderer,
        limits: &layout::Limits,
    ) -> layout::Node {
        self.0.borrow_mut().as_widget_mut().layout(&mut tree.children[SHOWN], renderer, limits)
    }

    fn draw(
        &self,
        tree: &Tree,
        renderer: &mut Renderer,
        theme: &Theme,
        style: &renderer::Style,
        layout: Layout<'_>,
        cursor: mouse::Cursor,
        viewport: &Rectangle,
    ) {
        let tree = &tree.children[SHOWN];
        self.0.borrow().as_widget().draw(tree, renderer, theme, style, layout, cursor, viewport);
    }
}

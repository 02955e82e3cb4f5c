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

impl<'a, Message, Theme, Renderer: iced_core::Renderer> Tip<'a, Message, Theme, Renderer> {
    pub fn new(element: Element<'a, Message, Theme, Renderer>) -> Self {
        Self(Rc::new(RefCell::new(element)))
    }

    /// What it says, one text to a line.
    pub fn text(&self, renderer: &Renderer) -> String {
        let mut element = self.0.borrow_mut();
        let mut lines = Vec::new();

        Reader::apart(element.as_widget_mut(), renderer).visit(&mut |widget| {
            lines.extend(widget.node.shown().map(str::to_owned));
        });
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
        self.0.borrow().as_widget().tag()
    }

    fn state(&self) -> tree::State {
        self.0.borrow().as_widget().state()
    }

    fn children(&self) -> Vec<Tree> {
        self.0.borrow().as_widget().children()
    }

    fn diff(&self, tree: &mut Tree) {
        self.0.borrow().as_widget().diff(tree);
    }

    fn layout(
        &mut self,
        tree: &mut Tree,
        renderer: &Renderer,
        limits: &layout::Limits,
    ) -> layout::Node {
        self.0.borrow_mut().as_widget_mut().layout(tree, renderer, limits)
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
        self.0.borrow().as_widget().draw(tree, renderer, theme, style, layout, cursor, viewport);
    }
}

use iced::advanced::widget::{Operation, Tree};
use iced::advanced::{Clipboard, Layout, Overlay, Shell, Widget, layout, overlay, renderer};
use iced::{Alignment, Element, Event, Length, Rectangle, Renderer, Size, Theme, Vector, mouse};

/// Takes no room, and shows its content as an overlay at the foot of the window.
pub struct Toast<'a, Message>(Element<'a, Message>);

struct Shown<'a, 'b, Message> {
    content: &'b mut Element<'a, Message>,
    tree: &'b mut Tree,
}

impl<'a, Message> Toast<'a, Message> {
    pub fn new(content: impl Into<Element<'a, Message>>) -> Self {
        Self(content.into())
    }
}

impl<Message> Widget<Message, Theme, Renderer> for Toast<'_, Message> {
    fn size(&self) -> Size<Length> {
        Size::new(Length::Shrink, Length::Shrink)
    }

    fn children(&self) -> Vec<Tree> {
        vec![Tree::new(&self.0)]
    }

    fn diff(&self, tree: &mut Tree) {
        tree.diff_children(&[&self.0]);
    }

    fn layout(&mut self, _: &mut Tree, _: &Renderer, _: &layout::Limits) -> layout::Node {
        layout::Node::new(Size::ZERO)
    }

    fn draw(
        &self,
        _: &Tree,
        _: &mut Renderer,
        _: &Theme,
        _: &renderer::Style,
        _: Layout<'_>,
        _: mouse::Cursor,
        _: &Rectangle,
    ) {
    }

    fn overlay<'b>(
        &'b mut self,
        tree: &'b mut Tree,
        _: Layout<'b>,
        _: &Renderer,
        _: &Rectangle,
        _: Vector,
    ) -> Option<overlay::Element<'b, Message, Theme, Renderer>> {
        let shown = Shown { content: &mut self.0, tree: &mut tree.children[0] };
        Some(overlay::Element::new(Box::new(shown)))
    }
}

impl<Message> Overlay<Message, Theme, Renderer> for Shown<'_, '_, Message> {
    fn layout(&mut self, renderer: &Renderer, window: Size) -> layout::Node {
        let limits = layout::Limits::new(Size::ZERO, window);
        let node = self.content.as_widget_mut().layout(self.tree, renderer, &limits);
        node.align(Alignment::Center, Alignment::End, window)
    }

    fn draw(
        &self,
        renderer: &mut Renderer,
        theme: &Theme,
        style: &renderer::Style,
        layout: Layout<'_>,
        cursor: mouse::Cursor,
    ) {
        let viewport = &layout.bounds();
        self.content.as_widget().draw(self.tree, renderer, theme, style, layout, cursor, viewport);
    }

    fn operate(&mut self, layout: Layout<'_>, renderer: &Renderer, operation: &mut dyn Operation) {
        self.content.as_widget_mut().operate(self.tree, layout, renderer, operation);
    }

    fn update(
        &mut self,
        event: &Event,
        layout: Layout<'_>,
        cursor: mouse::Cursor,
        renderer: &Renderer,
        clipboard: &mut dyn Clipboard,
        shell: &mut Shell<'_, Message>,
    ) {
        let (content, viewport) = (self.content.as_widget_mut(), &layout.bounds());
        content.update(self.tree, event, layout, cursor, renderer, clipboard, shell, viewport);
    }
}

impl<'a, Message: 'a> From<Toast<'a, Message>> for Element<'a, Message> {
    fn from(toast: Toast<'a, Message>) -> Self {
        Self::new(toast)
    }
}

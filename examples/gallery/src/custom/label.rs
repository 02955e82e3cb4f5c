use iced::advanced::text::{self, Renderer as _};
use iced::advanced::widget::Tree;
use iced::advanced::{Clipboard, Layout, Shell, Widget, layout, renderer};
use iced::{Element, Event, Length, Rectangle, Renderer, Size, Theme, alignment, mouse};

const SIZE: Size = Size::new(120.0, 24.0);

/// Draws a text and takes clicks, but reports nothing.
pub struct Label<Message> {
    text: &'static str,
    on_press: Message,
}

impl<Message> Label<Message> {
    pub fn new(text: &'static str, on_press: Message) -> Self {
        Self { text, on_press }
    }
}

impl<Message: Clone> Widget<Message, Theme, Renderer> for Label<Message> {
    fn size(&self) -> Size<Length> {
        Size::new(SIZE.width.into(), SIZE.height.into())
    }

    fn layout(&mut self, _: &mut Tree, _: &Renderer, _: &layout::Limits) -> layout::Node {
        layout::Node::new(SIZE)
    }

    fn update(
        &mut self,
        _: &mut Tree,
        event: &Event,
        layout: Layout<'_>,
        cursor: mouse::Cursor,
        _: &Renderer,
        _: &mut dyn Clipboard,
        shell: &mut Shell<'_, Message>,
        _: &Rectangle,
    ) {
        if matches!(event, Event::Mouse(mouse::Event::ButtonPressed(_)))
            && cursor.is_over(layout.bounds())
        {
            shell.publish(self.on_press.clone());
        }
    }

    fn draw(
        &self,
        _: &Tree,
        renderer: &mut Renderer,
        _: &Theme,
        style: &renderer::Style,
        layout: Layout<'_>,
        _: mouse::Cursor,
        viewport: &Rectangle,
    ) {
        let text = text::Text {
            content: self.text.to_owned(),
            bounds: SIZE,
            size: renderer.default_size(),
            line_height: text::LineHeight::default(),
            font: renderer.default_font(),
            align_x: text::Alignment::Left,
            align_y: alignment::Vertical::Top,
            shaping: text::Shaping::Basic,
            wrapping: text::Wrapping::None,
        };
        renderer.fill_text(text, layout.position(), style.text_color, *viewport);
    }
}

impl<'a, Message: Clone + 'a> From<Label<Message>> for Element<'a, Message> {
    fn from(label: Label<Message>) -> Self {
        Self::new(label)
    }
}

use iced::{Element, Point, Rectangle, Renderer, Theme, mouse};

use super::widget::{canvas, column, text};
use crate::page::Page;

#[derive(Default)]
pub struct Board {
    marks: Vec<Point>,
}

#[derive(Debug, Clone)]
pub enum Message {
    Mark(Point),
}

impl Page for Board {
    type Message = Message;

    fn update(&mut self, message: Message) {
        let Message::Mark(point) = message;
        self.marks.push(point);
    }

    fn view(&self) -> Element<'_, Message> {
        column![canvas(self).width(300).height(200), text!("Marks: {}", self.marks.len())].into()
    }
}

impl canvas::Program<Message> for Board {
    type State = ();

    fn update(
        &self,
        _: &mut (),
        event: &canvas::Event,
        bounds: Rectangle,
        cursor: mouse::Cursor,
    ) -> Option<canvas::Action<Message>> {
        let is_press = matches!(event, canvas::Event::Mouse(mouse::Event::ButtonPressed(_)));
        let point = cursor.position_in(bounds).filter(|_| is_press)?;
        Some(canvas::Action::publish(Message::Mark(point)).and_capture())
    }

    fn draw(
        &self,
        _: &(),
        renderer: &Renderer,
        theme: &Theme,
        bounds: Rectangle,
        _: mouse::Cursor,
    ) -> Vec<canvas::Geometry> {
        let palette = theme.extended_palette();
        let mut frame = canvas::Frame::new(renderer, bounds.size());

        frame.fill_rectangle(Point::ORIGIN, bounds.size(), palette.background.weak.color);
        for mark in &self.marks {
            frame.fill(&canvas::Path::circle(*mark, 4.0), palette.primary.base.color);
        }
        frame.fill_text(canvas::Text {
            position: Point::new(10.0, 10.0),
            color: palette.background.weak.text,
            .."Click to mark".into()
        });
        vec![frame.into_geometry()]
    }
}

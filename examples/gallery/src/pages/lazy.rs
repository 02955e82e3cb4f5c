use iced::Element;

use super::widget::{button, column, lazy, responsive, text};
use crate::page::Page;

#[derive(Default)]
pub struct Tally {
    count: u32,
}

#[derive(Debug, Clone)]
pub enum Message {
    Add,
}

impl Page for Tally {
    type Message = Message;

    fn update(&mut self, message: Message) {
        let Message::Add = message;
        self.count += 1;
    }

    fn view(&self) -> Element<'_, Message> {
        let tally = lazy(self.count, |count| {
            column![text!("Count: {count}"), button("Add").on_press(Message::Add)]
        });
        let room =
            responsive(|size| text(if size.width < 400.0 { "Narrow" } else { "Wide" }).into());

        column![tally, room].spacing(10).into()
    }
}

use iced::Element;

use super::widget::{button, column, row, text};
use crate::page::Page;

#[derive(Default)]
pub struct Cart {
    items: u32,
}

#[derive(Debug, Clone)]
pub enum Message {
    Add(u32),
    Empty,
}

impl Page for Cart {
    type Message = Message;

    fn update(&mut self, message: Message) {
        match message {
            Message::Add(count) => self.items += count,
            Message::Empty => self.items = 0,
        }
    }

    fn view(&self) -> Element<'_, Message> {
        column![
            button("Add one").on_press(Message::Add(1)),
            button(row![text("Add"), text("a dozen")].spacing(5)).on_press(Message::Add(12)),
            button("Empty")
                .style(button::danger)
                .on_press_maybe((self.items > 0).then_some(Message::Empty)),
            text!("Items: {}", self.items),
        ]
        .spacing(10)
        .into()
    }
}

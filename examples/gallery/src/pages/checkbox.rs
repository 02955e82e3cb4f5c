use iced::Element;

use super::widget::{checkbox, column, row, text};
use crate::page::Page;

#[derive(Default)]
pub struct Shopping {
    has_milk: bool,
    has_eggs: bool,
}

#[derive(Debug, Clone)]
pub enum Message {
    Milk(bool),
    Eggs(bool),
}

impl Page for Shopping {
    type Message = Message;

    fn update(&mut self, message: Message) {
        match message {
            Message::Milk(has_milk) => self.has_milk = has_milk,
            Message::Eggs(has_eggs) => self.has_eggs = has_eggs,
        }
    }

    fn view(&self) -> Element<'_, Message> {
        column![
            checkbox(self.has_milk).label("Milk").on_toggle(Message::Milk),
            row![checkbox(self.has_eggs).on_toggle(Message::Eggs), text("Eggs")].spacing(8),
            checkbox(true).label("Bread").style(checkbox::success),
        ]
        .spacing(10)
        .into()
    }
}

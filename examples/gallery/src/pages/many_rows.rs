use iced::{Element, Fill};

use super::widget::{button, column, row, scrollable, text};
use crate::page::Page;

#[derive(Default)]
pub struct Ledger {
    opened: u32,
}

#[derive(Debug, Clone)]
pub enum Message {
    Open(u32),
}

impl Page for Ledger {
    type Message = Message;

    fn update(&mut self, message: Message) {
        let Message::Open(number) = message;
        self.opened = number;
    }

    fn view(&self) -> Element<'_, Message> {
        let entries = (1..=10_000).map(|number| {
            row![text!("Entry {number}").width(120), button("Open").on_press(Message::Open(number))]
                .into()
        });

        column![text!("Opened: {}", self.opened), scrollable(column(entries)).width(Fill)].into()
    }
}

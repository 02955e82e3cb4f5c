use iced::Element;

use super::widget::{button, column, container, space, text, tooltip};
use crate::page::Page;

#[derive(Default)]
pub struct Toolbar {
    copies: u32,
}

#[derive(Debug, Clone)]
pub enum Message {
    Copy,
}

impl Page for Toolbar {
    type Message = Message;

    fn update(&mut self, message: Message) {
        let Message::Copy = message;
        self.copies += 1;
    }

    fn view(&self) -> Element<'_, Message> {
        let icon = button(space().width(16).height(16)).on_press(Message::Copy);
        let hint = column![text("Counts every copy"), text("Since the page opened")];

        column![
            tooltip(icon, "Duplicate", tooltip::Position::Right)
                .gap(6)
                .style(container::bordered_box),
            tooltip(text!("Copies: {}", self.copies), hint, tooltip::Position::Bottom),
        ]
        .spacing(10)
        .into()
    }
}

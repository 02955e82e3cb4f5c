use iced::Element;

use super::widget::{button, center, column, container, hover, right, space, text};
use crate::page::Page;

#[derive(Default)]
pub struct Snippet {
    copies: u32,
}

#[derive(Debug, Clone)]
pub enum Message {
    Copy,
}

impl Page for Snippet {
    type Message = Message;

    fn update(&mut self, message: Message) {
        let Message::Copy = message;
        self.copies += 1;
    }

    fn view(&self) -> Element<'_, Message> {
        let snippet = center("cargo run").width(300).height(80).style(container::bordered_box);
        let icon = button(space().width(16).height(16)).on_press(Message::Copy);

        column![hover(snippet, right(icon)), text!("Copies: {}", self.copies)].spacing(10).into()
    }
}

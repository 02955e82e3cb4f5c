use iced::widget::describe;
use iced::{Element, Role};

use super::widget::{column, text};
use crate::custom::Label;
use crate::page::Page;

#[derive(Default)]
pub struct Lamp {
    knocks: u32,
    is_lit: bool,
}

#[derive(Debug, Clone)]
pub enum Message {
    Knock,
    Toggle,
}

impl Page for Lamp {
    type Message = Message;

    fn update(&mut self, message: Message) {
        match message {
            Message::Knock => self.knocks += 1,
            Message::Toggle => self.is_lit = !self.is_lit,
        }
    }

    fn view(&self) -> Element<'_, Message> {
        let lamp = Label::new(if self.is_lit { "On" } else { "Off" }, Message::Toggle);

        column![
            Label::new("Knock", Message::Knock),
            describe(lamp).role(Role::Switch).name("Lamp").checked(self.is_lit),
            describe(Label::new("Fuse", Message::Knock))
                .id("fuse")
                .name("Fuse box")
                .value("13 A")
                .disabled(true),
            text!("Knocks: {}", self.knocks),
        ]
        .spacing(10)
        .into()
    }
}

use iced::{Element, Vector};

use super::widget::{button, column, float, pin, text};
use crate::page::Page;

#[derive(Default)]
pub struct Stickers {
    picked: &'static str,
}

#[derive(Debug, Clone)]
pub enum Message {
    Pick(&'static str),
}

impl Page for Stickers {
    type Message = Message;

    fn update(&mut self, message: Message) {
        let Message::Pick(name) = message;
        self.picked = name;
    }

    fn view(&self) -> Element<'_, Message> {
        let pick = |name| button(name).on_press(Message::Pick(name));

        column![
            text!("Picked: {}", self.picked),
            float(pick("Resting")),
            float(pick("Floating")).scale(1.5).translate(|_, _| Vector::new(300.0, 100.0)),
            pin(pick("Pinned")).x(120).y(200),
        ]
        .spacing(10)
        .into()
    }
}

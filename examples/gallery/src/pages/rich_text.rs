use iced::{Element, Fill};

use super::widget::{column, rich_text, span, text};
use crate::page::Page;

#[derive(Default)]
pub struct Consent {
    opened: &'static str,
}

#[derive(Debug, Clone)]
pub enum Message {
    Open(&'static str),
}

impl Page for Consent {
    type Message = Message;

    fn update(&mut self, message: Message) {
        let Message::Open(link) = message;
        self.opened = link;
    }

    fn view(&self) -> Element<'_, Message> {
        let consent = rich_text![
            "By going on you accept our ",
            span("terms").link("terms").underline(true),
            " and confirm that you have read the ",
            span("privacy notice").link("privacy").underline(true),
        ]
        .on_link_click(Message::Open);

        column![
            consent.width(220),
            rich_text![span("Need ").size(24), span("help").link("help")]
                .on_link_click(Message::Open)
                .width(Fill),
            text!("Opened: {}", self.opened),
        ]
        .spacing(10)
        .into()
    }
}

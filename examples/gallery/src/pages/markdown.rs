use iced::{Element, Theme};

use super::widget::{column, markdown, scrollable, text};
use crate::page::Page;

pub struct Guide {
    content: markdown::Content,
    opened: markdown::Uri,
}

impl Default for Guide {
    fn default() -> Self {
        Self {
            content: markdown::Content::parse(include_str!("../../assets/guide.md")),
            opened: markdown::Uri::new(),
        }
    }
}

#[derive(Debug, Clone)]
pub enum Message {
    Open(markdown::Uri),
}

impl Page for Guide {
    type Message = Message;

    fn update(&mut self, message: Message) {
        let Message::Open(address) = message;
        self.opened = address;
    }

    fn view(&self) -> Element<'_, Message> {
        let guide = markdown::view_with(self.content.items(), Theme::Light, &Captioned);

        column![text!("Opened: {}", self.opened), scrollable(guide)].into()
    }
}

/// Says what a block of code is for.
struct Captioned;

impl<'a> markdown::Viewer<'a, Message> for Captioned {
    fn on_link_click(address: markdown::Uri) -> Message {
        Message::Open(address)
    }

    fn code_block(
        &self,
        settings: markdown::Settings,
        _: Option<&'a str>,
        _: &'a str,
        lines: &'a [markdown::Text],
    ) -> Element<'a, Message> {
        column!["In a terminal", markdown::code_block(settings, lines, Message::Open)].into()
    }
}

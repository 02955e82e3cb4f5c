//! The window around a page.

use std::sync::Arc;

use iced::widget::{button, column, container, row, scrollable};
use iced::{Element, Fill};

use crate::page::{AnyMessage, AnyPage, Entry};

/// Shows `first`, beside a list that leads to each of `contents` if there are any.
pub fn run(first: Entry, contents: &'static [Entry]) -> iced::Result {
    iced::application(move || Frame::new(first, contents), Frame::update, Frame::view)
        .title(|frame: &Frame| frame.name.to_owned())
        .window_size((640, 480))
        .run()
}

struct Frame {
    contents: &'static [Entry],
    name: &'static str,
    page: Box<dyn AnyPage>,
}

#[derive(Debug, Clone)]
enum Message {
    Open(usize),
    Page(Arc<dyn AnyMessage>),
}

impl Frame {
    fn new(Entry { name, open }: Entry, contents: &'static [Entry]) -> Self {
        Self { contents, name, page: open() }
    }

    fn update(&mut self, message: Message) {
        match message {
            Message::Open(index) => *self = Self::new(self.contents[index], self.contents),
            Message::Page(message) => self.page.receive(&*message),
        }
    }

    fn view(&self) -> Element<'_, Message> {
        let page = container(self.page.show().map(Message::Page)).padding(20);
        if self.contents.is_empty() {
            return page.into();
        }

        let links = self.contents.iter().enumerate().map(|(index, entry)| {
            let style = if entry.name == self.name { button::primary } else { button::text };
            button(entry.name).style(style).width(Fill).on_press(Message::Open(index)).into()
        });
        row![scrollable(column(links)).width(160), page].into()
    }
}

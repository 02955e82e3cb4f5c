use iced::Element;

use super::widget::{button, column, keyed_column, row, text};
use crate::page::Page;

const GOODS: [&str; 3] = ["Milk", "Eggs", "Rice"];

pub struct Basket {
    items: Vec<&'static str>,
}

impl Default for Basket {
    fn default() -> Self {
        Self { items: vec![GOODS[0]] }
    }
}

#[derive(Debug, Clone)]
pub enum Message {
    Add,
    Remove(&'static str),
}

impl Page for Basket {
    type Message = Message;

    fn update(&mut self, message: Message) {
        match message {
            Message::Add => {
                self.items.extend(GOODS.into_iter().find(|name| !self.items.contains(name)))
            }
            Message::Remove(name) => self.items.retain(|item| *item != name),
        }
    }

    fn view(&self) -> Element<'_, Message> {
        let items = self.items.iter().map(|&name| {
            (
                name,
                row![text(name).width(80), button("Remove").on_press(Message::Remove(name))].into(),
            )
        });

        column![button("Add").on_press(Message::Add), keyed_column(items).spacing(5)]
            .spacing(10)
            .into()
    }
}

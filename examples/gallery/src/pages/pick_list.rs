use iced::Element;

use super::widget::{column, pick_list, row, text};
use crate::page::Page;

const SHOPS: [&str; 3] = ["Corner", "Market", "Online"];

#[derive(Default)]
pub struct Delivery {
    shop: Option<&'static str>,
    floor: u8,
}

#[derive(Debug, Clone)]
pub enum Message {
    Shop(&'static str),
    Floor(u8),
}

impl Page for Delivery {
    type Message = Message;

    fn update(&mut self, message: Message) {
        match message {
            Message::Shop(shop) => self.shop = Some(shop),
            Message::Floor(floor) => self.floor = floor,
        }
    }

    fn view(&self) -> Element<'_, Message> {
        let floors = pick_list(Vec::from_iter(0..=60), Some(self.floor), Message::Floor);

        column![
            pick_list(SHOPS, self.shop, Message::Shop).placeholder("Shop"),
            row![text("Floor"), floors.width(100).menu_height(150)].spacing(10),
        ]
        .spacing(10)
        .into()
    }
}

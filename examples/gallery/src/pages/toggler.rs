use iced::{Element, Fill};

use super::widget::{column, toggler};
use crate::page::Page;

#[derive(Default)]
pub struct Network {
    has_wifi: bool,
    has_hotspot: bool,
}

#[derive(Debug, Clone)]
pub enum Message {
    Wifi(bool),
    Hotspot(bool),
}

impl Page for Network {
    type Message = Message;

    fn update(&mut self, message: Message) {
        match message {
            Message::Wifi(has_wifi) => self.has_wifi = has_wifi,
            Message::Hotspot(has_hotspot) => self.has_hotspot = has_hotspot,
        }
    }

    fn view(&self) -> Element<'_, Message> {
        column![
            toggler(self.has_wifi).label("Wi-Fi").on_toggle(Message::Wifi),
            toggler(self.has_hotspot)
                .label("Hotspot")
                .width(Fill)
                .on_toggle_maybe(self.has_wifi.then_some(Message::Hotspot)),
        ]
        .spacing(10)
        .into()
    }
}

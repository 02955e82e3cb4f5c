use iced::Element;

use super::widget::{column, slider, text, vertical_slider};
use crate::page::Page;

#[derive(Default)]
pub struct Mixer {
    volume: u8,
    balance: f32,
    bass: i32,
}

#[derive(Debug, Clone)]
pub enum Message {
    Volume(u8),
    Balance(f32),
    Bass(i32),
    Released,
}

impl Page for Mixer {
    type Message = Message;

    fn update(&mut self, message: Message) {
        match message {
            Message::Volume(volume) => self.volume = volume,
            Message::Balance(balance) => self.balance = balance,
            Message::Bass(bass) => self.bass = bass,
            Message::Released => {}
        }
    }

    fn view(&self) -> Element<'_, Message> {
        column![
            text!("Volume: {}%", self.volume),
            slider(0..=100, self.volume, Message::Volume).step(5).on_release(Message::Released),
            text("Balance"),
            slider(-1.0..=1.0, self.balance, Message::Balance).step(0.1),
            text("Bass"),
            vertical_slider(-12..=12, self.bass, Message::Bass).height(150),
        ]
        .spacing(10)
        .into()
    }
}

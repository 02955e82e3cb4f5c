use iced::Element;

use super::widget::{button, column, image, qr_code, row, svg};
use crate::page::Page;

const STAR: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/assets/star.svg");

pub struct Pictures {
    swatch: image::Handle,
    code: qr_code::Data,
}

impl Default for Pictures {
    fn default() -> Self {
        let pixels: Vec<u8> = (0..64).flat_map(|n| [n * 4, 255 - n * 4, 128, 255]).collect();
        Self {
            swatch: image::Handle::from_rgba(8, 8, pixels),
            code: qr_code::Data::new("https://iced.rs").expect("the address is short"),
        }
    }
}

#[derive(Debug, Clone)]
pub enum Message {
    Favourite,
}

impl Page for Pictures {
    type Message = Message;

    fn view(&self) -> Element<'_, Message> {
        let star = || svg(STAR).width(32).height(32);

        column![
            row![image(&self.swatch).width(64).height(64), star(), qr_code(&self.code)].spacing(10),
            image::viewer(self.swatch.clone()).width(120).height(120),
            button(star()).on_press(Message::Favourite),
        ]
        .spacing(10)
        .into()
    }
}

//! How the shop looks.

use iced::widget::{button, column, row, space, text, toggler};
use iced::{Color, Element, color};
use seeded::ui;

use crate::bugs::Bug;

const BANNERS: [(&str, Color); 3] =
    [("Moss", color!(0x3f7d4e)), ("Plum", color!(0x7d3f73)), ("Amber", color!(0xc77d0a))];

pub struct Settings {
    pub banner: Color,
    pub hides_sold_out: bool,
}

#[derive(Debug, Clone)]
pub enum Message {
    Banner(Color),
    HideSoldOut(bool),
}

impl Default for Settings {
    fn default() -> Self {
        Self { banner: BANNERS[0].1, hides_sold_out: false }
    }
}

impl Settings {
    pub fn update(&mut self, message: Message) {
        match message {
            Message::Banner(color) => self.banner = color,
            Message::HideSoldOut(hides) => self.hides_sold_out = hides,
        }
    }

    pub fn view(&self) -> Element<'_, Message> {
        column![
            toggler(self.hides_sold_out)
                .label("Hide sold-out products")
                .on_toggle(Message::HideSoldOut),
            text("Banner colour"),
            row(BANNERS.map(|(name, color)| swatch(name, color))).spacing(8),
        ]
        .spacing(16)
        .into()
    }
}

fn swatch(name: &str, color: Color) -> Element<'_, Message> {
    let swatch = button(space().width(20).height(28))
        .style(move |_, _| button::Style::default().with_background(color))
        .on_press(Message::Banner(color));

    if Bug::BareSwatches.is_on() { swatch.into() } else { ui::tip(swatch, name) }
}

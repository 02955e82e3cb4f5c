use iced::{Element, Never};

use super::widget::{column, row, text, value};
use crate::page::Page;

#[derive(Default)]
pub struct Styles;

impl Page for Styles {
    type Message = Never;

    fn view(&self) -> Element<'_, Never> {
        column![
            text("A heading").size(28),
            "A bare string",
            text!("{} of {}", 2, 3).style(text::success),
            row![text("Total"), value(12.5)].spacing(10),
            text("Two lines,\nand \"quotes\""),
        ]
        .spacing(10)
        .into()
    }
}

use iced::{Element, Fill};

use super::widget::{button, column, row, scrollable, space, text};
use crate::page::Page;

#[derive(Default)]
pub struct Shelves {
    picked: &'static str,
}

#[derive(Debug, Clone)]
pub enum Message {
    Pick(&'static str),
}

impl Page for Shelves {
    type Message = Message;

    fn update(&mut self, message: Message) {
        let Message::Pick(name) = message;
        self.picked = name;
    }

    fn view(&self) -> Element<'_, Message> {
        let pick = |name| button(name).on_press(Message::Pick(name));
        let drawer = scrollable(column![pick("Spoon"), space().height(400), pick("Fork")])
            .id("drawer")
            .width(200)
            .height(100);
        let shelf = scrollable(row![pick("Cup"), space().width(900), pick("Plate")])
            .id("shelf")
            .horizontal()
            .spacing(4);
        let cupboard =
            column![shelf, space().height(600), drawer, space().height(600), pick("Broom")];

        column![
            text!("Picked: {}", self.picked),
            scrollable(cupboard).id("cupboard").width(Fill).spacing(4)
        ]
        .spacing(10)
        .into()
    }
}

use iced::{Color, Element, Fill};

use super::widget::{button, center, column, container, mouse_area, opaque, row, stack, text};
use crate::page::Page;

#[derive(Default)]
pub struct Account {
    is_asking: bool,
    is_deleted: bool,
}

#[derive(Debug, Clone)]
pub enum Message {
    Ask,
    Dismiss,
    Confirm,
}

impl Page for Account {
    type Message = Message;

    fn update(&mut self, message: Message) {
        self.is_asking = matches!(message, Message::Ask);
        self.is_deleted |= matches!(message, Message::Confirm);
    }

    fn view(&self) -> Element<'_, Message> {
        let status = if self.is_deleted { "Account deleted" } else { "Account active" };
        let page = column![status, button("Delete account").on_press(Message::Ask)]
            .spacing(10)
            .width(Fill)
            .height(Fill);

        stack![page, self.is_asking.then(question)].into()
    }
}

fn question<'a>() -> Element<'a, Message> {
    let answers = row![
        button("Keep").on_press(Message::Dismiss),
        button("Delete").on_press(Message::Confirm)
    ];
    let card = container(column![text("Are you sure?"), answers.spacing(10)].spacing(10))
        .padding(20)
        .style(container::rounded_box);
    let backdrop = center(opaque(card)).style(|_| Color::BLACK.scale_alpha(0.5).into());

    opaque(mouse_area(backdrop).on_press(Message::Dismiss))
}

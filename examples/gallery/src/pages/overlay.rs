use iced::Element;

use super::widget::{button, column, container, row, text};
use crate::custom::Toast;
use crate::page::Page;

#[derive(Default)]
pub struct Inbox {
    is_archived: bool,
}

#[derive(Debug, Clone)]
pub enum Message {
    Archive,
    Undo,
}

impl Page for Inbox {
    type Message = Message;

    fn update(&mut self, message: Message) {
        self.is_archived = matches!(message, Message::Archive);
    }

    fn view(&self) -> Element<'_, Message> {
        let status = if self.is_archived { "No mail" } else { "One letter" };
        let notice = row![text("Archived"), button("Undo").on_press(Message::Undo)].spacing(10);
        let toast = Toast::new(container(notice).padding(10).style(container::bordered_box));

        column![
            text(status),
            button("Archive").on_press(Message::Archive),
            self.is_archived.then_some(toast)
        ]
        .spacing(10)
        .into()
    }
}

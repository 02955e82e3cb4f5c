use iced::Element;

use super::widget::{column, text_input};
use crate::page::Page;

#[derive(Default)]
pub struct Login {
    user: String,
    password: String,
}

#[derive(Debug, Clone)]
pub enum Message {
    User(String),
    Password(String),
    Submit,
}

impl Page for Login {
    type Message = Message;

    fn update(&mut self, message: Message) {
        match message {
            Message::User(user) => self.user = user,
            Message::Password(password) => self.password = password,
            Message::Submit => self.password.clear(),
        }
    }

    fn view(&self) -> Element<'_, Message> {
        column![
            text_input("User", &self.user).on_input(Message::User),
            text_input("Password", &self.password)
                .secure(true)
                .on_input(Message::Password)
                .on_submit(Message::Submit),
            text_input("Server", "example.org"),
        ]
        .spacing(10)
        .into()
    }
}

//! A form that works, but that is hard to see, to hit and to use with a keyboard.
use iced::keyboard::{self, Key, key::Named};

use crate::{column, *};

#[derive(Debug, Clone)]
enum Message {
    Name(String),
    Grow(bool),
    Tab,
}

pub fn run() -> iced::Result {
    let tab = |event| {
        let is_tab = matches!(event, keyboard::Event::KeyPressed { key: Key::Named(Named::Tab), .. });
        (is_tab && !bug()).then_some(Message::Tab)
    };
    iced::application(<(String, i32)>::default, update, view)
        .subscription(move |_| keyboard::listen().filter_map(tab))
        .default_font(iced::Font::with_name("Fira Sans"))
        .theme(iced::Theme::Light)
        .run()
}

fn update((name, size): &mut (String, i32), message: Message) -> Task<Message> {
    match message {
        Message::Name(new) => *name = new,
        Message::Grow(is_up) => *size += if is_up { 1 } else { -1 },
        Message::Tab => return operation::focus_next(),
    }
    Task::none()
}

fn view((name, size): &(String, i32)) -> Element<'_, Message> {
    let step = |sign, word, is_up| {
        let button = if bug() { button(text(sign)).padding([0, 2]) } else { button(text(word)) };
        button.style(button::text).on_press(Message::Grow(is_up))
    };
    let grey = iced::Color::from_rgb8(150, 150, 150);
    column![
        text_input("Name", name).on_input(Message::Name),
        row![step("-", "Smaller", false), step("+", "Larger", true)],
        text!("Size {size}").color_maybe(bug().then_some(grey)),
    ]
    .spacing(16)
    .padding(16)
    .into()
}

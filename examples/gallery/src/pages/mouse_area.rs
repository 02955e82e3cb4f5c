use iced::{Element, mouse};

use super::widget::{center, column, container, mouse_area, text};
use crate::page::Page;

#[derive(Default)]
pub struct Pad {
    presses: u32,
    double_clicks: u32,
    menus: u32,
    turns: u32,
    is_hovered: bool,
}

#[derive(Debug, Clone)]
pub enum Message {
    Press,
    DoubleClick,
    Menu,
    Turn,
    Hover(bool),
    Clear,
}

impl Page for Pad {
    type Message = Message;

    fn update(&mut self, message: Message) {
        match message {
            Message::Press => self.presses += 1,
            Message::DoubleClick => self.double_clicks += 1,
            Message::Menu => self.menus += 1,
            Message::Turn => self.turns += 1,
            Message::Hover(is_hovered) => self.is_hovered = is_hovered,
            Message::Clear => *self = Self::default(),
        }
    }

    fn view(&self) -> Element<'_, Message> {
        let tile = |label| center(text(label)).width(160).height(50).style(container::bordered_box);

        column![
            mouse_area(tile("Pad"))
                .on_press(Message::Press)
                .on_double_click(Message::DoubleClick)
                .on_right_press(Message::Menu),
            mouse_area(tile("Wheel")).on_scroll(|_| Message::Turn),
            mouse_area(tile("Sensor"))
                .on_enter(Message::Hover(true))
                .on_exit(Message::Hover(false)),
            mouse_area(tile("")).on_release(Message::Clear),
            mouse_area(text("Only a cursor")).interaction(mouse::Interaction::Help),
            text!("Presses: {}, double clicks: {}", self.presses, self.double_clicks),
            text!("Menus: {}, turns: {}, hovered: {}", self.menus, self.turns, self.is_hovered),
        ]
        .spacing(10)
        .into()
    }
}

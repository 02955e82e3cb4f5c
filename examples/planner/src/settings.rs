//! The user's preferences.

use iced::widget::{checkbox, column, row, slider, text, toggler};
use iced::{Center, Element};

use crate::bugs::Bug;

pub struct Settings {
    pub is_dark: bool,
    pub shows_notes: bool,
    session_minutes: u32,
}

#[derive(Debug, Clone)]
pub enum Message {
    Dark(bool),
    ShowNotes(bool),
    Session(u32),
}

impl Default for Settings {
    fn default() -> Self {
        Self { is_dark: false, shows_notes: true, session_minutes: 25 }
    }
}

impl Settings {
    pub fn session_seconds(&self) -> u32 {
        self.session_minutes * 60
    }

    pub fn update(&mut self, message: Message) {
        match message {
            Message::Dark(is_dark) => self.is_dark = is_dark,
            // The checkbox already sends the new value, so negating it restores the old one.
            Message::ShowNotes(shows) if Bug::StuckCheckbox.is_on() => self.shows_notes = !shows,
            Message::ShowNotes(shows) => self.shows_notes = shows,
            Message::Session(minutes) => self.session_minutes = minutes,
        }
    }

    pub fn view(&self) -> Element<'_, Message> {
        column![
            text("Preferences").size(20),
            toggler(self.is_dark).label("Dark theme").on_toggle(Message::Dark),
            checkbox(self.shows_notes).label("Show notes").on_toggle(Message::ShowNotes),
            row![
                text("Session length"),
                slider(1..=60, self.session_minutes, Message::Session).width(240),
                text!("{} min", self.session_minutes),
            ]
            .spacing(12)
            .align_y(Center),
        ]
        .spacing(16)
        .into()
    }
}

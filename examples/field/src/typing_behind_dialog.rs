//! The note keeps the keyboard while the dialog about unsaved changes is open, so keys edit it behind the dialog.
use crate::{column, *};
use iced::keyboard::{self, Key};

#[derive(Default)]
struct State {
    note: String,
    asking: bool,
}

#[derive(Debug, Clone)]
enum Message {
    Note(String),
    Close,
    Answer { discard: bool },
}

pub fn run() -> iced::Result {
    let keys = |event, _, _| match event {
        iced::Event::Keyboard(keyboard::Event::KeyPressed { key, modifiers, .. }) => {
            (modifiers.command() && key == Key::Character("w".into())).then_some(Message::Close)
        }
        _ => None,
    };
    iced::application(State::default, update, view)
        .subscription(move |_| iced::event::listen_with(keys))
        .default_font(iced::Font::with_name("Fira Sans"))
        .window_size((640, 480))
        .run()
}

fn update(state: &mut State, message: Message) {
    match message {
        Message::Note(note) => state.note = note,
        Message::Close => state.asking = !state.note.is_empty(),
        Message::Answer { discard: true } => *state = State::default(),
        Message::Answer { discard: false } => state.asking = false,
    }
}

fn view(state: &State) -> Element<'_, Message> {
    let note = text_input("Note", &state.note).on_input_maybe((bug() || !state.asking).then_some(Message::Note));
    let close = button("Close note (Ctrl+W)").on_press_maybe((!state.note.is_empty()).then_some(Message::Close));
    let dialog = state.asking.then(|| {
        let answer = |label, discard| button(label).on_press(Message::Answer { discard });
        let card = column![text("Discard the unsaved note?"), row![answer("Discard", true), answer("Cancel", false)].spacing(8)];
        let card = container(card.spacing(12)).padding(16).style(container::bordered_box);
        opaque(center(card).style(|_| container::background(iced::Color::BLACK.scale_alpha(0.5))))
    });
    stack![column![note, close].spacing(8).padding(16).width(Fill).height(Fill), dialog].into()
}

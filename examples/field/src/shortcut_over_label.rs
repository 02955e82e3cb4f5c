//! A menu entry lays its label and its shortcut out apart, so a longer translation runs under the shortcut.
use crate::{column, *};

const LANGUAGES: [&str; 2] = ["English", "Deutsch"];
const ENTRIES: [([&str; 2], &str); 2] =
    [(["Lock", "Bildschirm sperren"], "Super + Esc"), (["Log out", "Von der Sitzung abmelden"], "Super + Shift + Esc")];

#[derive(Default)]
struct State {
    language: usize,
    chosen: Option<usize>,
}

#[derive(Debug, Clone)]
enum Message {
    Language(&'static str),
    Choose(usize),
}

pub fn run() -> iced::Result {
    show(State::default, update, view)
}

fn update(state: &mut State, message: Message) {
    match message {
        Message::Language(name) => state.language = usize::from(name == LANGUAGES[1]),
        Message::Choose(index) => state.chosen = Some(index),
    }
}

fn view(state: &State) -> Element<'_, Message> {
    let entries = ENTRIES.into_iter().enumerate().map(|(index, (labels, keys))| {
        let label = text(labels[state.language]).width(Fill);
        let content: Element<_> = match bug() {
            true => stack![label, right(keys)].into(),
            false => row![label, keys].spacing(12).align_y(Center).into(),
        };
        button(content).style(button::text).on_press(Message::Choose(index)).into()
    });
    let menu = container(column(entries)).width(300).padding(4).style(container::bordered_box);
    let languages = pick_list(LANGUAGES, Some(LANGUAGES[state.language]), Message::Language);
    let status = state.chosen.map(|index| text!("{}: {}", ["Chosen", "Gewählt"][state.language], ENTRIES[index].0[state.language]));
    column![languages, menu, status].spacing(12).padding(16).into()
}

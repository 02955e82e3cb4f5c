//! A second shift-click measures its range from the start of the selection, not from the file that was clicked first.
use crate::{column, *};
use iced::keyboard;

const FILES: [&str; 6] = ["agenda.txt", "budget.ods", "cover.png", "draft.odt", "essay.pdf", "flyer.svg"];

#[derive(Default)]
struct State {
    shift: bool,
    anchor: Option<usize>,
    selected: std::ops::Range<usize>,
}

#[derive(Debug, Clone)]
enum Message {
    Shift(bool),
    Pick(usize),
}

pub fn run() -> iced::Result {
    let shift = |event| match event {
        keyboard::Event::ModifiersChanged(modifiers) => Some(Message::Shift(modifiers.shift())),
        _ => None,
    };
    iced::application(State::default, update, view)
        .subscription(move |_| keyboard::listen().filter_map(shift))
        .default_font(iced::Font::with_name("Fira Sans"))
        .window_size((640, 480))
        .run()
}

fn update(state: &mut State, message: Message) {
    match message {
        Message::Shift(shift) => state.shift = shift,
        Message::Pick(index) => {
            let anchor = state.anchor.filter(|_| state.shift).unwrap_or(index);
            state.selected = anchor.min(index)..anchor.max(index) + 1;
            state.anchor = Some(if bug() { state.selected.start } else { anchor });
        }
    }
}

fn view(state: &State) -> Element<'_, Message> {
    let files = FILES.into_iter().enumerate().map(|(index, file)| {
        let style = if state.selected.contains(&index) { button::primary } else { button::text };
        button(file).width(Fill).style(style).on_press(Message::Pick(index)).into()
    });
    let page = column![text!("{} selected", state.selected.len()), scrollable(column(files).spacing(2)).spacing(8)];
    page.spacing(12).padding(16).into()
}

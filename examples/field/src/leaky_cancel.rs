//! A dialog edits the name itself, so Cancel leaves it changed.
use crate::{column, *};

struct State {
    name: String,
    draft: Option<String>,
}

#[derive(Debug, Clone)]
enum Message {
    Rename,
    Draft(String),
    Close(bool),
}

pub fn run() -> iced::Result {
    show(|| State { name: "Untitled".into(), draft: None }, update, view)
}

fn update(state: &mut State, message: Message) {
    match message {
        Message::Rename => state.draft = Some(String::new()),
        Message::Draft(draft) => state.draft = Some(draft),
        Message::Close(is_saved) => {
            let draft = state.draft.take().filter(|it| !it.is_empty() && (is_saved || bug()));
            state.name = draft.unwrap_or(state.name.clone());
        }
    }
}

fn view(state: &State) -> Element<'_, Message> {
    let page = column![button("Rename").on_press(Message::Rename), scrollable(text(&state.name))];
    let dialog = state.draft.as_ref().map(|draft| {
        let buttons = row![button("Cancel").on_press(Message::Close(false)), button("Save").on_press(Message::Close(true))];
        let card = column![text_input("Name", draft).on_input(Message::Draft), buttons].width(240);
        opaque(center(card).style(container::rounded_box))
    });
    stack![page.padding(16).width(Fill).height(Fill), dialog].into()
}

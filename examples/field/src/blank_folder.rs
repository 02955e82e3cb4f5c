//! The form for a new folder accepts an empty name, so a folder with no name joins the list.
use crate::{column, *};

struct State {
    folders: Vec<String>,
    draft: Option<String>,
}

#[derive(Debug, Clone)]
enum Message {
    Draft(Option<String>),
    Save,
    Remove(usize),
}

pub fn run() -> iced::Result {
    show(|| State { folders: vec!["Office".into(), "Games".into()], draft: None }, update, view)
}

fn update(state: &mut State, message: Message) {
    match message {
        Message::Draft(draft) => state.draft = draft,
        Message::Save => state.folders.extend(state.draft.take().map(|name| name.trim().to_owned())),
        Message::Remove(index) => drop(state.folders.remove(index)),
    }
}

fn view(state: &State) -> Element<'_, Message> {
    let top = match &state.draft {
        None => row![button("New folder").on_press(Message::Draft(Some(String::new())))],
        Some(name) => {
            let save = (bug() || !name.trim().is_empty()).then_some(Message::Save);
            let input = text_input("Folder name", name).on_input(|name| Message::Draft(Some(name)));
            row![input.on_submit_maybe(save.clone()), button("Save").on_press_maybe(save), button("Cancel").on_press(Message::Draft(None))]
        }
    };
    let folders = state.folders.iter().enumerate().map(|(index, name)| {
        let name = text(name).width(Fill).wrapping(text::Wrapping::WordOrGlyph);
        row![name, button("Remove").on_press(Message::Remove(index))].spacing(8).align_y(Center).into()
    });
    let list = scrollable(column(folders).spacing(8)).spacing(8);
    column![top.spacing(8), text!("Folders: {}", state.folders.len()), list].spacing(12).padding(16).into()
}

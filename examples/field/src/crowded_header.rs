//! The search box opens at a fixed width, which leaves no room for the controls at the end of the header.
use crate::{column, *};

const FILES: [&str; 4] = ["budget.ods", "holiday.png", "letter.odt", "recipes.txt"];

#[derive(Default)]
struct State {
    search: Option<String>,
    reversed: bool,
}

#[derive(Debug, Clone)]
enum Message {
    Search(Option<String>),
    Reverse,
}

pub fn run() -> iced::Result {
    show(State::default, update, view)
}

fn update(state: &mut State, message: Message) {
    match message {
        Message::Search(search) => state.search = search,
        Message::Reverse => state.reversed = !state.reversed,
    }
}

fn view(state: &State) -> Element<'_, Message> {
    let middle = match &state.search {
        None => row![space().width(Fill), button("Search").on_press(Message::Search(Some(String::new())))],
        Some(search) => {
            let input = text_input("File name", search).on_input(|search| Message::Search(Some(search)));
            row![button("Cancel").on_press(Message::Search(None)), if bug() { input.width(500) } else { input }]
        }
    };
    let header = row![text("Home"), middle.spacing(8), button("Reverse").on_press(Message::Reverse)];
    let search = state.search.as_deref().unwrap_or_default().to_lowercase();
    let mut files: Vec<_> = FILES.into_iter().filter(|file| file.contains(&search)).collect();
    if state.reversed {
        files.reverse();
    }
    let none = files.is_empty().then(|| text("No files match"));
    let list = column(files.into_iter().map(|file| text(file).into())).push(none).spacing(8);
    column![header.spacing(8).align_y(Center), list].spacing(16).padding(16).into()
}

//! All categories share one scroll position, so a category opens partway down after another was scrolled.
use crate::{column, *};

const CATEGORIES: [(&str, &str, u32); 3] = [("Games", "Game", 40), ("Tools", "Tool", 30), ("Fonts", "Font", 35)];

#[derive(Default)]
struct State {
    category: usize,
    chosen: Option<String>,
}

#[derive(Debug, Clone)]
enum Message {
    Category(usize),
    Choose(String),
}

pub fn run() -> iced::Result {
    show(State::default, update, view)
}

fn update(state: &mut State, message: Message) -> Task<Message> {
    match message {
        Message::Category(category) => {
            *state = State { category, chosen: None };
            if !bug() {
                return iced::widget::operation::snap_to("apps", scrollable::RelativeOffset::START);
            }
        }
        Message::Choose(name) => state.chosen = Some(name),
    }
    Task::none()
}

fn view(state: &State) -> Element<'_, Message> {
    let tabs = CATEGORIES.into_iter().enumerate().map(|(index, (name, ..))| {
        let style = if index == state.category { button::primary } else { button::secondary };
        button(name).style(style).on_press(Message::Category(index)).into()
    });
    let (_, kind, count) = CATEGORIES[state.category];
    let apps = (1..=count).map(|number| {
        let name = format!("{kind} {number}");
        button(text(name.clone())).width(Fill).style(button::text).on_press(Message::Choose(name)).into()
    });
    let list = scrollable(column(apps)).id("apps").spacing(8).height(Fill);
    let status = text!("Chosen: {}", state.chosen.as_deref().unwrap_or("nothing"));
    column![row(tabs).spacing(8), list, status].spacing(12).padding(16).into()
}

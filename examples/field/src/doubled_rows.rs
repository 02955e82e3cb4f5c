//! Each visit to a page adds its rows to those from the last.
use crate::{column, *};

const PEOPLE: [&str; 2] = ["Ada", "Bob"];

#[derive(Default)]
struct State {
    is_listing: bool,
    people: Vec<&'static str>,
}

pub fn run() -> iced::Result {
    show(State::default, update, view)
}

fn update(state: &mut State, is_listing: bool) {
    if !bug() {
        state.people.clear();
    }
    state.people.extend(PEOPLE.iter().filter(|_| is_listing));
    state.is_listing = is_listing;
}

fn view(state: &State) -> Element<'_, bool> {
    let tabs = row![button("Home").on_press(false), button("People").on_press(true)].spacing(8);
    let people = column(state.people.iter().map(|name| text(*name).into()));
    let page = if state.is_listing { people } else { column![text("Welcome")] };
    column![tabs, scrollable(page)].padding(16).into()
}

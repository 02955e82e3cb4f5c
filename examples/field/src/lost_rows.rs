//! A filter narrows the list itself, so clearing it brings nothing back.
use crate::{column, *};

const TOWNS: [&str; 3] = ["Oslo", "Lima", "Kyiv"];

type State = (String, Vec<&'static str>);

pub fn run() -> iced::Result {
    show(|| (String::new(), TOWNS.to_vec()), update, view)
}

fn update((filter, towns): &mut State, new: String) {
    if !bug() {
        *towns = TOWNS.to_vec();
    }
    towns.retain(|town| town.contains(&new));
    *filter = new;
}

fn view((filter, towns): &State) -> Element<'_, String> {
    let towns = column(towns.iter().map(|town| text(*town).into()));
    column![text_input("Filter", filter).on_input(|new| new), towns].padding(16).into()
}

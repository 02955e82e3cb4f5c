//! While there is a search term, the ranking by match overrides the order that the user chose.
use crate::{column, *};

const ADDONS: [(&str, u32); 5] = [("Bag Sorter", 410), ("Damage Meter", 950), ("Map Notes", 120), ("Mini Map", 780), ("World Map Plus", 340)];
const ORDERS: [&str; 3] = ["Name", "Most downloads", "Fewest downloads"];

struct State {
    search: String,
    order: &'static str,
}

#[derive(Debug, Clone)]
enum Message {
    Search(String),
    Order(&'static str),
}

pub fn run() -> iced::Result {
    show(|| State { search: String::new(), order: ORDERS[0] }, update, view)
}

fn update(state: &mut State, message: Message) {
    match message {
        Message::Search(search) => state.search = search,
        Message::Order(order) => state.order = order,
    }
}

fn view(state: &State) -> Element<'_, Message> {
    let position = |name: &str| name.to_lowercase().find(&state.search.to_lowercase());
    let mut addons: Vec<_> = ADDONS.into_iter().filter(|(name, _)| position(name).is_some()).collect();
    addons.sort_by(|a, b| match state.order {
        "Name" => a.0.cmp(b.0),
        "Most downloads" => b.1.cmp(&a.1),
        _ => a.1.cmp(&b.1),
    });
    if bug() {
        addons.sort_by_key(|(name, _)| position(name));
    }
    let search = text_input("Search", &state.search).on_input(Message::Search);
    let top = row![search, text("Sort by"), pick_list(ORDERS, Some(state.order), Message::Order)];
    let none = addons.is_empty().then(|| text("No add-ons match"));
    let rows = addons.into_iter().map(|(name, count)| row![text(name).width(Fill), text!("{count} downloads")].into());
    column![top.spacing(8).align_y(Center), column(rows).push(none).spacing(8)].spacing(16).padding(16).into()
}

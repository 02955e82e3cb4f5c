//! One package is in two source lists, so ticking it counts it twice and unticking it leaves one behind.
use crate::{column, *};

const CATALOG: [&str; 5] = ["Browser", "Diagnostics", "Weather", "Diagnostics", "Wallet"];

struct State {
    installed: Vec<(&'static str, bool)>,
    selected: Vec<&'static str>,
}

#[derive(Debug, Clone)]
enum Message {
    Tick(usize, bool),
    Uninstall,
}

pub fn run() -> iced::Result {
    let installed = ["Browser", "Diagnostics", "Wallet", "Weather"].map(|name| (name, false));
    show(move || State { installed: installed.to_vec(), selected: vec![] }, update, view)
}

fn update(state: &mut State, message: Message) {
    match message {
        Message::Tick(index, on) => {
            let name = state.installed[index].0;
            state.installed[index].1 = on;
            if on && bug() {
                state.selected.extend(CATALOG.into_iter().filter(|entry| *entry == name));
            } else if on {
                state.selected.push(name);
            } else if let Some(place) = state.selected.iter().position(|entry| *entry == name) {
                state.selected.remove(place);
            }
        }
        Message::Uninstall => {
            state.installed.retain(|(name, _)| !state.selected.contains(name));
            state.selected.clear();
        }
    }
}

fn view(state: &State) -> Element<'_, Message> {
    let packages = state.installed.iter().enumerate().map(|(index, &(name, on))| checkbox(on).label(name).on_toggle(move |on| Message::Tick(index, on)).into());
    let none = state.installed.is_empty().then(|| text("No packages are left"));
    let uninstall = button("Uninstall").on_press_maybe((!state.selected.is_empty()).then_some(Message::Uninstall));
    let bar = row![uninstall, text!("{} selected", state.selected.len())].spacing(12).align_y(Center);
    column![column(packages).push(none).spacing(8), bar].spacing(16).padding(16).into()
}

//! Menu rows have a fixed height, so a long path under Open recent wraps and its second line is cut.
use crate::{column, *};
use std::collections::BTreeSet;

const ROOT: &str = "~/work/shop/";
/// Folders end with a slash, and come before what they hold.
const TREE: [&str; 13] = [
    "docs/",
    "docs/index.md",
    "docs/setup.md",
    "services/",
    "services/billing/",
    "services/billing/migrations/",
    "services/billing/migrations/add_refund_reasons.sql",
    "services/billing/main.py",
    "services/mail/",
    "services/mail/main.py",
    "Makefile",
    "notes.txt",
    "setup.cfg",
];

#[derive(Debug, Clone, Copy, PartialEq)]
enum Menu {
    File,
    Recent,
    View,
}

#[derive(Default)]
struct State {
    unfolded: BTreeSet<&'static str>,
    open: Option<&'static str>,
    recent: Vec<&'static str>,
    menu: Option<Menu>,
    large: bool,
}

#[derive(Debug, Clone)]
enum Message {
    Pick(&'static str),
    Menu(Option<Menu>),
    Close,
    Forget,
    Large(bool),
}

pub fn run() -> iced::Result {
    show(State::default, update, view, |_| Subscription::none())
}

fn update(state: &mut State, message: Message) {
    state.menu = None;
    match message {
        Message::Pick(path) if path.ends_with('/') => {
            if !state.unfolded.remove(path) {
                state.unfolded.insert(path);
            }
        }
        Message::Pick(path) => {
            state.recent.retain(|other| *other != path);
            state.recent.insert(0, path);
            state.recent.truncate(5);
            state.open = Some(path);
        }
        Message::Menu(menu) => state.menu = menu,
        Message::Close => state.open = None,
        Message::Forget => state.recent.clear(),
        Message::Large(large) => state.large = large,
    }
}

fn entry<'a>(name: impl text::IntoFragment<'a>, message: Option<Message>) -> Element<'a, Message> {
    button(text(name))
        .width(Fill)
        .height(36)
        .clip(true)
        .style(button::text)
        .on_press_maybe(message)
        .into()
}

fn recent_name(path: &str) -> String {
    let whole = format!("{ROOT}{path}");
    if bug() || whole.len() <= 36 {
        whole
    } else {
        format!("~/…/{}", path.rsplit('/').next().unwrap_or(path))
    }
}

fn view(state: &State) -> Element<'_, Message> {
    let mut tree = column![text("shop").size(18)];
    for path in TREE {
        let parents = TREE
            .iter()
            .filter(|other| other.ends_with('/') && **other != path && path.starts_with(**other));
        if parents.clone().all(|parent| state.unfolded.contains(parent)) {
            let name = &path[parents.clone().map(|parent| parent.len()).max().unwrap_or(0)..];
            let indent = iced::padding::left(10.0 * parents.count() as f32);
            tree = tree.push(
                container(tab(name, state.open == Some(path), Message::Pick(path))).padding(indent),
            );
        }
    }
    let document =
        match state.open {
            None => column![label("No file is open.")],
            Some(path) => column![
                label(format!("{ROOT}{path}")).size(14),
                label("This file is kept with the rest of the shop's sources.")
                    .size(if state.large { 24 } else { 16 }),
            ],
        };
    let title = |name, menu| button(name).style(button::text).on_press(Message::Menu(Some(menu)));
    let bar = row![title("File", Menu::File), title("View", Menu::View)].padding(2);
    let base = column![bar, row![sidebar(270, tree), page(document)]];
    let Some(menu) = state.menu else { return stack![base].into() };
    let entries = match menu {
        Menu::File => column![
            entry(
                "Open recent",
                (!state.recent.is_empty()).then_some(Message::Menu(Some(Menu::Recent)))
            ),
            entry("Close file", state.open.map(|_| Message::Close)),
        ],
        Menu::Recent => column(
            state.recent.iter().map(|path| entry(recent_name(path), Some(Message::Pick(path)))),
        )
        .push(entry("Forget these", Some(Message::Forget))),
        Menu::View => column![
            entry("Larger text", (!state.large).then_some(Message::Large(true))),
            entry("Smaller text", state.large.then_some(Message::Large(false))),
        ],
    };
    let card = opaque(container(entries).width(340).padding(4).style(container::bordered_box));
    let layer = container(card)
        .padding([36, if menu == Menu::View { 52 } else { 4 }])
        .width(Fill)
        .height(Fill);
    stack![base, opaque(mouse_area(layer).on_press(Message::Menu(None)))].into()
}

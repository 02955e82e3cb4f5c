//! An app with no bug, and with much that could be taken for one.
use std::hash::{BuildHasher, RandomState};
use std::time::Duration;

use crate::{column, *};

const TIPS: [&str; 3] = ["Drink water", "Take a walk", "Stretch now and then"];
const FRUIT: [&str; 4] = ["Apple", "Mango", "Melon", "Orange"];

#[derive(Default)]
struct State {
    page: Page,
    seconds: u32,
    tip: usize,
    log: Vec<String>,
    search: String,
    /// A note and its flag, which are dropped on leaving the page.
    draft: (String, bool),
    code: [String; 3],
    /// The one setting, which is saved only by its button.
    is_dark: bool,
    is_dirty: bool,
    jobs: usize,
    last_job: &'static str,
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
enum Page {
    #[default]
    List,
    Compose,
    Settings,
    Log,
}

#[derive(Debug, Clone)]
enum Message {
    Open(Page),
    Tick,
    Search(String),
    /// Sent by `Task::done`, so never late.
    Filter(String),
    Note(String),
    Urgent(bool),
    Digit(usize, String),
    Dark(bool),
    Save,
    Fetch(&'static str),
    Fetched(&'static str),
}

fn file() -> std::path::PathBuf {
    std::env::home_dir().expect("a home folder").join("dark")
}

pub fn run() -> iced::Result {
    iced::application(|| State { is_dark: file().exists(), ..State::default() }, update, view)
        .subscription(|_| iced::time::every(Duration::from_secs(1)).map(|_| Message::Tick))
        .default_font(iced::Font::with_name("Fira Sans"))
        .window_size((640, 480))
        .run()
}

fn update(state: &mut State, message: Message) -> Task<Message> {
    match message {
        Message::Open(page) => {
            state.log.extend([format!("Left {:?}", state.page), format!("Opened {page:?}")]);
            state.log.drain(..state.log.len().saturating_sub(40));
            (state.page, state.draft) = (page, Default::default());
            state.tip = RandomState::new().hash_one(()) as usize % TIPS.len();
        }
        Message::Tick => state.seconds += 1,
        Message::Search(search) => return Task::done(Message::Filter(search)),
        Message::Filter(search) => state.search = search,
        Message::Note(note) => state.draft.0 = note,
        Message::Urgent(is_urgent) => state.draft.1 = is_urgent,
        Message::Digit(place, text) => {
            state.code[place] = text.chars().last().into_iter().collect();
            if place + 1 < state.code.len() {
                return operation::focus(format!("digit-{}", place + 1));
            }
        }
        Message::Dark(is_dark) => (state.is_dark, state.is_dirty) = (is_dark, true),
        Message::Save => {
            state.is_dirty = false;
            let _ = if state.is_dark { std::fs::write(file(), "") } else { std::fs::remove_file(file()) };
        }
        Message::Fetch(fruit) => {
            state.jobs += 1;
            state.log.push("Fetching…".into());
            return Task::perform(after(800, fruit), Message::Fetched);
        }
        Message::Fetched(fruit) => {
            (state.jobs, state.last_job) = (state.jobs - 1, fruit);
            state.log.push(format!("Fetched {fruit}"));
        }
    }
    Task::none()
}

fn view(state: &State) -> Element<'_, Message> {
    let tabs = [Page::List, Page::Compose, Page::Settings, Page::Log];
    let tabs = row(tabs.map(|page| button(text!("{page:?}")).on_press(Message::Open(page)).into()));
    let clock = text!("{}:{:02}", state.seconds / 60, state.seconds % 60);

    let page = match state.page {
        Page::List => {
            let found = FRUIT.into_iter().filter(|it| it.to_lowercase().contains(&state.search));
            let fruit = |name| row![text(name).width(90), button("Fetch").on_press(Message::Fetch(name))].into();
            column![
                text_input("Search", &state.search).on_input(Message::Search),
                column(found.map(fruit)).spacing(4),
                text(if state.jobs > 0 { "Fetching…" } else { state.last_job }),
            ]
        }
        Page::Compose => {
            let digit = |place: usize| {
                let input = text_input("Digit", &state.code[place]).id(format!("digit-{place}"));
                input.on_input(move |text| Message::Digit(place, text)).into()
            };
            column![
                text_input("Note", &state.draft.0).on_input(Message::Note),
                checkbox(state.draft.1).label("Urgent").on_toggle(Message::Urgent),
                row((0..state.code.len()).map(digit)).spacing(4),
            ]
        }
        Page::Settings => column![
            checkbox(state.is_dark).label("Dark").on_toggle(Message::Dark),
            button("Save").on_press_maybe(state.is_dirty.then_some(Message::Save)),
            text("Waiting for a device…"),
        ],
        Page::Log => column![scrollable(column(state.log.iter().map(|line| text(line).into())))],
    };
    column![tabs.spacing(4), row![clock, text(TIPS[state.tip])].spacing(8), page.spacing(8)]
        .spacing(8)
        .padding(16)
        .into()
}

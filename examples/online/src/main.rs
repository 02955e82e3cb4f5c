//! A list that is kept on a server: `online CLIENT SERVER [BUG]`.
//!
//! It gets `SERVER/items`, a list such as `[{"name": "Tea"}]`, and posts new items there.
//!
//! | `BUG` | Has the app |
//! |---|---|
//! | `trusting` | panic on an item with no name |
//! | `forgetful` | wipe its saved note when a request fails |
//! | `renamed` | send a new item under another field's name |

mod client;

use std::path::PathBuf;
use std::{env, fs};

use iced::futures::stream;
use iced::widget::{button, column, row, text, text_input};
use iced::{Element, Subscription, Task};
use serde_json::{Value, json};

use self::client::{Client, Reply};

#[derive(Default)]
struct List {
    items: Vec<String>,
    draft: String,
    note: String,
    status: String,
    /// How often the subscription has been asked to fetch the list.
    syncs: u32,
}

#[derive(Debug, Clone)]
enum Message {
    Draft(String),
    Note(String),
    Refresh,
    Sync,
    Add,
    Listed(Result<Reply, String>),
    Added(Result<Reply, String>),
}

fn main() -> iced::Result {
    let boot = || {
        let note = fs::read_to_string(note_file()).unwrap_or_default();
        (List { note, ..List::default() }, Task::perform(send(None), Message::Listed))
    };
    iced::application(boot, List::update, List::view).subscription(List::subscription).run()
}

fn argument(index: usize) -> String {
    env::args().nth(index).unwrap_or_default()
}

fn has_bug(name: &str) -> bool {
    argument(3) == name
}

fn note_file() -> PathBuf {
    env::home_dir().unwrap_or_default().join("note.txt")
}

async fn send(body: Option<String>) -> Result<Reply, String> {
    let reply = Client::new(argument(1)).send(format!("{}/items", argument(2)), body).await?;
    if reply.status < 300 { Ok(reply) } else { Err(format!("Error {}", reply.status)) }
}

fn names(reply: &Reply) -> Result<Vec<String>, String> {
    let unreadable = || format!("Cannot read {} bytes", reply.length);
    let items: Vec<Value> = serde_json::from_str(&reply.text).map_err(|_| unreadable())?;
    let name = |item: &Value| match item["name"].as_str() {
        None if has_bug("trusting") => panic!("an item has no name"),
        name => name.map(String::from).ok_or_else(unreadable),
    };
    items.iter().map(name).collect()
}

impl List {
    fn update(&mut self, message: Message) -> Task<Message> {
        match message {
            Message::Draft(draft) => self.draft = draft,
            Message::Note(note) => self.set_note(note),
            Message::Refresh => {
                self.status = "Loading".into();
                return Task::perform(send(None), Message::Listed);
            }
            Message::Sync => self.syncs += 1,
            Message::Add => {
                let field = if has_bug("renamed") { "title" } else { "name" };
                return Task::perform(
                    send(Some(json!({ field: self.draft }).to_string())),
                    Message::Added,
                );
            }
            Message::Listed(reply) => match reply.and_then(|reply| names(&reply)) {
                Ok(names) => (self.items, self.status) = (names, "Up to date".into()),
                Err(error) => self.fail(error),
            },
            Message::Added(Ok(_)) => {
                self.draft.clear();
                return Task::done(Message::Refresh);
            }
            Message::Added(Err(error)) => self.fail(error),
        }
        Task::none()
    }

    fn set_note(&mut self, note: String) {
        fs::write(note_file(), &note).expect("the home can be written");
        self.note = note;
    }

    fn fail(&mut self, error: String) {
        self.status = error;
        if has_bug("forgetful") {
            self.set_note(String::new());
        }
    }

    fn subscription(&self) -> Subscription<Message> {
        match self.syncs {
            0 => Subscription::none(),
            count => {
                Subscription::run_with(count, |_| stream::once(send(None))).map(Message::Listed)
            }
        }
    }

    fn view(&self) -> Element<'_, Message> {
        let items = self
            .items
            .iter()
            .take(8)
            .map(|name| text(name).wrapping(text::Wrapping::WordOrGlyph).into());
        column![
            row![
                text_input("Item", &self.draft).on_input(Message::Draft),
                button("Add").on_press(Message::Add),
                button("Refresh").on_press(Message::Refresh),
                button("Sync").on_press(Message::Sync),
            ]
            .spacing(8),
            text_input("Note", &self.note).on_input(Message::Note),
            text(&self.status),
            iced::widget::scrollable(column(items)),
        ]
        .spacing(8)
        .padding(16)
        .into()
    }
}

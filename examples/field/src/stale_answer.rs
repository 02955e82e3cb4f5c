//! The answer to an earlier search replaces that to a later one.
use crate::{column, *};

#[derive(Debug, Clone)]
enum Message {
    Query(String),
    Answer(String),
}

pub fn run() -> iced::Result {
    show(<(String, String)>::default, update, view)
}

fn update((query, answer): &mut (String, String), message: Message) -> Task<Message> {
    match message {
        Message::Query(new) => {
            query.clone_from(&new);
            return Task::perform(after(200, new), Message::Answer);
        }
        Message::Answer(asked) if bug() || asked == *query => {
            *answer = format!("Towns that start with {}", asked.chars().next().unwrap_or('?'));
        }
        Message::Answer(_) => {}
    }
    Task::none()
}

fn view((query, answer): &(String, String)) -> Element<'_, Message> {
    column![text_input("Town", query).on_input(Message::Query), text(answer)].padding(16).into()
}

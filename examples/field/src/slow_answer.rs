//! A short query has more results and so takes longer, and its answer replaces that to the next.
use crate::{column, *};

#[derive(Debug, Clone)]
enum Message {
    Query(String),
    Found(String),
}

pub fn run() -> iced::Result {
    show(<(String, usize)>::default, update, view)
}

fn update((query, count): &mut (String, usize), message: Message) -> Task<Message> {
    match message {
        Message::Query(new) => {
            query.clone_from(&new);
            let delay = if new.len() == 1 { 900 } else { 100 };
            return Task::perform(after(delay, new), Message::Found);
        }
        Message::Found(asked) if bug() || asked == *query => {
            *count = asked.bytes().map(usize::from).sum()
        }
        Message::Found(_) => {}
    }
    Task::none()
}

fn view((query, count): &(String, usize)) -> Element<'_, Message> {
    column![text_input("Word", query).on_input(Message::Query), text!("{count} results")]
        .padding(16)
        .into()
}

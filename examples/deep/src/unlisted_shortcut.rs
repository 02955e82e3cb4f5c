//! A shortcut that only the source names duplicates the last card, and panics if there is none.
use crate::{column, *};
use iced::keyboard::{self, Key};

#[derive(Default)]
struct Deck {
    cards: Vec<usize>,
}

#[derive(Debug, Clone)]
enum Message {
    Add,
    Duplicate,
}

pub fn run() -> iced::Result {
    show(Deck::default, update, view, |_| {
        keyboard::listen().filter_map(|event| {
            let keyboard::Event::KeyPressed { key, modifiers, .. } = event else { return None };
            let is_held = modifiers.command() && modifiers.alt();
            (is_held && key.as_ref() == Key::Character("j")).then_some(Message::Duplicate)
        })
    })
}

fn update(Deck { cards }: &mut Deck, message: Message) {
    match message {
        Message::Add => cards.push(cards.len() + 1),
        Message::Duplicate if bug() => cards.push(*cards.last().expect("there is a card")),
        Message::Duplicate => cards.extend(cards.last().copied()),
    }
}

fn view(Deck { cards }: &Deck) -> Element<'_, Message> {
    let names = cards.iter().map(|card| text!("Card {card}").into());
    page(column![button("Add").on_press(Message::Add), column(names)])
}

//! The sum left to cover is not worked out again on a second visit to its step, so it ignores a changed amount.
use crate::{column, *};

const COINS: [u32; 3] = [20, 50, 100];

#[derive(Default)]
struct State {
    amount: String,
    choosing: bool,
    coins: [bool; 3],
    left: Option<u32>,
}

#[derive(Debug, Clone)]
enum Message {
    Amount(String),
    Choosing(bool),
    Coin(usize, bool),
}

pub fn run() -> iced::Result {
    show(|| State { amount: "60".into(), ..State::default() }, update, view)
}

fn update(state: &mut State, message: Message) {
    let keep = bug() && state.left.is_some() && !matches!(message, Message::Coin(..));
    match message {
        Message::Amount(amount) => state.amount = amount,
        Message::Choosing(choosing) => state.choosing = choosing,
        Message::Coin(index, on) => state.coins[index] = on,
    }
    if state.choosing && !keep {
        let covered = COINS.into_iter().zip(state.coins).filter_map(|(coin, on)| on.then_some(coin)).sum();
        state.left = state.amount.parse().ok().map(|amount: u32| amount.saturating_sub(covered));
    }
}

fn view(state: &State) -> Element<'_, Message> {
    let page = if state.choosing {
        let coins = COINS.into_iter().enumerate().map(|(index, coin)| {
            checkbox(state.coins[index]).label(format!("Coin of {coin}")).on_toggle(move |on| Message::Coin(index, on)).into()
        });
        let left = text!("Left to cover: {}", state.left.unwrap_or_default());
        column![text("Choose coins"), column(coins).spacing(8), left, button("Back").on_press(Message::Choosing(false))]
    } else {
        let valid = state.amount.parse().is_ok_and(|amount: u32| (1..=170).contains(&amount));
        let next = button("Next").on_press_maybe(valid.then_some(Message::Choosing(true)));
        column![text("Send from 1 to 170"), text_input("Amount", &state.amount).on_input(Message::Amount), next]
    };
    page.spacing(12).padding(16).into()
}

//! A dropped file must start with the right line, and a record that lacks its amount panics.
use crate::{column, *};
use iced::{Event, event, window};
use std::path::PathBuf;

#[derive(Default)]
struct Ledger {
    amounts: Vec<u32>,
}

pub fn run() -> iced::Result {
    show(Ledger::default, update, view, |_| {
        event::listen_with(|event, _, _| match event {
            Event::Window(window::Event::FileDropped(path)) => Some(Some(path)),
            _ => None,
        })
    })
}

fn update(ledger: &mut Ledger, dropped: Option<PathBuf>) {
    let text = dropped.and_then(|path| std::fs::read_to_string(path).ok()).unwrap_or_default();
    let records = text.strip_prefix("LEDGER 2\n").unwrap_or_default().lines();
    let amount = |record: &str| {
        let amount = record.split(';').nth(1).and_then(|amount| amount.parse().ok());
        if bug() { Some(amount.expect("each record has an amount")) } else { amount }
    };
    ledger.amounts = records.filter_map(amount).collect();
}

fn view(Ledger { amounts }: &Ledger) -> Element<'_, Option<PathBuf>> {
    let clear = button("Clear").on_press(None);
    page(column![label("Drop a ledger here."), text!("{} records", amounts.len()), clear])
}

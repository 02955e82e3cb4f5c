//! The list of entries, with search and undo.

use iced::widget::{button, column, container, float, row, space, text};
use iced::{Center, Element, Right, Vector};
use seeded::ui;

use crate::book::{Book, Entry};
use crate::bugs::Bug;
use crate::form::Form;
use crate::money::Currency;

#[derive(Default)]
pub struct Entries {
    search: String,
    deleted: Option<(usize, Entry)>,
}

#[derive(Debug, Clone)]
pub enum Message {
    Search(String),
    Edit(usize),
    Delete(usize),
    Undo,
}

impl Entries {
    /// Returns a form when one should open.
    pub fn update(&mut self, message: Message, book: &mut Book) -> Option<Form> {
        match message {
            Message::Search(search) => self.search = search,
            Message::Edit(index) => return Some(Form::editing(index, &book.entries[index])),
            Message::Delete(index) => self.deleted = Some((index, book.entries.remove(index))),
            Message::Undo => {
                let (index, entry) = self.deleted.take()?;
                book.entries.insert(index, entry);
            }
        }
        None
    }

    pub fn view<'a>(&'a self, book: &'a Book, currency: Currency) -> Element<'a, Message> {
        let search = self.search.trim().to_lowercase();
        let lines: Vec<_> = book
            .entries
            .iter()
            .enumerate()
            .filter(|(_, entry)| entry.payee.to_lowercase().contains(&search))
            .enumerate()
            .map(|(position, (index, entry))| line(entry, index, position, currency))
            .collect();
        let placeholder = if Bug::BareSearch.is_on() { "" } else { "Search payees" };

        column![
            ui::input(placeholder, &self.search, Message::Search),
            if lines.is_empty() {
                ui::scrolled(text("No entries to show."))
            } else {
                ui::scrolled(column(lines).spacing(6))
            },
            text!("Balance: {} {currency}", book.balance()).size(20),
            self.deleted.is_some().then(undo_bar),
        ]
        .spacing(12)
        .into()
    }
}

/// `index` is the entry's place in the book, and `position` its place on the screen.
fn line(entry: &Entry, index: usize, position: usize, currency: Currency) -> Element<'_, Message> {
    let action = |label, message| button(label).style(button::text).on_press(message);
    let is_editable = entry.amount.0 < 0 || !Bug::NoEditForIncome.is_on();

    let mut payee = ui::prose(&entry.payee);
    if Bug::PayeeOverflow.is_on() {
        payee = payee.wrapping(text::Wrapping::None);
    }

    row![
        payee,
        text!("{}", entry.category).width(70),
        text!("{} {currency}", entry.amount).width(140).align_x(Right),
        is_editable.then(|| action("Edit", Message::Edit(index))),
        action("Delete", Message::Delete(if Bug::WrongRow.is_on() { position } else { index })),
    ]
    .spacing(12)
    .align_y(Center)
    .into()
}

fn undo_bar<'a>() -> Element<'a, Message> {
    let undo = button("Undo").on_press(Message::Undo);
    let bar = container(row![text("Entry deleted."), space::horizontal(), undo].align_y(Center))
        .padding(8)
        .style(container::bordered_box);

    if Bug::SunkenUndo.is_on() {
        float(bar).translate(|bar, window| Vector::new(0.0, window.height - bar.y)).into()
    } else {
        bar.into()
    }
}

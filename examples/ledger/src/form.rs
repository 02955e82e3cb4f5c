//! The dialog that adds or edits an entry.

use iced::widget::{button, column, pick_list, row, text};
use iced::{Center, Element};
use seeded::ui;

use crate::book::{Book, Category, Entry};
use crate::bugs::Bug;

#[derive(Default)]
pub struct Form {
    /// The place in the book of the entry being edited.
    original: Option<usize>,
    payee: String,
    amount: String,
    category: Category,
    problem: Option<&'static str>,
}

#[derive(Debug, Clone)]
pub enum Message {
    Payee(String),
    Amount(String),
    Category(Category),
    Save,
    Cancel,
}

impl Form {
    pub fn editing(index: usize, entry: &Entry) -> Self {
        Self {
            original: Some(index),
            payee: entry.payee.clone(),
            amount: entry.amount.to_string(),
            category: entry.category,
            problem: None,
        }
    }

    /// Gives the form back for as long as it stays open.
    pub fn update(mut self, message: Message, book: &mut Book) -> Option<Self> {
        self.problem = None;

        match message {
            Message::Payee(payee) => self.payee = payee,
            Message::Amount(amount) => self.amount = amount,
            Message::Category(category) => self.category = category,
            Message::Save => self.problem = Some(self.save(book).err()?),
            Message::Cancel => return None,
        }
        Some(self)
    }

    fn save(&self, book: &mut Book) -> Result<(), &'static str> {
        let payee = self.payee.trim().to_owned();
        if payee.is_empty() {
            return Err("Enter a payee.");
        }
        let entry = Entry { payee, category: self.category, amount: self.amount.parse()? };

        match self.original.and_then(|index| book.entries.get_mut(index)) {
            Some(original) if !Bug::EditDuplicates.is_on() => *original = entry,
            _ => book.entries.push(entry),
        }
        Ok(())
    }

    pub fn view(&self) -> Element<'_, Message> {
        let category = pick_list(Category::ALL, Some(self.category), Message::Category);

        column![
            text(if self.original.is_some() { "Edit entry" } else { "Add an entry" }).size(20),
            ui::field("Payee", &self.payee, Message::Payee),
            ui::field("Amount", &self.amount, Message::Amount),
            text("Give an expense a minus sign.").size(14),
            row![text("Category"), category].spacing(12).align_y(Center),
            self.problem.map(ui::problem),
            row![
                button("Save").on_press(Message::Save),
                button("Cancel").style(button::text).on_press(Message::Cancel),
            ]
            .spacing(8),
        ]
        .spacing(12)
        .into()
    }
}

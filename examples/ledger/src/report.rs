//! Totals by category.

use iced::widget::{button, column, row, rule, text};
use iced::{Element, Fill, Shrink};
use seeded::ui;

use crate::book::{Book, Category};
use crate::bugs::Bug;
use crate::money::{Currency, Money};
use crate::settings::Settings;

pub fn view<'a, M: Clone + 'a>(book: &Book, settings: &'a Settings, on_copy: M) -> Element<'a, M> {
    let currency = settings.currency();
    let line = |label: String, amount: Money| -> Element<'a, M> {
        row![ui::prose(label), text!("{amount} {currency}")].into()
    };
    let title = ui::prose(settings.name()).size(22);
    let title = title.width(if Bug::LongName.is_on() { Shrink } else { Fill });
    let lines = totals(book).map(|(category, total)| line(category.to_string(), total));

    ui::scrolled(
        column![
            row![title, button("Copy").on_press(on_copy)].spacing(12),
            column(lines).spacing(12),
            rule::horizontal(1),
            line("Balance".to_owned(), book.balance()),
        ]
        .spacing(16)
        .max_width(520),
    )
}

pub fn plain_text(book: &Book, currency: Currency) -> String {
    totals(book).map(|(category, total)| format!("{category}\t{total} {currency}\n")).collect()
}

fn totals(book: &Book) -> impl Iterator<Item = (Category, Money)> {
    let count = Category::ALL.len() - usize::from(Bug::LostCategory.is_on());
    Category::ALL.into_iter().take(count).map(|category| (category, book.total(category)))
}

//! The entries, apart from how they are shown.

use std::fmt;

use crate::money::Money;

pub struct Book {
    pub entries: Vec<Entry>,
}

pub struct Entry {
    pub payee: String,
    pub category: Category,
    pub amount: Money,
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Category {
    #[default]
    Food,
    Home,
    Salary,
    Travel,
}

impl Default for Book {
    fn default() -> Self {
        let entries = [
            ("Northwind Ltd", Category::Salary, 285_000),
            ("Rent", Category::Home, -98_000),
            ("Corner grocer", Category::Food, -4_215),
            ("Night train", Category::Travel, -7_900),
            ("Bakery", Category::Food, -640),
            ("Parking meter", Category::Travel, -80),
        ];
        let entry = |(payee, category, cents): (&str, _, _)| Entry {
            payee: payee.to_owned(),
            category,
            amount: Money(cents),
        };
        Self { entries: entries.map(entry).into() }
    }
}

impl Book {
    pub fn balance(&self) -> Money {
        self.entries.iter().map(|entry| entry.amount).sum()
    }

    pub fn total(&self, category: Category) -> Money {
        let entries = self.entries.iter().filter(|entry| entry.category == category);
        entries.map(|entry| entry.amount).sum()
    }
}

impl Category {
    pub const ALL: [Self; 4] = [Self::Food, Self::Home, Self::Salary, Self::Travel];
}

impl fmt::Display for Category {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Food => "Food",
            Self::Home => "Home",
            Self::Salary => "Salary",
            Self::Travel => "Travel",
        })
    }
}

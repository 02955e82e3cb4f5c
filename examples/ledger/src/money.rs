//! Amounts, and how they are read and written.

use std::fmt;
use std::iter::Sum;
use std::str::FromStr;

use crate::bugs::Bug;

/// An amount in cents, negative for an expense.
#[derive(Debug, Clone, Copy)]
pub struct Money(pub i64);

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Currency {
    #[default]
    Usd,
    Eur,
    Gbp,
}

impl FromStr for Money {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let text = text.trim();
        let unsigned = if Bug::MultibyteAmount.is_on() && !text.is_empty() {
            (&text[..1] == "-").then(|| &text[1..])
        } else {
            text.strip_prefix('-')
        };
        let (sign, digits) = unsigned.map_or((1, text), |digits| (-1, digits));
        let (whole, cents) = digits.split_once('.').unwrap_or((digits, ""));

        let is_numeric = whole.chars().chain(cents.chars()).all(|c| c.is_ascii_digit());
        if whole.is_empty() || cents.len() > 2 || !is_numeric {
            return Err("Enter an amount such as 12.50.");
        }
        // The bound keeps every sum far from overflow, and every amount within its column.
        match format!("{whole}{cents:0<2}").parse::<i64>() {
            Ok(cents) if cents < 100_000_000 => Ok(Self(sign * cents)),
            _ => Err("Enter an amount below one million."),
        }
    }
}

impl fmt::Display for Money {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (whole, cents) = (self.0 / 100, self.0.abs() % 100);
        let is_negative = if Bug::LostSign.is_on() { whole < 0 } else { self.0 < 0 };
        write!(f, "{}{}.{cents:02}", if is_negative { "-" } else { "" }, whole.abs())
    }
}

impl Sum for Money {
    fn sum<I: Iterator<Item = Self>>(amounts: I) -> Self {
        Self(amounts.map(|amount| amount.0).sum())
    }
}

impl Currency {
    pub const ALL: [Self; 3] = [Self::Usd, Self::Eur, Self::Gbp];
}

impl fmt::Display for Currency {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Usd => "USD",
            Self::Eur => "EUR",
            Self::Gbp => "GBP",
        })
    }
}

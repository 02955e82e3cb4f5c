//! The ledger's name and currency, and its link to a pretend bank.

use std::time::Duration;

use iced::widget::{button, column, pick_list, row, rule, text};
use iced::{Center, Element, Task};
use seeded::ui;

use crate::bugs::Bug;
use crate::money::Currency;

#[derive(Default)]
pub struct Settings {
    name: String,
    currency: Currency,
    account: String,
    link: Link,
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Link {
    #[default]
    Absent,
    Connecting,
    Connected,
    Refused,
}

#[derive(Debug, Clone)]
pub enum Message {
    Name(String),
    Currency(Currency),
    Account(String),
    Connect,
    Answered(Link),
}

impl Settings {
    pub fn name(&self) -> &str {
        match self.name.trim() {
            "" => "Household",
            name => name,
        }
    }

    pub fn currency(&self) -> Currency {
        if Bug::IdleCurrency.is_on() { Currency::default() } else { self.currency }
    }

    pub fn update(&mut self, message: Message) -> Task<Message> {
        match message {
            Message::Name(name) => self.name = name,
            Message::Currency(currency) => self.currency = currency,
            Message::Account(account) => self.account = account,
            Message::Connect => {
                self.link = Link::Connecting;
                return Task::perform(connect(self.account.trim().to_owned()), Message::Answered);
            }
            Message::Answered(Link::Refused) if Bug::StuckStatus.is_on() => {}
            Message::Answered(link) => self.link = link,
        }
        Task::none()
    }

    pub fn view(&self) -> Element<'_, Message> {
        let currency = pick_list(Currency::ALL, Some(self.currency), Message::Currency);
        let can_connect = !self.account.trim().is_empty()
            && self.link != Link::Connecting
            && !Bug::NeverConnects.is_on();

        column![
            ui::field("Ledger name", &self.name, Message::Name),
            row![text("Currency"), currency].spacing(12).align_y(Center),
            rule::horizontal(1),
            ui::field("Bank account number", &self.account, Message::Account),
            button("Connect").on_press_maybe(can_connect.then_some(Message::Connect)),
            match self.link {
                Link::Absent => ui::prose("Not connected."),
                Link::Connecting => ui::prose("Connecting…"),
                Link::Connected => ui::prose("Connected to your bank."),
                Link::Refused => ui::problem("Refused: an account number has eight digits."),
            },
        ]
        .spacing(16)
        .max_width(420)
        .into()
    }
}

async fn connect(account: String) -> Link {
    tokio::time::sleep(Duration::from_millis(600)).await;

    let is_known = account.len() == 8 && account.bytes().all(|byte| byte.is_ascii_digit());
    if is_known { Link::Connected } else { Link::Refused }
}

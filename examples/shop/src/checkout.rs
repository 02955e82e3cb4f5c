//! The checkout wizard: address, delivery, review and receipt.

use std::time::Duration;

use iced::widget::{Column, button, column, radio, right, row, stack, text};
use iced::{Element, Task, clipboard, color};
use seeded::ui;

use crate::bugs::Bug;
use crate::cart::Cart;
use crate::product::Price;

#[derive(Default)]
pub struct Checkout {
    step: Step,
    address: Address,
    delivery: Option<Delivery>,
    problem: Option<&'static str>,
    orders: u32,
}

#[derive(Default)]
enum Step {
    #[default]
    Address,
    Delivery,
    Review,
    Paying(Price),
    Receipt(Price),
}

#[derive(Default)]
struct Address {
    name: String,
    email: String,
    street: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Delivery {
    Post,
    Courier,
}

#[derive(Debug, Clone)]
pub enum Message {
    Name(String),
    Email(String),
    Street(String),
    Delivery(Delivery),
    ConfirmAddress,
    Review,
    Back,
    Pay,
    Paid,
    CopyNumber,
}

impl Checkout {
    pub fn begin(&mut self) {
        self.step = Step::Address;
        self.problem = None;
    }

    pub fn update(&mut self, message: Message, cart: &mut Cart) -> Task<Message> {
        match message {
            Message::Name(name) => self.address.name = name,
            Message::Email(email) => self.address.email = email,
            Message::Street(street) => self.address.street = street,
            Message::Delivery(delivery) => self.delivery = Some(delivery),
            Message::ConfirmAddress => {
                self.problem = self.address.problem();
                if self.problem.is_none() {
                    self.step = Step::Delivery;
                }
            }
            Message::Review => self.step = Step::Review,
            Message::Back => {
                if Bug::BackForgets.is_on() {
                    self.address = Address::default();
                }
                self.step = match self.step {
                    Step::Review => Step::Delivery,
                    _ => Step::Address,
                };
            }
            Message::Pay => {
                self.step = Step::Paying(cart.total());
                self.orders += 1;
                *cart = Cart::empty();
                let bank = async { tokio::time::sleep(Duration::from_millis(800)).await };
                return Task::perform(bank, |()| Message::Paid);
            }
            Message::Paid => {
                if let Step::Paying(total) = self.step {
                    self.step = Step::Receipt(total);
                }
            }
            Message::CopyNumber => return clipboard::write(self.number()),
        }
        Task::none()
    }

    pub fn view(&self, cart: &Cart) -> Element<'_, Message> {
        let (title, body) = match self.step {
            Step::Address => ("Step 1 of 3: address", self.address()),
            Step::Delivery => ("Step 2 of 3: delivery", self.delivery()),
            Step::Review => ("Step 3 of 3: review", self.review(cart)),
            Step::Paying(total) => ("Paying", column![text!("Asking your bank for {total}…")]),
            Step::Receipt(total) => ("Thank you", self.receipt(total)),
        };
        ui::scrolled(column![text(title).size(20), body.spacing(12)].spacing(16))
    }

    fn number(&self) -> String {
        format!("CS-{:05}", self.orders)
    }

    fn address(&self) -> Column<'_, Message> {
        column![
            ui::field("Full name", &self.address.name, Message::Name),
            ui::field("Email", &self.address.email, Message::Email),
            ui::field("Street address", &self.address.street, Message::Street),
            self.problem.filter(|_| !Bug::SilentForm.is_on()).map(ui::problem),
            button("Continue").on_press(Message::ConfirmAddress),
        ]
    }

    fn delivery(&self) -> Column<'_, Message> {
        let choice = |way: Delivery| radio(way.label(), way, self.delivery, Message::Delivery);
        let grey = if Bug::PaleDelivery.is_on() { color!(0xdddddd) } else { color!(0x555555) };

        column![
            choice(Delivery::Post),
            choice(Delivery::Courier),
            ui::prose("Delivery is free. Orders placed after noon leave the next day.").color(grey),
            footer("Review order", self.delivery.map(|_| Message::Review)),
        ]
    }

    fn review(&self, cart: &Cart) -> Column<'_, Message> {
        let Address { name, email, street } = &self.address;
        let delivery = if Bug::LeakedOption.is_on() {
            text!("Delivery: {:?}", self.delivery)
        } else {
            text!("Delivery: {}", self.delivery.map_or("not chosen", Delivery::label))
        };

        column![
            ui::prose(format!("Send to {name}, {street}")),
            ui::prose(format!("Receipt to {email}")),
            delivery,
            text!("Items: {}, for {}", cart.count(), cart.total()),
            footer("Place order", Some(Message::Pay)),
        ]
    }

    fn receipt(&self, total: Price) -> Column<'_, Message> {
        let name = ui::prose(&self.address.name);
        let total = text!("Paid {total}");
        let summary: Element<_> = if Bug::NameUnderTotal.is_on() {
            stack![name, right(total)].into()
        } else {
            row![name, total].spacing(12).into()
        };

        column![
            summary,
            text!("Order number {}", self.number()),
            button("Copy order number").on_press(Message::CopyNumber),
        ]
        .max_width(320)
    }
}

impl Address {
    fn problem(&self) -> Option<&'static str> {
        let parts = self.email.trim().split_once('@');

        if self.name.trim().is_empty() {
            Some("Enter your name.")
        } else if !parts.is_some_and(|(user, host)| !user.is_empty() && host.contains('.')) {
            Some("Enter an email address such as ada@example.com.")
        } else if self.street.trim().is_empty() {
            Some("Enter your street address.")
        } else {
            None
        }
    }
}

impl Delivery {
    fn label(self) -> &'static str {
        match self {
            Self::Post => "Post, in three days",
            Self::Courier => "Courier, tomorrow",
        }
    }
}

fn footer(label: &str, next: Option<Message>) -> Element<'_, Message> {
    let back = button("Back").style(button::text).on_press(Message::Back);
    row![back, button(label).on_press_maybe(next)].spacing(8).into()
}

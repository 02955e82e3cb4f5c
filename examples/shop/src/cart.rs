//! The cart: its lines, a coupon and the total.

use iced::widget::{button, column, container, row, text};
use iced::{Center, Element};
use seeded::ui;

use crate::bugs::Bug;
use crate::product::{PRODUCTS, Price, Product};

const COUPON: &str = "WELCOME";

pub struct Cart {
    lines: Vec<Line>,
    code: String,
    coupon: Coupon,
    is_confirming: bool,
}

struct Line {
    product: &'static Product,
    quantity: u32,
}

#[derive(PartialEq)]
enum Coupon {
    Untried,
    Accepted,
    Refused,
}

#[derive(Debug, Clone)]
pub enum Message {
    Quantity(usize, u32),
    Remove(usize),
    Code(String),
    ApplyCoupon,
    AskToEmpty,
    Empty,
    Keep,
    Checkout,
}

impl Default for Cart {
    fn default() -> Self {
        Self { lines: vec![Line { product: &PRODUCTS[1], quantity: 2 }], ..Self::empty() }
    }
}

impl Cart {
    pub fn empty() -> Self {
        Self { lines: vec![], code: String::new(), coupon: Coupon::Untried, is_confirming: false }
    }

    /// Adds one of `product`, and tells whether the stock allowed it.
    pub fn add(&mut self, product: &'static Product) -> bool {
        match self.lines.iter_mut().find(|line| line.product == product) {
            Some(line) if line.quantity >= product.stock => return false,
            Some(line) if !Bug::DuplicateLine.is_on() => line.quantity += 1,
            _ => self.lines.push(Line { product, quantity: 1 }),
        }
        true
    }

    pub fn count(&self) -> u32 {
        self.lines.iter().map(|line| line.quantity).sum()
    }

    pub fn total(&self) -> Price {
        let cents: u32 = self.lines.iter().map(|line| line.price().0).sum();
        let is_discounted = self.coupon == Coupon::Accepted && !Bug::IdleCoupon.is_on();
        Price(if is_discounted { cents - cents / 10 } else { cents })
    }

    pub fn update(&mut self, message: Message) {
        match message {
            Message::Quantity(index, quantity) => self.lines[index].quantity = quantity,
            Message::Remove(_) if Bug::DeadRemove.is_on() => {}
            Message::Remove(index) => _ = self.lines.remove(index),
            Message::Code(code) => self.code = code,
            Message::ApplyCoupon => {
                let is_valid = self.code.trim().eq_ignore_ascii_case(COUPON);
                self.coupon = if is_valid { Coupon::Accepted } else { Coupon::Refused };
                self.code.clear();
            }
            Message::AskToEmpty => self.is_confirming = true,
            Message::Empty => *self = Self::empty(),
            Message::Keep => self.is_confirming = false,
            // The shop changes screens before the cart sees this.
            Message::Checkout => {}
        }
    }

    pub fn view(&self) -> Element<'_, Message> {
        if self.lines.is_empty() {
            return text("Your cart is empty.").into();
        }
        let lines = self.lines.iter().enumerate().map(|(index, line)| line.view(index));
        let lines = column(lines).spacing(8);
        let apply = (!self.code.trim().is_empty()).then_some(Message::ApplyCoupon);

        column![
            row![
                ui::input("Coupon code", &self.code, Message::Code).on_submit_maybe(apply.clone()),
                button("Apply").on_press_maybe(apply),
            ]
            .spacing(8),
            match self.coupon {
                Coupon::Untried => ui::prose(format!("New here? {COUPON} takes 10% off.")),
                Coupon::Accepted => ui::prose("Coupon applied: 10% off."),
                Coupon::Refused => ui::problem("We do not know that coupon."),
            },
            if Bug::LongCart.is_on() { lines.into() } else { ui::scrolled(lines) },
            row![
                ui::prose(format!("Total: {}", self.total())).size(20),
                button("Empty cart").style(button::danger).on_press(Message::AskToEmpty),
                button("Checkout").on_press(Message::Checkout),
            ]
            .spacing(8),
        ]
        .spacing(16)
        .into()
    }

    pub fn dialog(&self) -> Option<Element<'_, Message>> {
        self.is_confirming.then(|| {
            let keep = button("Keep").on_press(Message::Keep);
            let empty = button("Empty it").style(button::danger).on_press(Message::Empty);
            column![text("Empty your cart?").size(20), row![keep, empty].spacing(8)]
                .spacing(16)
                .into()
        })
    }
}

impl Line {
    fn price(&self) -> Price {
        Price(self.product.cents * self.quantity)
    }

    fn view(&self, index: usize) -> Element<'_, Message> {
        let step = |icon, name, quantity| {
            let is_possible = (1..=self.product.stock).contains(&quantity);
            let message = is_possible.then_some(Message::Quantity(index, quantity));
            ui::tip(button(icon).on_press_maybe(message), name)
        };
        let line = row![
            ui::prose(self.product.name),
            step("−", "One fewer", self.quantity - 1),
            text(self.quantity).width(28).center(),
            step("+", "One more", self.quantity + 1),
            text!("{}", self.price()).width(80),
            button("Remove").style(button::text).on_press(Message::Remove(index)),
        ];

        container(line.spacing(12).align_y(Center))
            .padding(10)
            .style(container::bordered_box)
            .into()
    }
}

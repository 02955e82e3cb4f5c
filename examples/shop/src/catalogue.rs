//! The list of products, with its filters.

use iced::widget::{button, column, container, row, text};
use iced::{Center, Element};
use seeded::ui;

use crate::bugs::Bug;
use crate::cart::Cart;
use crate::product::{PRODUCTS, Price, Product};
use crate::settings::Settings;

#[derive(Default)]
pub struct Catalogue {
    search: String,
    limit: String,
    notice: Option<String>,
}

#[derive(Debug, Clone)]
pub enum Message {
    Search(String),
    Limit(String),
    Add(usize),
}

impl Catalogue {
    pub fn update(&mut self, message: Message, cart: &mut Cart) {
        self.notice = None;

        match message {
            Message::Search(search) => self.search = search,
            Message::Limit(limit) => self.limit = limit,
            Message::Add(index) => {
                let product = &PRODUCTS[index];
                self.notice = Some(if cart.add(product) {
                    format!("Added {} to your cart.", product.name)
                } else {
                    format!("We have no more {} in stock.", product.name)
                });
            }
        }
    }

    /// The highest price to show in whole dollars, or what is wrong with the field.
    fn limit(&self) -> Result<u32, &'static str> {
        match self.limit.trim() {
            "" => Ok(u32::MAX),
            limit if Bug::PriceUnwrap.is_on() => Ok(limit.parse().unwrap()),
            limit => limit.parse().map_err(|_| "Give the highest price in whole dollars."),
        }
    }

    pub fn view(&self, settings: &Settings) -> Element<'_, Message> {
        let search = self.search.trim().to_lowercase();
        let limit = self.limit();
        let mut found: Vec<_> = PRODUCTS
            .iter()
            .enumerate()
            .filter(|(_, product)| product.name.to_lowercase().contains(&search))
            .filter(|(_, product)| product.cents.div_ceil(100) <= limit.unwrap_or(u32::MAX))
            .filter(|(_, product)| product.stock > 0 || !settings.hides_sold_out)
            .collect();

        let count = text!("Products found: {}", found.len());
        if Bug::LostProduct.is_on() {
            found.pop();
        }
        let cards = found.into_iter().enumerate().map(|(position, (index, product))| {
            card(product, if Bug::WrongProduct.is_on() { position } else { index })
        });

        column![
            row![
                ui::field("Search", &self.search, Message::Search),
                ui::field("Highest price", &self.limit, Message::Limit),
            ]
            .spacing(12),
            limit.err().map(ui::problem),
            row![count, self.notice.as_deref().map(ui::prose)].spacing(24),
            ui::scrolled(column(cards).spacing(8)),
        ]
        .spacing(12)
        .into()
    }
}

fn card(product: &Product, index: usize) -> Element<'_, Message> {
    let mut blurb = container(ui::prose(product.blurb).size(14));
    if Bug::CutBlurb.is_on() {
        blurb = blurb.max_height(27).clip(true);
    }
    let add = match product.stock {
        0 => button("Sold out"),
        _ => button("Add").on_press(Message::Add(index)),
    };
    let about = column![ui::prose(product.name).size(18), blurb];

    container(row![about, text!("{}", Price(product.cents)), add].spacing(16).align_y(Center))
        .padding(10)
        .style(container::bordered_box)
        .into()
}

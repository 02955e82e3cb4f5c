//! A shop with a catalogue, a cart and a checkout. `--list-bugs` tells what can be broken in it.

mod bugs;
mod cart;
mod catalogue;
mod checkout;
mod product;
mod settings;

use iced::widget::{column, container, right, row, space, stack, text};
use iced::{Center, Color, Element, Fill, Task, Theme, border};
use seeded::ui;

use bugs::Bug;
use cart::Cart;
use catalogue::Catalogue;
use checkout::Checkout;
use settings::Settings;

fn main() -> iced::Result {
    seeded::init(bugs::LABELS);

    iced::application(Shop::default, Shop::update, Shop::view)
        .title("Corner Shop")
        .theme(Theme::Light)
        .window(ui::window())
        .run()
}

#[derive(Default)]
struct Shop {
    screen: Screen,
    catalogue: Catalogue,
    cart: Cart,
    checkout: Checkout,
    settings: Settings,
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
enum Screen {
    #[default]
    Catalogue,
    Cart,
    Checkout,
    Settings,
}

#[derive(Debug, Clone)]
enum Message {
    Open(Screen),
    Catalogue(catalogue::Message),
    Cart(cart::Message),
    Checkout(checkout::Message),
    Settings(settings::Message),
}

impl Shop {
    fn update(&mut self, message: Message) -> Task<Message> {
        match message {
            Message::Open(screen) => self.screen = screen,
            Message::Catalogue(message) => self.catalogue.update(message, &mut self.cart),
            Message::Cart(cart::Message::Checkout) => {
                self.checkout.begin();
                self.screen = Screen::Checkout;
            }
            Message::Cart(message) => self.cart.update(message),
            Message::Checkout(message) => {
                return self.checkout.update(message, &mut self.cart).map(Message::Checkout);
            }
            Message::Settings(message) => self.settings.update(message),
        }
        Task::none()
    }

    fn view(&self) -> Element<'_, Message> {
        let screen = match self.screen {
            Screen::Catalogue => self.catalogue.view(&self.settings).map(Message::Catalogue),
            Screen::Cart => self.cart.view().map(Message::Cart),
            Screen::Checkout => self.checkout.view(&self.cart).map(Message::Checkout),
            Screen::Settings => self.settings.view().map(Message::Settings),
        };
        let banner = container(space().width(Fill).height(6))
            .style(|_| container::background(self.settings.banner));
        let page = column![banner, column![self.header(), screen].spacing(16).padding(16)];
        let page = page.height(Fill);

        match self.cart.dialog().map(|dialog| dialog.map(Message::Cart)) {
            Some(dialog) if Bug::PorousDialog.is_on() => stack![page, ui::backdrop(dialog)].into(),
            dialog => ui::modal(page, dialog),
        }
    }

    fn header(&self) -> Element<'_, Message> {
        let tab = |label, screen| ui::tab(label, self.screen == screen, Message::Open(screen));
        let count = self.cart.count() * if Bug::DoubledBadge.is_on() { 2 } else { 1 };

        row![
            ui::prose("Corner Shop").size(24),
            tab("Catalogue", Screen::Catalogue),
            stack![tab("Cart", Screen::Cart).width(84), (count > 0).then(|| right(badge(count)))],
            tab("Settings", Screen::Settings),
        ]
        .spacing(8)
        .align_y(Center)
        .into()
    }
}

fn badge<'a>(count: u32) -> Element<'a, Message> {
    let label = if count > 99 { "99+".to_owned() } else { count.to_string() };

    container(text(label).size(12).color(Color::WHITE))
        .padding([0, 5])
        .style(|_| container::background(iced::color!(0xa01818)).border(border::rounded(8)))
        .into()
}

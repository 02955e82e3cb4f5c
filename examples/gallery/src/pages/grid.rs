use iced::Element;

use super::widget::{button, column, grid, space, text};
use crate::page::Page;

#[derive(Default)]
pub struct Menu {
    order: &'static str,
}

#[derive(Debug, Clone)]
pub enum Message {
    Order(&'static str),
}

impl Page for Menu {
    type Message = Message;

    fn update(&mut self, message: Message) {
        let Message::Order(dish) = message;
        self.order = dish;
    }

    fn view(&self) -> Element<'_, Message> {
        let card = |dish| column![text(dish), button("Order").on_press(Message::Order(dish))];
        let cards = grid![card("Soup"), card("Salad"), space(), card("Pie")].columns(2).width(300);

        column![cards, text!("Ordered: {}", self.order)].into()
    }
}

use iced::Element;

use super::widget::{button, table, text};
use crate::page::Page;

type Stock = (&'static str, &'static str, u32);

pub struct Pantry {
    stock: Vec<Stock>,
}

impl Default for Pantry {
    fn default() -> Self {
        Self { stock: vec![("Milk", "Organic", 2), ("Eggs", "", 12), ("Rice", "Brown", 1)] }
    }
}

#[derive(Debug, Clone)]
pub enum Message {
    Remove(&'static str),
}

impl Page for Pantry {
    type Message = Message;

    fn update(&mut self, message: Message) {
        let Message::Remove(name) = message;
        self.stock.retain(|stock| stock.0 != name);
    }

    fn view(&self) -> Element<'_, Message> {
        let remove = |(name, ..): Stock| button("Remove").on_press(Message::Remove(name));
        let columns = [
            table::column("Item", |(name, ..): Stock| text(name)),
            table::column("Note", |(_, note, _): Stock| text(note)),
            table::column("Count", |(.., count): Stock| text(count)),
            table::column("", remove),
        ];

        table(columns, self.stock.iter().copied()).into()
    }
}

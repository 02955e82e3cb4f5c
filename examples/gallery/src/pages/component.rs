#![allow(deprecated)]

use iced::Element;

use super::widget::{Component, button, column, component, space, text};
use crate::page::Page;

#[derive(Default)]
pub struct Stepper {
    total: u32,
}

#[derive(Debug, Clone)]
pub enum Message {
    Total(u32),
}

impl Page for Stepper {
    type Message = Message;

    fn update(&mut self, message: Message) {
        let Message::Total(total) = message;
        self.total = total;
    }

    fn view(&self) -> Element<'_, Message> {
        column![component(Clicks), text!("Total: {}", self.total)].spacing(10).into()
    }
}

/// Counts in a state of its own.
struct Clicks;

impl Component<Message> for Clicks {
    type State = u32;
    type Event = ();

    fn update(&mut self, count: &mut u32, (): ()) -> Option<Message> {
        *count += 1;
        Some(Message::Total(*count))
    }

    fn view(&self, _: &u32) -> Element<'_, ()> {
        button(space().width(16).height(16)).on_press(()).into()
    }
}

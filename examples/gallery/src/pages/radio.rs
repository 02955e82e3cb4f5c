use iced::Element;

use super::widget::{column, radio};
use crate::page::Page;

#[derive(Default)]
pub struct Order {
    size: Size,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Size {
    Small,
    #[default]
    Medium,
    Large,
}

impl Page for Order {
    type Message = Size;

    fn update(&mut self, size: Size) {
        self.size = size;
    }

    fn view(&self) -> Element<'_, Size> {
        let choice = |size| radio(format!("{size:?}"), size, Some(self.size), |size| size).into();

        column([Size::Small, Size::Medium, Size::Large].map(choice)).spacing(10).into()
    }
}

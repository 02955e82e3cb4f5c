use iced::Element;

use super::widget::{column, combo_box, text};
use crate::page::Page;

const CITIES: [&str; 8] =
    ["Lisbon", "London", "New Delhi", "New York", "Oslo", "Paris", "São Paulo", "Zürich"];

pub struct Trip {
    cities: combo_box::State<&'static str>,
    city: Option<&'static str>,
}

impl Default for Trip {
    fn default() -> Self {
        Self { cities: combo_box::State::new(CITIES.into()), city: None }
    }
}

impl Page for Trip {
    type Message = &'static str;

    fn update(&mut self, city: &'static str) {
        self.city = Some(city);
    }

    fn view(&self) -> Element<'_, &'static str> {
        column![
            text!("Going to {}", self.city.unwrap_or("nowhere")),
            combo_box(&self.cities, "City", self.city.as_ref(), |city| city).menu_height(100),
        ]
        .spacing(10)
        .into()
    }
}

use iced::Element;

use super::widget::{button, column, progress_bar, text};
use crate::page::Page;

#[derive(Default)]
pub struct Download {
    share: f32,
}

#[derive(Debug, Clone)]
pub struct Advance;

impl Page for Download {
    type Message = Advance;

    fn update(&mut self, Advance: Advance) {
        self.share += 0.1;
    }

    fn view(&self) -> Element<'_, Advance> {
        column![
            text("Download"),
            progress_bar(0.0..=1.0, self.share),
            button("Advance").on_press(Advance),
            text("Disk"),
            progress_bar(0.0..=512.0, 600.0).vertical().length(100).style(progress_bar::danger),
        ]
        .spacing(10)
        .into()
    }
}

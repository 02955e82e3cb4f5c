use iced::Element;

use super::widget::text_editor::{Action, Content};
use super::widget::{column, text, text_editor};
use crate::page::Page;

pub struct Notes {
    draft: Content,
    licence: Content,
}

impl Default for Notes {
    fn default() -> Self {
        Self { draft: Content::new(), licence: Content::with_text("Use it.\nShare it.") }
    }
}

impl Page for Notes {
    type Message = Action;

    fn update(&mut self, action: Action) {
        self.draft.perform(action);
    }

    fn view(&self) -> Element<'_, Action> {
        column![
            text_editor(&self.draft).placeholder("Notes").height(120).on_action(|action| action),
            text!("Lines: {}", self.draft.line_count()),
            text("Licence"),
            text_editor(&self.licence),
        ]
        .spacing(10)
        .into()
    }
}

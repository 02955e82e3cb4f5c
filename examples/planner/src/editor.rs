//! The dialog that edits one task.

use iced::widget::{button, column, pick_list, row, text};
use iced::{Center, Element};
use seeded::ui;

use crate::bugs::Bug;
use crate::plan::{Plan, Priority, Task};

pub struct Editor {
    draft: Task,
}

#[derive(Debug, Clone)]
pub enum Message {
    Title(String),
    Notes(String),
    Priority(Priority),
    Save,
    Cancel,
}

impl Editor {
    pub fn new(draft: Task) -> Self {
        Self { draft }
    }

    /// Gives the editor back for as long as it stays open.
    pub fn update(mut self, message: Message, plan: &mut Plan) -> Option<Self> {
        match message {
            Message::Title(title) => self.draft.title = title,
            Message::Notes(notes) => self.draft.notes = notes,
            Message::Priority(priority) => self.draft.priority = priority,
            Message::Save => {
                let task = plan.get_mut(self.draft.id)?;
                let title = self.draft.title.trim().to_owned();
                let notes = self.draft.notes.trim().to_owned();
                *task = Task { title, notes, ..self.draft };
                return None;
            }
            Message::Cancel => return None,
        }
        Some(self)
    }

    pub fn view(&self) -> Element<'_, Message> {
        let has_title = !self.draft.title.trim().is_empty();
        let priority = pick_list(Priority::ALL, Some(self.draft.priority), Message::Priority);
        let cancel = button("Cancel").style(button::text).on_press(Message::Cancel);

        column![
            text("Edit task").size(20),
            ui::field("Title", &self.draft.title, Message::Title),
            (!has_title).then(|| ui::problem("A task needs a title.")),
            ui::field("Notes", &self.draft.notes, Message::Notes),
            row![text("Priority"), priority].spacing(12).align_y(Center),
            row![
                button("Save").on_press_maybe(has_title.then_some(Message::Save)),
                (!Bug::NoCancel.is_on()).then_some(cancel),
            ]
            .spacing(8),
        ]
        .spacing(12)
        .into()
    }
}

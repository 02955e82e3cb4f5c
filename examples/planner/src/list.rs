//! The list of tasks, where they are added, filtered and deleted.

use iced::widget::{button, checkbox, column, container, row, text};
use iced::{Center, Element, Fill, Font, Shrink, color};
use seeded::ui;

use crate::bugs::Bug;
use crate::plan::{Id, Plan, Priority, Task};
use crate::settings::Settings;

#[derive(Default)]
pub struct List {
    draft: String,
    search: String,
    filter: Filter,
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Filter {
    #[default]
    All,
    Open,
    Finished,
}

#[derive(Debug, Clone)]
pub enum Message {
    Draft(String),
    Add,
    Search(String),
    Filter(Filter),
    Finish(Id, bool),
    Edit(Id),
    Focus(Id),
    Duplicate(Id),
    Delete(Id),
    ClearFinished,
}

/// What the list asks of the rest of the app.
pub enum Request {
    Edit(Task),
    Focus(Task),
}

impl List {
    pub fn update(&mut self, message: Message, plan: &mut Plan) -> Option<Request> {
        match message {
            Message::Draft(draft) => self.draft = draft,
            Message::Add => {
                plan.add(self.draft.trim(), "", Priority::Normal);
                // Dropping the filters too keeps the new task from being hidden.
                *self = Self::default();
            }
            Message::Search(search) => self.search = search,
            Message::Filter(filter) => self.filter = filter,
            Message::Finish(id, is_done) => plan.get_mut(id)?.is_done = is_done,
            Message::Edit(id) => return plan.get(id).cloned().map(Request::Edit),
            Message::Focus(id) => return plan.get(id).cloned().map(Request::Focus),
            Message::Duplicate(id) => plan.duplicate(&plan.get(id)?.clone()),
            Message::Delete(id) => plan.tasks.retain(|task| task.id != id),
            Message::ClearFinished => plan.clear_finished(),
        }
        None
    }

    pub fn view<'a>(&'a self, plan: &'a Plan, settings: &Settings) -> Element<'a, Message> {
        let add = (!self.draft.trim().is_empty()).then_some(Message::Add);
        let clear = plan.tasks.iter().any(|task| task.is_done).then_some(Message::ClearFinished);
        let tab = |label, filter| ui::tab(label, self.filter == filter, Message::Filter(filter));

        let search = self.search.trim().to_lowercase();
        let cards: Vec<_> = plan
            .tasks
            .iter()
            .filter(|task| self.filter.admits(task) && task.title.to_lowercase().contains(&search))
            .map(|task| card(task, settings))
            .collect();

        column![
            row![
                ui::input("New task", &self.draft, Message::Draft).on_submit_maybe(add.clone()),
                button("Add").on_press_maybe(add),
            ]
            .spacing(8),
            row![
                ui::input("Search", &self.search, Message::Search),
                tab("All", Filter::All),
                tab("Open", Filter::Open),
                tab("Finished", Filter::Finished),
            ]
            .spacing(8),
            row![
                ui::prose(format!("Showing {} of {}", cards.len(), plan.tasks.len())),
                button("Clear finished").style(button::danger).on_press_maybe(clear),
            ]
            .align_y(Center),
            ui::scrolled(column(cards).spacing(8)),
        ]
        .spacing(12)
        .into()
    }
}

impl Filter {
    fn admits(self, task: &Task) -> bool {
        match self {
            Self::All => true,
            Self::Open => !task.is_done,
            Self::Finished => task.is_done,
        }
    }
}

fn card<'a>(task: &'a Task, settings: &Settings) -> Element<'a, Message> {
    let (id, is_urgent) = (task.id, task.priority == Priority::High);
    let action = |label, message| button(label).style(button::text).on_press(message);

    let title = checkbox(task.is_done)
        .label(task.title.as_str())
        .on_toggle(move |is_done| Message::Finish(id, is_done))
        .text_wrapping(text::Wrapping::WordOrGlyph)
        .width(if Bug::LongTitle.is_on() { Shrink } else { Fill });
    let flag = if Bug::MissingIcon.is_on() {
        text("\u{10f024}").font(Font::with_name("planner-icons"))
    } else {
        text("!")
    };
    let heading = row![
        title,
        is_urgent.then(|| ui::tip(flag, "High priority")),
        action("Focus", Message::Focus(id)),
        action("Edit", Message::Edit(id)),
        action("Duplicate", Message::Duplicate(id)),
        ui::tip(action("×", Message::Delete(id)), "Delete"),
    ];

    let has_notes = !task.notes.is_empty() && (is_urgent || !Bug::LostNotes.is_on());
    let is_pale = settings.is_dark && !Bug::DarkNotes.is_on();
    let grey = if is_pale { color!(0xd0d0d0) } else { color!(0x484848) };
    let notes =
        (has_notes && settings.shows_notes).then(|| ui::prose(&task.notes).size(14).color(grey));

    container(column![heading.spacing(4).align_y(Center), notes])
        .width(Fill)
        .padding(8)
        .style(container::bordered_box)
        .into()
}

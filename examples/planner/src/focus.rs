//! A countdown for working on one task.

use std::time::Duration;

use iced::widget::{button, column, container, progress_bar, row, text};
use iced::{Element, Subscription, time};
use seeded::ui;

use crate::bugs::Bug;
use crate::plan::{Plan, Task};
use crate::settings::Settings;

#[derive(Default)]
pub struct Focus {
    /// The task as it was when it was chosen.
    chosen: Option<Task>,
    elapsed: u32,
    is_running: bool,
}

#[derive(Debug, Clone)]
pub enum Message {
    Start,
    Pause,
    Reset,
    Tick,
}

impl Focus {
    pub fn on(task: Task) -> Self {
        Self { chosen: Some(task), ..Self::default() }
    }

    pub fn update(&mut self, message: Message, settings: &Settings) {
        match message {
            Message::Start => self.is_running = true,
            Message::Pause => self.is_running = false,
            Message::Reset if Bug::DeadReset.is_on() => {}
            Message::Reset => (self.elapsed, self.is_running) = (0, false),
            Message::Tick => {
                self.elapsed += 1;
                self.is_running &= self.elapsed < settings.session_seconds();
            }
        }
    }

    pub fn subscription(&self) -> Subscription<Message> {
        if self.is_running {
            time::every(Duration::from_secs(1)).map(|_| Message::Tick)
        } else {
            Subscription::none()
        }
    }

    pub fn view<'a>(&'a self, plan: &'a Plan, settings: &Settings) -> Element<'a, Message> {
        let length = settings.session_seconds();
        let left = length.saturating_sub(self.elapsed);
        let toggle = if self.is_running {
            button("Pause").on_press(Message::Pause)
        } else {
            button("Start").on_press_maybe((left > 0).then_some(Message::Start))
        };
        let reset = (self.is_running || self.elapsed > 0).then_some(Message::Reset);

        let title = self.task(plan).map_or("No task chosen", |task| &task.title);
        let mut heading = ui::prose(title).size(26);
        if Bug::CutHeading.is_on() {
            heading = heading.wrapping(text::Wrapping::None);
        }

        ui::scrolled(
            column![
                container(heading).padding(16).clip(true).style(container::bordered_box),
                text!("{:02}:{:02}", left / 60, left % 60).size(56),
                progress_bar(0.0..=length as f32, self.elapsed as f32).girth(8),
                row![toggle, button("Reset").on_press_maybe(reset)].spacing(8),
            ]
            .spacing(16),
        )
    }

    fn task<'a>(&'a self, plan: &'a Plan) -> Option<&'a Task> {
        let chosen = self.chosen.as_ref()?;

        if Bug::StaleFocus.is_on() {
            Some(plan.get(chosen.id).expect("the focused task is in the plan"))
        } else if Bug::StaleTitle.is_on() {
            plan.get(chosen.id).and(Some(chosen))
        } else {
            plan.get(chosen.id)
        }
    }
}

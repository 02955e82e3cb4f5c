//! How much is finished, by priority.

use iced::Element;
use iced::widget::{column, progress_bar, text};

use crate::bugs::Bug;
use crate::plan::{Plan, Priority};

pub fn view<'a, M: 'a>(plan: &Plan) -> Element<'a, M> {
    let rows = Priority::ALL.map(|priority| progress(plan, priority));
    column![text("Progress").size(20), column(rows).spacing(20)].spacing(16).into()
}

fn progress<'a, M: 'a>(plan: &Plan, priority: Priority) -> Element<'a, M> {
    let tasks = plan.tasks.iter().filter(|task| task.priority == priority);
    let total = tasks.clone().count();
    let done = tasks.filter(|task| task.is_done).count();

    if total == 0 && !Bug::NanProgress.is_on() {
        return text!("{priority} priority: no tasks").into();
    }
    let percent = 100.0 * done as f32 / total as f32;

    column![
        text!("{priority} priority: {done} of {total} finished ({percent:.0}%)"),
        progress_bar(0.0..=total.max(1) as f32, done as f32).girth(10),
    ]
    .spacing(6)
    .into()
}

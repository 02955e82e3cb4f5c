//! Carries out actions as a person would, on either stage.

mod aim;
mod calls;
mod keyboard;
mod pointer;
mod scroll;
mod values;

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use iced_core::window::Id;
use iced_core::{Point, Size, mouse};
use llm_schema::wire::Options;
use llm_schema::{Action, Ending, Node, Refusal, Source, Status, quote};

use super::activity;
use super::journal::journal;
use super::stage::{Detail, Flow, Lag, Stage};
use crate::read::{Ids, Reading};

/// How many times its patience a wait gives to timers which cannot be virtual.
const PATIENCE_WITH_TIMERS: u32 = 15;

/// Why an action was not carried through: any status but `Done`.
struct Stop(Status);

type Attempt<T = ()> = Result<T, Stop>;

pub(super) struct Performer {
    /// Boxed, so that all of this is compiled once, and not again for each app.
    stage: Box<dyn Stage>,
    options: Options,
    ids: Ids,
    reading: Reading,
    /// What `reading` holds beyond the outline.
    detail: Detail,
    /// The windows of `reading`, each with the index of its node.
    windows: Vec<(Id, usize)>,
    /// The window that gets keys.
    current: Option<Id>,
    cursor: mouse::Cursor,
    /// The last clicks, so that the next does not make a double click with one of them.
    clicks: VecDeque<Point>,
    /// The code that built the target of the action under way.
    source: Option<Source>,
}

impl Performer {
    fn perform(&mut self, action: &Action) -> Attempt<Status> {
        self.refresh()?;
        journal().begin_with(&self.reading.screen);

        match action {
            Action::Click(target) => self.click(target, mouse::Button::Left, 1),
            Action::DoubleClick(target) => self.click(target, mouse::Button::Left, 2),
            Action::RightClick(target) => self.click(target, mouse::Button::Right, 1),
            Action::Hover(target) => self.hover(target),
            Action::Drag(from, to) => self.drag(from, to),
            Action::Scroll(target, direction) => self.scroll(target, *direction),
            Action::Type(target, text) => self.enter(target, text, keyboard::Entry::Replace),
            Action::Append(target, text) => self.enter(target, text, keyboard::Entry::Append),
            Action::Submit(target) => self.submit(target),
            Action::Press(chord) => self.press(chord),
            Action::Check(target) => self.toggle(target, true),
            Action::Uncheck(target) => self.toggle(target, false),
            Action::Select(target, option) => self.select(target, option),
            Action::Set(target, value) => self.set(target, *value),
            Action::Wait(duration) => self.wait(*duration),
            Action::Resize(width, height) => {
                Ok(self.stage.resize(self.window()?, Size::new(*width as f32, *height as f32))?)
            }
            Action::Window(title) => self.choose_window(title),
            Action::Close => Ok(self.stage.close(self.window()?)?),
            Action::Expect(check) => {
                let verdict = |this: &Self| check.evaluate(&this.reading.screen);
                self.await_tasks(self.options.patience, |this| verdict(this).is_ok())?;
                return verdict(self).map(|()| Status::Held).map_err(Stop);
            }
            _ => refuse(format!("`{action}` is for the driver, and does nothing to an app")),
        }?;

        Ok(Status::Done)
    }

    /// Lets the app settle, and reads it again if it may have changed.
    fn refresh(&mut self) -> Flow<()> {
        let detail = Detail { messages: self.options.with_messages, ink: self.options.with_ink };
        if !self.stage.settle()? && self.detail == detail {
            return Ok(());
        }

        let (ids, mut windows): (Vec<Id>, Vec<_>) = self.stage.survey(detail)?.into_iter().unzip();
        // As on a desktop, a new window takes the keyboard, and the newest gets it when one closes.
        let is_new = |id: &&Id| !self.windows.iter().any(|(known, _)| known == *id);
        let kept = self.current.filter(|current| ids.contains(current));
        self.current = ids.iter().rfind(is_new).copied().or(kept).or(ids.last().copied());

        for (id, window) in ids.iter().zip(&mut windows) {
            window.node.focused = self.current == Some(*id);
            window.place.window = Some(*id);
            journal().redactor.window(window);
        }

        self.reading.renew(windows, &mut self.ids);
        self.detail = detail;

        let screen = &self.reading.screen;
        let roots = std::iter::successors(Some(0), |&root| {
            screen.nodes().get(root).and(screen.next_sibling(root))
        });
        self.windows = ids.into_iter().zip(roots).collect();
        Ok(())
    }

    /// Gives unfinished tasks at most `limit` of real time to make `is_done` true.
    fn await_tasks(&mut self, limit: Duration, is_done: impl Fn(&Self) -> bool) -> Flow<()> {
        let started = Instant::now();

        while !is_done(self) && started.elapsed() < limit {
            // The last task may have ended just now, with a message that is yet to be handled.
            let has_tasks = activity::has_tasks();
            if has_tasks {
                self.stage.idle(limit.saturating_sub(started.elapsed()))?;
            }
            self.refresh()?;
            if !has_tasks {
                break;
            }
        }
        Ok(())
    }

    fn wait(&mut self, duration: Duration) -> Attempt {
        let count = journal().count;
        let lag = self.stage.pass_time(duration)?;
        self.refresh()?;

        let is_in_vain = {
            let journal = journal();
            journal.count != count && journal.screen == self.reading.screen
        };
        if is_in_vain && lag != Lag::None {
            journal().note("if the app reads the real clock on its ticks, it needs `--clock real`");
        }

        let limit = match lag {
            Lag::None => Duration::ZERO,
            Lag::Work => self.options.patience,
            Lag::Timers => self.options.patience * PATIENCE_WITH_TIMERS,
        };
        if lag == Lag::Timers && activity::has_tasks() {
            journal().note(format!(
                "time is not virtual for this app's tasks, which are not on tokio, so they got \
                 up to {:?} of real time",
                duration.min(limit)
            ));
        }
        Ok(self.await_tasks(duration.min(limit), |_| false)?)
    }

    fn choose_window(&mut self, title: &str) -> Attempt {
        let screen = &self.reading.screen;
        let titled = self.windows.iter().filter(|(_, index)| screen[*index].name == title);

        match titled.map(|(id, _)| *id).collect::<Vec<_>>()[..] {
            [id] => self.turn_to(id),
            ref found => {
                let titles = self.windows.iter().map(|(_, index)| screen[*index].name.as_str());
                let reason = match found.len() {
                    0 => format!("no window has the title {}", quote(title)),
                    count => format!(
                        "{count} windows have the title {}; act on a widget in one to choose it",
                        quote(title)
                    ),
                };
                return Err(Refusal::new(reason)
                    .with_nearest(title, titles.map(|title| (title, quote(title))))
                    .into());
            }
        }
        Ok(())
    }

    /// Makes `window` the one that gets keys.
    fn turn_to(&mut self, window: Id) {
        if self.current.replace(window) == Some(window) {
            return;
        }
        for &(id, index) in &self.windows {
            self.reading.screen.nodes_mut()[index].focused = id == window;
        }
    }

    fn window(&self) -> Attempt<Id> {
        self.current.map_or_else(|| refuse("the app has no window open"), Ok)
    }

    fn node(&self, index: usize) -> &Node {
        &self.reading.screen[index]
    }
}

fn refuse<T>(reason: impl Into<String>) -> Attempt<T> {
    Err(Refusal::new(reason).into())
}

impl From<Refusal> for Stop {
    fn from(refusal: Refusal) -> Self {
        Self(Status::Refused(refusal))
    }
}

impl From<Ending> for Stop {
    fn from(ending: Ending) -> Self {
        Self(Status::Ended(ending))
    }
}

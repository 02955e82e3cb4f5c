//! Carries out actions as a person would, on either stage.

mod aim;
mod keyboard;
mod pointer;
mod scroll;
mod values;

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use iced_core::window::Id;
use iced_core::{Point, Size, mouse};
use llm_schema::wire::Options;
use llm_schema::{Action, Ending, Node, Outcome, Refusal, Source, Status, quote};

use super::activity;
use super::journal::{self, journal};
use super::server::{Call, Calls, Request};
use super::stage::{Flow, Lag, Stage};
use crate::read::{Ids, Reading};

/// The most real time that a wait gives to timers which cannot be virtual.
const LONGEST_REAL_WAIT: Duration = Duration::from_secs(30);

/// Why an action was not carried through: any status but `Done`.
struct Stop(Status);

type Attempt<T = ()> = Result<T, Stop>;

pub(super) struct Performer<S> {
    stage: S,
    options: Options,
    ids: Ids,
    reading: Reading,
    /// Whether `reading` holds the message of every button.
    has_messages: bool,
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

impl<S: Stage> Performer<S> {
    /// Boots the app and answers calls until the driver has gone.
    pub fn serve(stage: S, calls: &Calls) {
        let mut performer = Self {
            stage,
            options: Options::default(),
            ids: Ids::default(),
            reading: Reading::default(),
            has_messages: false,
            windows: Vec::new(),
            current: None,
            cursor: mouse::Cursor::Unavailable,
            clicks: VecDeque::new(),
            source: None,
        };

        // An ending is in the journal, from where the first call tells it.
        let _ = performer.guarded(|this| this.stage.boot());

        // A client that has stopped waiting needs no reply.
        while let Ok(Some(call)) = calls.recv() {
            match call {
                Call::Step(request, options, reply) => {
                    drop(reply.send(performer.step(request, options)))
                }
                Call::Screenshot(reply) => drop(reply.send(performer.fetch(Self::png))),
                Call::State(reply) => drop(reply.send(performer.fetch(Self::json))),
            }
        }
    }

    /// Runs `work` unless the app has ended, and records it if the app ends meanwhile.
    fn guarded<T>(&mut self, work: impl FnOnce(&mut Self) -> Flow<T>) -> Flow<T> {
        journal::alive()?;
        journal::guard(|| work(self))?.inspect_err(|ending| journal().ending = Some(ending.clone()))
    }

    fn fetch<T>(&mut self, get: fn(&mut Self) -> Flow<Result<T, String>>) -> Result<T, String> {
        let fetched = self.guarded(|this| this.refresh().and_then(|()| get(this)));
        fetched.unwrap_or_else(|ending| Err(journal().redactor.message(&ending.to_string())))
    }

    fn step(&mut self, request: Request, options: Options) -> Outcome {
        self.options = options;
        self.source = None;

        let mut spelling = match &request {
            Request::Act(text) => text.trim().to_owned(),
            Request::Look => String::new(),
            Request::Reset => {
                journal().turn_page();
                String::new()
            }
        };
        let status = self.guarded(|this| {
            let attempt = match request {
                Request::Look => Ok(Status::Done),
                Request::Reset => this.reset(),
                Request::Act(text) => this.interpret(&text).and_then(|action| {
                    spelling = action.to_string();
                    this.perform(&action)
                }),
            };
            match attempt {
                Err(Stop(Status::Ended(ending))) => Err(ending),
                Ok(status) | Err(Stop(status)) => this.refresh().map(|()| status),
            }
        });

        let mut outcome = match status {
            Ok(status) => {
                let mut outcome = journal().outcome(&spelling, status, Some(&self.reading.screen));
                outcome.busy = activity::pending();
                outcome.busy.extend(self.stage.unrest().map(String::from));
                outcome
            }
            Err(ending) => journal().outcome(&spelling, Status::Ended(ending), None),
        };
        outcome.source = self.source.take();
        outcome
    }

    fn reset(&mut self) -> Attempt<Status> {
        (self.ids, self.current, self.cursor) = Default::default();
        self.clicks.clear();
        self.stage.boot()?;
        Ok(Status::Done)
    }

    fn interpret(&mut self, text: &str) -> Attempt<Action> {
        if let Some(action) = Action::unmistakable(text) {
            return Ok(action);
        }

        let with_messages = std::mem::replace(&mut self.options.with_messages, true);
        self.refresh()?;
        self.options.with_messages = with_messages;

        Action::interpret(text, &self.reading.screen)
            .map_err(|refusal| Stop(Status::Invalid(refusal)))
    }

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
        let with_messages = self.options.with_messages;
        if !self.stage.settle()? && self.has_messages == with_messages {
            return Ok(());
        }

        let (ids, mut windows): (Vec<Id>, Vec<_>) =
            self.stage.survey(with_messages)?.into_iter().unzip();
        // As on a desktop, a new window takes the keyboard, and the newest gets it when one closes.
        let is_new = |id: &&Id| !self.windows.iter().any(|(known, _)| known == *id);
        let kept = self.current.filter(|current| ids.contains(current));
        self.current = ids.iter().rfind(is_new).copied().or(kept).or(ids.last().copied());

        for (id, window) in ids.iter().zip(&mut windows) {
            window.node.focused = self.current == Some(*id);
            journal().redactor.window(window);
        }

        self.reading = Reading::new(windows, &mut self.ids);
        self.has_messages = with_messages;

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
        let lag = self.stage.pass_time(duration)?;
        self.refresh()?;

        let limit = match lag {
            Lag::None => Duration::ZERO,
            Lag::Work => self.options.patience,
            Lag::Timers => LONGEST_REAL_WAIT,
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
        self.current = Some(window);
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

    fn png(&mut self) -> Flow<Result<Vec<u8>, String>> {
        let Some(shot) =
            self.current.map(|window| self.stage.screenshot(window)).transpose()?.flatten()
        else {
            return Ok(Err("the app has no window open".to_owned()));
        };

        let mut png = Vec::new();
        let mut encoder = png::Encoder::new(&mut png, shot.size.width, shot.size.height);
        encoder.set_color(png::ColorType::Rgba);
        let written =
            encoder.write_header().and_then(|mut writer| writer.write_image_data(&shot.rgba));

        Ok(written
            .map(|()| png)
            .map_err(|error| format!("the screenshot has no PNG form: {error}")))
    }

    fn json(&mut self) -> Flow<Result<String, String>> {
        Ok(self.stage.state()?.map(|mut state| {
            journal().redactor.json(&mut state);
            state.to_string()
        }))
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

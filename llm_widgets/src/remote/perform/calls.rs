//! Answers the server's calls, and turns whatever ends the app into an outcome.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use iced_core::mouse;
use llm_schema::wire::Options;
use llm_schema::{Action, Status};

use super::{Attempt, Performer, Stop};
use crate::read::{Ids, Reading};
use crate::remote::activity;
use crate::remote::journal::{self, Bulletin, journal};
use crate::remote::server::{Call, Calls, Request};
use crate::remote::stage::{Detail, Flow, Stage};

/// How long to look out for the next call before sleeping. A driver with no model sends it within
/// that time, and to wake a thread costs a good part of a step.
const EAGERNESS: Duration = Duration::from_micros(400);

fn next(calls: &Calls) -> Option<Call> {
    let started = Instant::now();

    while started.elapsed() < EAGERNESS {
        match calls.try_recv() {
            Ok(call) => return call,
            Err(_) => std::thread::yield_now(),
        }
    }
    calls.recv().ok().flatten()
}

impl Performer {
    /// Boots the app and answers calls until the driver has gone.
    pub fn serve(stage: Box<dyn Stage>, calls: &Calls) {
        let mut performer = Self {
            stage,
            options: Options::default(),
            ids: Ids::default(),
            reading: Reading::default(),
            detail: Detail::default(),
            windows: Vec::new(),
            current: None,
            cursor: mouse::Cursor::Unavailable,
            clicks: VecDeque::new(),
            source: None,
        };

        // An ending is in the journal, from where the first call tells it.
        let _ = performer.guarded(|this| this.stage.boot());

        // A client that has stopped waiting needs no reply.
        while let Some(call) = next(calls) {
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

    fn step(&mut self, request: Request, options: Options) -> Bulletin {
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

        let mut news = match status {
            Ok(status) => {
                let mut news = journal().bulletin(&spelling, status, Some(&self.reading.screen));
                news.outcome.busy = activity::pending();
                news.outcome.busy.extend(self.stage.unrest().map(String::from));
                news
            }
            Err(ending) => journal().bulletin(&spelling, Status::Ended(ending), None),
        };
        news.outcome.source = self.source.take();
        news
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

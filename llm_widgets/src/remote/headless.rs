//! A whole iced runtime with no display, which runs only when a driver asks.

mod digest;
mod effects;
mod ink;
mod interfaces;
mod paint;
mod window;
mod work;

use std::fmt::Debug;
use std::time::{Duration, Instant};

use iced_core::window::{Id, Screenshot};
use iced_core::{Event, Rectangle, Size, mouse};
use iced_futures::subscription;
use iced_runtime::Action;
use llm_schema::Ending;
use native::Program;

use super::clipboard::Clipboard;
use super::clock::Clock;
use super::perform::Performer;
use super::server::Calls;
use super::settings::{Desktop, Settings};
use super::stage::{App, Detail, Flow, Lag, Stage};
use super::surface::{self, Frame, Surface};
use super::{activity, fonts, journal};
use crate::read::Sight;
use crate::wrapper::probe;
use interfaces::Interfaces;
use window::Window;
use work::Work;

/// How many batches of messages one settling takes before it gives up on a stream ever pausing.
const MOST_ROUNDS: usize = 64;
/// How many frames in a row may bring messages before the app counts as animating.
const MOST_FRAMES: usize = 3;
/// The time between two frames of an animation.
const FRAME: Duration = Duration::from_millis(16);
/// The most frames, or pushes of a stalled clock, in one wait. A longer wait spaces them out.
const MOST_SLICES: u32 = 600;
/// How often a real wait looks at the virtual runtime's sockets, which wake nobody by themselves.
const GLANCE: Duration = Duration::from_millis(2);

pub(super) fn run<P>(app: App<P>, settings: &Settings, calls: &Calls) -> native::Result
where
    P: Program<Message: Debug> + 'static,
{
    let clock = settings.has_virtual_clock.then(Clock::start).transpose();
    let work = clock.and_then(Work::new).map_err(native::Error::ExecutorCreationFailed)?;

    app.program.settings().fonts.into_iter().for_each(fonts::load);

    let stage = Headless {
        app,
        desktop: settings.desktop,
        work,
        interfaces: None,
        windows: Vec::new(),
        clipboard: Clipboard::default(),
        needs_frame: false,
        needs_survey: false,
        is_flooding: false,
        is_animating: false,
    };
    Performer::serve(Box::new(stage), calls);
    Ok(())
}

struct Headless<P: Program + 'static> {
    app: App<P>,
    desktop: Desktop,
    /// The state and its views. They are gone while `update` runs, and once it has panicked.
    interfaces: Option<Interfaces<P>>,
    work: Work<P::Executor, P::Message>,
    windows: Vec<Window<P::Renderer>>,
    clipboard: Clipboard,
    needs_frame: bool,
    needs_survey: bool,
    is_flooding: bool,
    is_animating: bool,
}

impl<P: Program<Message: Debug> + 'static> Headless<P> {
    /// Changes the state or the windows, and builds the views again.
    fn rebuild<T>(&mut self, change: impl FnOnce(&mut Self, &mut P::State) -> T) -> Flow<T> {
        let interfaces = self.interfaces.take().ok_or(Ending::Exited { code: 0 })?;
        let mut state = interfaces.dismantle(&mut self.windows);
        let changed = change(self, &mut state);

        self.interfaces = Some(Interfaces::build(&self.app.program, state, &mut self.windows));
        self.needs_frame = true;
        Ok(changed)
    }

    /// Passes messages to `update`, and carries out what its tasks ask for at once.
    fn update(&mut self, messages: Vec<P::Message>) -> Flow<()> {
        if messages.is_empty() {
            return Ok(());
        }

        let actions = self.rebuild(|this, state| {
            let mut actions = Vec::new();
            for message in messages {
                let task = this.work.enter(|| this.app.update(state, message));
                actions.extend(this.work.start(task));
            }
            let subscription = this.work.enter(|| this.app.program.subscription(state));
            this.work.subscribe(subscription);
            actions
        })?;

        self.handle(actions)
    }

    fn handle(&mut self, actions: Vec<Action<P::Message>>) -> Flow<()> {
        let mut messages = Vec::new();

        for action in actions {
            match action {
                Action::Output(message) => messages.push(message),
                effect => {
                    self.update(std::mem::take(&mut messages))?;
                    self.carry_out(effect)?;
                }
            }
        }
        self.update(messages)
    }

    /// Gives an event to a window's widgets and to the subscriptions that listen for it.
    fn deliver(&mut self, window: Id, event: Event, cursor: mouse::Cursor) -> Flow<Vec<Rectangle>> {
        let sent = self.with_view(window, |view| {
            view.window.frame.cursor = cursor;
            let (updated, reached) = probe::pointer(&event, || view.update(&event, cursor));
            (updated, reached, view.is_outdated)
        });
        let Some(((messages, status), reached, is_outdated)) = sent else {
            return Ok(Vec::new());
        };

        self.needs_frame = true;
        self.work.broadcast(subscription::Event::Interaction { window, event, status });
        if is_outdated && messages.is_empty() {
            self.rebuild(|_, _| ())?;
        }
        self.update(messages).map(|()| reached)
    }

    /// Handles what tasks and subscriptions have to say, and tells whether they said anything.
    fn round(&mut self) -> Flow<bool> {
        let actions = self.work.collect();
        journal::alive()?;

        let is_active = !actions.is_empty();
        self.handle(actions).map(|()| is_active)
    }

    /// Runs rounds until tasks and subscriptions fall silent, and new tasks have had their grace.
    fn quiesce(&mut self) -> Flow<()> {
        let mut rounds = 0;

        while rounds < MOST_ROUNDS {
            // Asked first, since a task that ends during the round leaves its message in that round.
            let has_new_tasks = activity::has_new_tasks();
            match self.round()? {
                true => rounds += 1,
                false if has_new_tasks => self.idle(GLANCE)?,
                false => break,
            }
        }

        self.is_flooding = rounds == MOST_ROUNDS;
        Ok(())
    }

    /// Gives each window a frame, and tells whether the app answered with a message.
    fn frame(&mut self) -> Flow<bool> {
        let count = journal::journal().count;
        // Widgets compare frames with the real clock, so frames must never run behind that.
        let at = Instant::now() + self.work.clock().map_or(Duration::ZERO, Clock::elapsed);

        for id in self.windows.iter().map(|window| window.id).collect::<Vec<_>>() {
            if let Some(window) = self.window(id) {
                window.frame.at = at;
                let frame = window.frame;
                self.send(id, frame.event(), frame.cursor)?;
            }
        }
        Ok(journal::journal().count != count)
    }

    fn window(&mut self, id: Id) -> Option<&mut Window<P::Renderer>> {
        self.windows.iter_mut().find(|window| window.id == id)
    }

    /// Lends out one window's widgets, unless it has closed.
    fn with_view<T>(
        &mut self,
        id: Id,
        borrow: impl FnOnce(&mut interfaces::View<'_, '_, P>) -> T,
    ) -> Option<T> {
        let window = self.windows.iter_mut().find(|window| window.id == id)?;
        self.interfaces.as_mut()?.with_view(window, &mut self.clipboard, borrow)
    }

    fn now(&self) -> Instant {
        self.work.clock().map_or_else(Instant::now, Clock::now)
    }
}

impl<P: Program<Message: Debug> + 'static> Stage for Headless<P> {
    fn boot(&mut self) -> Flow<()> {
        self.interfaces = None;
        self.windows.clear();
        self.clipboard = Clipboard::default();
        self.work.cancel_all();

        let (state, task) = self.work.enter(|| self.app.boot());
        let subscription = self.work.enter(|| self.app.program.subscription(&state));
        self.work.subscribe(subscription);
        self.interfaces =
            Some(Interfaces::build(&self.app.program, Box::new(state), &mut self.windows));
        self.needs_frame = true;

        if let Some(settings) = self.app.program.window() {
            self.open(Id::unique(), &settings)?;
        }
        let actions = self.work.start(task);
        self.handle(actions)
    }

    fn send(&mut self, window: Id, event: Event, cursor: mouse::Cursor) -> Flow<Vec<Rectangle>> {
        let reached = self.deliver(window, event, cursor)?;
        self.round().map(|_| reached)
    }

    fn settle(&mut self) -> Flow<bool> {
        self.quiesce()?;

        if self.needs_frame {
            let mut frames = 0;
            while frames < MOST_FRAMES && self.frame()? {
                frames += 1;
                self.quiesce()?;
            }
            self.is_animating = frames == MOST_FRAMES;
            (self.needs_frame, self.needs_survey) = (false, true);
        }
        Ok(self.needs_survey)
    }

    fn unrest(&self) -> Option<&'static str> {
        match (self.is_flooding, self.is_animating) {
            (true, _) => Some("a stream of messages that does not pause"),
            (_, true) => Some("an animation, which `wait` lets play"),
            _ => None,
        }
    }

    fn survey(&mut self, detail: Detail) -> Flow<Vec<(Id, Sight)>> {
        let mut sights = Vec::new();
        let Some(interfaces) = &mut self.interfaces else {
            return Ok(sights);
        };

        for window in &mut self.windows {
            let look = interfaces.look(&self.app.program, window.id, self.desktop);
            let (size, frame): (Size, Frame) = (window.size(), window.frame);

            let sight = interfaces.with_view(window, &mut self.clipboard, |view| {
                let mut sight =
                    surface::survey(view, look.title.clone(), size, frame, detail.messages);
                view.draw(&look);
                let layers = paint::layers(&mut view.window.renderer);
                paint::add_drawn_text(&mut sight, layers);
                if detail.ink {
                    ink::add(&mut sight, layers, look.style.background_color);
                }
                sight
            });
            sights.extend(sight.map(|sight| (window.id, sight)));
        }

        self.needs_survey = false;
        Ok(sights)
    }

    fn digest(&mut self, id: Id) -> Flow<Option<u64>> {
        self.frame()?;
        let look = self
            .interfaces
            .as_ref()
            .map(|interfaces| interfaces.look(&self.app.program, id, self.desktop));

        Ok(look.and_then(|look| {
            self.with_view(id, |view| {
                view.draw(&look);
                digest::of(paint::layers(&mut view.window.renderer), look.style.background_color)
            })
        }))
    }

    fn pass_time(&mut self, duration: Duration) -> Flow<Lag> {
        let end = self.now() + duration;
        let slice = FRAME.max(Duration::from_millis((duration / MOST_SLICES).as_millis() as u64));
        let mut is_stalled = false;

        while self.now() < end {
            let next_frame = end.min(self.now() + slice);
            match self.work.clock() {
                None => self.idle(next_frame.saturating_duration_since(Instant::now()))?,
                Some(clock) if is_stalled => clock.push(next_frame - clock.now()),
                Some(clock) if self.is_animating || self.is_flooding => {
                    is_stalled = !clock.run_until(next_frame)
                }
                Some(clock) => is_stalled = !clock.run_until(end),
            }

            self.quiesce()?;
            if self.is_animating || self.work.clock().is_none() {
                self.is_animating = self.frame()?;
            }
        }

        if self.work.clock().is_some() && self.windows.iter().any(|window| window.has_timer) {
            journal::journal()
                .note("a widget is waiting on the real clock, which needs `--clock real`");
        }
        self.needs_frame = true;
        Ok(self.work.lag())
    }

    fn idle(&mut self, limit: Duration) -> Flow<()> {
        if !self.work.has_output() {
            activity::wait_for_wake(activity::wakes(), limit.min(GLANCE));
        }
        journal::alive()
    }

    fn resize(&mut self, window: Id, size: Size) -> Flow<()> {
        self.set_size(window, size)
    }

    fn close(&mut self, id: Id) -> Flow<()> {
        match self.window(id).map(|window| window.closes_on_request) {
            Some(true) => self.destroy(id),
            Some(false) => self.tell(id, iced_core::window::Event::CloseRequested),
            None => Ok(()),
        }
    }

    fn screenshot(&mut self, id: Id) -> Flow<Option<Screenshot>> {
        let Some(look) = self
            .interfaces
            .as_ref()
            .map(|interfaces| interfaces.look(&self.app.program, id, self.desktop))
        else {
            return Ok(None);
        };

        Ok(self.with_view(id, |view| {
            // Many widgets learn from a frame whether to draw as hovered, pressed or disabled.
            let frame = view.window.frame;
            view.update(&frame.event(), frame.cursor);
            view.draw(&look);
            view.window.screenshot(look.style.background_color)
        }))
    }

    fn state(&mut self) -> Flow<Result<serde_json::Value, String>> {
        let interfaces = self.interfaces.as_ref().ok_or(Ending::Exited { code: 0 })?;
        Ok(self.app.json(interfaces.state()))
    }
}

//! A whole iced runtime with no display, which runs only when a driver asks.

mod bars;
mod checkboxes;
mod color;
mod drawn_text;
mod effects;
mod interfaces;
mod paint;
mod pick_list;
mod pixel_hash;
mod pool;
mod reading;
mod selection;
mod styles;
mod tasks;
mod window;

use std::any::TypeId;
use std::fmt::Debug;
use std::time::{Duration, Instant};

use iced_core::window::{Id, Screenshot};
use iced_core::{Event, Rectangle, Size, mouse};
use iced_futures::subscription;
use iced_runtime::Action;
use llm_schema::{Ending, Note, NoteKind};
use native::Program;
use tokio::runtime::{Handle, Runtime, RuntimeFlavor};

use super::layers::Layers;
use super::surface::Surface;
use super::{Alive, Detail, Host, Time, messages};
use crate::read::RowCache;
use crate::remote::runtime::app::App;
use crate::remote::runtime::clipboard::Clipboard;
use crate::remote::runtime::clock::Clock;
use crate::remote::runtime::settings::{ClockKind, Desktop, Settings};
use crate::remote::runtime::{activity, fonts, log, os};
use crate::tree::WidgetNode;
use crate::wrapper::probe;
use interfaces::Interfaces;
use tasks::Tasks;
use window::Window;

/// How many batches of messages one settling takes before it gives up on a stream ever pausing.
const MOST_ROUNDS: usize = 64;
/// How many frames in a row may bring messages before the app counts as animating.
const MOST_FRAMES: usize = 3;
/// How much real time the app may spend on one tick of a `wait` before its clocks count it.
const LONGEST_FREE_TICK: Duration = Duration::from_millis(250);
/// How often a real wait looks at the virtual runtime's sockets, which wake nobody by themselves.
const POLL_INTERVAL: Duration = Duration::from_millis(2);

pub(crate) fn run<P>(
    app: App<P>,
    settings: &Settings,
    serve: impl FnOnce(Box<dyn Host>),
) -> native::Result
where
    P: Program<Message: Debug> + 'static,
{
    // Within `#[tokio::main]`, no other runtime may be turned. So an app on tokio's executor panics
    // there, as it does in stock iced, while the clock's runtime must not disturb any other app.
    let is_on_tokio = TypeId::of::<P::Executor>() == TypeId::of::<Runtime>();
    match Handle::try_current().ok().filter(|_| !is_on_tokio).map(|main| main.runtime_flavor()) {
        None => host(app, settings, settings.clock, serve),
        Some(RuntimeFlavor::CurrentThread) => host(app, settings, ClockKind::Real, serve),
        Some(_) => tokio::task::block_in_place(|| host(app, settings, settings.clock, serve)),
    }
}

fn host<P>(
    app: App<P>,
    settings: &Settings,
    kind: ClockKind,
    serve: impl FnOnce(Box<dyn Host>),
) -> native::Result
where
    P: Program<Message: Debug> + 'static,
{
    let clock = (kind != ClockKind::Real).then(Clock::start).transpose();
    let tasks = clock.and_then(|clock| Tasks::new(clock, kind == ClockKind::Virtual));
    let tasks = tasks.map_err(native::Error::ExecutorCreationFailed)?;

    app.program.settings().fonts.into_iter().for_each(fonts::load);

    let host = Headless {
        app,
        desktop: settings.desktop,
        tasks,
        interfaces: None,
        windows: Vec::new(),
        clipboard: Clipboard::default(),
        focused: None,
        needs_frame: false,
        needs_reading: false,
        is_flooding: false,
        is_animating: false,
    };
    serve(Box::new(host));
    Ok(())
}

struct Headless<P: Program + 'static> {
    app: App<P>,
    desktop: Desktop,
    /// The state and its views. They are gone while `update` runs, and once it has panicked.
    interfaces: Option<Interfaces<P>>,
    tasks: Tasks<P::Executor, P::Message>,
    windows: Vec<Window<P::Renderer>>,
    clipboard: Clipboard,
    focused: Option<Id>,
    needs_frame: bool,
    needs_reading: bool,
    is_flooding: bool,
    is_animating: bool,
}

impl<P: Program<Message: Debug> + 'static> Headless<P> {
    /// Changes the state or the windows, and builds the views again.
    fn rebuild<T>(&mut self, change: impl FnOnce(&mut Self, &mut P::State) -> T) -> Alive<T> {
        let interfaces = self.interfaces.take().ok_or(Ending::Exited { code: 0 })?;
        let mut state = interfaces.dismantle(&mut self.windows);
        let changed = change(self, &mut state);

        self.interfaces = Some(Interfaces::build(&self.app.program, state, &mut self.windows));
        self.needs_frame = true;
        Ok(changed)
    }

    /// Passes messages to `update`, and carries out what its tasks ask for at once.
    fn update(&mut self, messages: Vec<P::Message>) -> Alive<()> {
        if messages.is_empty() {
            return Ok(());
        }

        let actions = self.rebuild(|this, state| {
            let mut actions = Vec::new();
            for message in messages {
                let task = this.tasks.enter(|| this.app.update(state, message));
                actions.extend(this.tasks.start(task));
            }
            let subscription = this.tasks.enter(|| this.app.program.subscription(state));
            this.tasks.subscribe(subscription);
            actions
        })?;

        self.handle(actions)
    }

    /// As in iced, effects take place at once, and the messages among them wait until afterwards.
    fn handle(&mut self, actions: Vec<Action<P::Message>>) -> Alive<()> {
        let mut messages = Vec::new();

        for action in actions {
            match action {
                Action::Output(message) => messages.push(message),
                // Another program serves the clipboard, and an image is decoded on a thread.
                effect @ (Action::Clipboard(_) | Action::Image(_)) => self.carry_out(effect)?,
                effect => activity::answering(|| self.carry_out(effect))?,
            }
        }
        self.update(messages)
    }

    /// Gives an event to a window's widgets and to the subscriptions that listen for it.
    fn deliver(
        &mut self,
        window: Id,
        event: Event,
        cursor: mouse::Cursor,
    ) -> Alive<Vec<Rectangle>> {
        let sent = self.with_view(window, |view| {
            view.window.frame.cursor = cursor;
            let (updated, reached) = probe::pointer(&event, || view.update(&event, cursor));
            (updated, reached, view.is_outdated)
        });
        let Some(((messages, status), reached, is_outdated)) = sent else {
            return Ok(Vec::new());
        };

        self.needs_frame = true;
        self.tasks.broadcast(subscription::Event::Interaction { window, event, status });
        if is_outdated && messages.is_empty() {
            self.rebuild(|_, _| ())?;
        }
        self.update(messages).map(|()| reached)
    }

    /// Handles what tasks and subscriptions have to say, and tells whether they said anything.
    fn round(&mut self) -> Alive<bool> {
        let actions = self.tasks.collect();
        log::alive()?;

        let is_active = !actions.is_empty();
        self.handle(actions).map(|()| is_active)
    }

    /// Gives each window a frame, and tells whether the app answered with a message.
    fn frame(&mut self) -> Alive<bool> {
        let count = log::log().count;
        // Widgets compare frames with the real clock, so frames must never run behind that.
        let at = Instant::now() + self.tasks.clock().map_or(Duration::ZERO, Clock::lag);

        for id in self.windows.iter().map(|window| window.id).collect::<Vec<_>>() {
            if let Some(window) = self.window(id) {
                window.frame.at = at;
                let frame = window.frame;
                self.send(id, frame.event(), frame.cursor)?;
            }
        }
        Ok(log::log().count != count)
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
        self.tasks.clock().map_or_else(Instant::now, Clock::now)
    }
}

impl<P: Program<Message: Debug> + 'static> Host for Headless<P> {
    fn boot(&mut self) -> Alive<()> {
        self.interfaces = None;
        self.windows.clear();
        self.clipboard = Clipboard::restored();
        self.tasks.cancel_all();

        let (state, task) = self.tasks.enter(|| self.app.boot());
        let subscription = self.tasks.enter(|| self.app.program.subscription(&state));
        self.tasks.subscribe(subscription);
        self.interfaces =
            Some(Interfaces::build(&self.app.program, Box::new(state), &mut self.windows));
        self.needs_frame = true;

        if let Some(settings) = self.app.program.window() {
            self.open(Id::unique(), &settings)?;
        }
        let actions = self.tasks.start(task);
        self.handle(actions)
    }

    fn send(&mut self, window: Id, event: Event, cursor: mouse::Cursor) -> Alive<Vec<Rectangle>> {
        let reached = self.deliver(window, event, cursor)?;
        self.round().map(|_| reached)
    }

    fn drain(&mut self) -> Alive<()> {
        let mut rounds = 0;
        while rounds < MOST_ROUNDS && self.round()? {
            rounds += 1;
        }
        self.is_flooding = rounds == MOST_ROUNDS;

        // Only now, as an app may close its last window and open the next in one task.
        let is_daemon = self.app.program.window().is_none();
        if self.windows.is_empty() && !is_daemon { Err(Ending::Exited { code: 0 }) } else { Ok(()) }
    }

    fn settle(&mut self) -> Alive<bool> {
        self.drain()?;

        if self.needs_frame {
            let mut frames = 0;
            while frames < MOST_FRAMES && self.frame()? {
                frames += 1;
                self.drain()?;
            }
            self.is_animating = frames == MOST_FRAMES;
            (self.needs_frame, self.needs_reading) = (false, true);
        }
        Ok(self.needs_reading)
    }

    fn busy_reason(&self) -> Option<Note> {
        match (self.is_flooding, self.is_animating) {
            (true, _) => {
                Some(Note::new(NoteKind::Flood, "a stream of messages that does not pause"))
            }
            (_, true) => {
                Some(Note::new(NoteKind::Animation, "an animation, which `wait` lets play"))
            }
            _ => None,
        }
    }

    fn read_windows(
        &mut self,
        detail: Detail,
        cache: &mut RowCache,
    ) -> Alive<Vec<(Id, WidgetNode)>> {
        let mut widgets = Vec::new();
        let Some(interfaces) = &mut self.interfaces else {
            return Ok(widgets);
        };

        if self.windows.len() > 1 {
            cache.spoil();
        }

        for window in &mut self.windows {
            let look = interfaces.look(&self.app.program, window.id, self.desktop);
            let (id, size, frame) = (window.id, window.size(), window.frame);
            let read = |view: &mut interfaces::View<'_, '_, P>| {
                let (mut widget, looks) = reading::read(view, &look, detail, cache);
                let untried = messages::add(&mut widget, view, frame, detail.messages, cache);
                (widget, looks, untried)
            };
            let Some((mut widget, looks, untried)) =
                interfaces.with_view(window, &mut self.clipboard, read)
            else {
                continue;
            };

            if !untried.is_empty() {
                messages::try_sites(&self.app.program, interfaces.state(), (id, size), &untried);
                interfaces.with_view(window, &mut self.clipboard, |view| {
                    messages::add(&mut widget, view, frame, detail.messages, cache)
                });
            }
            looks.mark_selected(&mut widget, detail.messages);
            widgets.push((id, widget));
        }

        self.needs_reading = false;
        Ok(widgets)
    }

    fn pixel_hash(&mut self, id: Id) -> Alive<Option<u64>> {
        self.frame()?;
        let look = self
            .interfaces
            .as_ref()
            .map(|interfaces| interfaces.look(&self.app.program, id, self.desktop));

        Ok(look.and_then(|look| {
            self.with_view(id, |view| {
                view.draw(&look);
                pixel_hash::of(
                    Layers::of(&mut view.window.renderer).all,
                    look.style.background_color,
                )
            })
        }))
    }

    fn time(&self) -> Time {
        self.tasks.time()
    }

    fn pass_time(&mut self, left: Duration, slice: Duration) -> Alive<Duration> {
        let (end, next_frame) = (self.now() + left, self.now() + left.min(slice));
        match self.tasks.clock() {
            None => self.idle(left.min(slice))?,
            Some(clock) if self.is_animating || self.is_flooding => {
                clock.run_until(next_frame, slice)
            }
            Some(clock) => clock.run_until(end, slice),
        }

        // The work of a tick takes longer on a busy machine, and must not make the wait longer.
        let limit = if self.tasks.clock().is_some() { LONGEST_FREE_TICK } else { Duration::ZERO };
        os::held(limit, || {
            self.drain()?;
            if self.is_animating || self.tasks.clock().is_none() {
                self.is_animating = self.frame()?;
            }
            Alive::Ok(())
        })?;
        let is_stuck = self.tasks.clock().is_some() && !os::MOVES_CLOCKS;
        if is_stuck && self.windows.iter().any(|window| window.has_timer) {
            let text = "a widget is waiting on the real clock, which needs `--clock real`";
            log::log().note(NoteKind::NeedsRealClock, text);
        }
        self.needs_frame = true;
        Ok(end.saturating_duration_since(self.now()))
    }

    fn idle(&mut self, limit: Duration) -> Alive<()> {
        if !self.tasks.has_output() {
            activity::wait_for_wake(activity::wakes(), limit.min(POLL_INTERVAL));
        }
        log::alive()
    }

    fn is_resizable(&mut self, id: Id) -> bool {
        self.window(id).is_some_and(|window| window.is_resizable)
    }

    fn focus(&mut self, id: Id) -> Alive<()> {
        match self.focused.replace(id) {
            Some(former) if former == id => return Ok(()),
            Some(former) => self.tell(former, iced_core::window::Event::Unfocused)?,
            None => {}
        }
        self.tell(id, iced_core::window::Event::Focused)
    }

    fn copy(&mut self, text: String) -> Alive<()> {
        self.clipboard.standard = Some(text);
        Ok(())
    }

    fn resize(&mut self, window: Id, size: Size) -> Alive<()> {
        self.set_size(window, size)
    }

    fn close(&mut self, id: Id) -> Alive<()> {
        match self.window(id).map(|window| window.closes_on_request) {
            Some(true) => self.destroy(id),
            Some(false) => self.tell(id, iced_core::window::Event::CloseRequested),
            None => Ok(()),
        }
    }

    fn screenshot(&mut self, id: Id) -> Alive<Option<Screenshot>> {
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

    fn state(&mut self) -> Alive<Result<serde_json::Value, String>> {
        let interfaces = self.interfaces.as_ref().ok_or(Ending::Exited { code: 0 })?;
        Ok(self.app.json(interfaces.state()))
    }
}

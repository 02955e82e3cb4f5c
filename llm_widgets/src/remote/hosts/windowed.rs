//! Drives the app in its real windows, under iced's own event loop.
//!
//! The performer has a thread of its own, and sends tasks for the [`Driven`] program to run. A
//! *visit* reaches the widgets through the [`root`] that wraps each view, and is cheap. A *command*
//! is a message, after which iced builds and draws every window again, so there are few of those.

mod driven;
mod listeners;
mod windows;

use std::fmt::Debug;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use futures::channel::mpsc::{UnboundedSender, unbounded};
use iced_core::window::{self, Id, Screenshot};
use iced_core::{Event, Rectangle, Size, keyboard, mouse};
use iced_futures::subscription;
use llm_schema::{Ending, Note, NoteKind, Role};
use native::{Program, Task};

use super::root::{self, View};
use super::surface::{self, Frame, Surface};
use super::{Alive, Detail, Host, Time, messages};
use crate::read::RowCache;
use crate::remote::runtime::app::App;
use crate::remote::runtime::clipboard::Clipboard;
use crate::remote::runtime::log::{self, log};
use crate::remote::runtime::settings::Settings;
use crate::remote::runtime::{activity, os};
use crate::tree::WidgetNode;
use crate::wrapper::probe;
use driven::{Driven, Hosted, Signal};
use listeners::Listeners;
use windows::Windows;

/// How many round trips one settling makes before it gives up on the app ever pausing.
const MOST_ROUNDS: usize = 16;
/// How long the window system gets to open, resize or draw a window.
const WINDOW_SYSTEM: Duration = Duration::from_secs(5);
/// How long an app that has ended stays, to tell a driver so.
const EXIT_GRACE: Duration = Duration::from_millis(500);
/// How often a wait on another thread looks up to see whether the app has ended.
const POLL_INTERVAL: Duration = Duration::from_millis(10);

pub(crate) fn run<P>(
    app: App<P>,
    settings: &Settings,
    serve: impl FnOnce(Box<dyn Host>) + Send + 'static,
) -> native::Result
where
    P: Program<Message: Debug> + 'static,
{
    let (tasks, inbox) = unbounded();
    let driven = Driven::new(app, inbox);
    let host = Windowed {
        tasks,
        listeners: driven.listeners.clone(),
        windows: driven.windows.clone(),
        is_booted: false,
        is_restless: false,
        settled_at: None,
    };
    let performer = os::spawn("performer", move || serve(Box::new(host)))
        .map_err(native::Error::ExecutorCreationFailed)?;

    let ran = log::guard(|| iced_winit::run(driven));
    if let Ok(Err(error)) = ran {
        return Err(error.into());
    }

    // A person who closes the window ends the app. A driver is first given the time to hear of it.
    // An exit status cannot tell where a panic was, so a launcher gets as long as it needs for that.
    log().ending.get_or_insert(Ending::Exited { code: 0 });
    let (started, must_tell) = (Instant::now(), ran.is_err() && settings.launcher.is_some());
    while !performer.is_finished() && (must_tell || started.elapsed() < EXIT_GRACE) {
        std::thread::sleep(POLL_INTERVAL);
    }

    if ran.is_err() { std::process::exit(101) } else { Ok(()) }
}

struct Windowed<P: Program> {
    tasks: UnboundedSender<Task<Signal<P>>>,
    listeners: Listeners,
    windows: Windows,
    /// The event loop boots the app the first time.
    is_booted: bool,
    is_restless: bool,
    /// The count of messages when the app last came to rest, unless it has had input since.
    settled_at: Option<u64>,
}

/// What widgets made of an event, for the event loop to take up.
struct Reaction<Message> {
    event: subscription::Event,
    messages: Vec<Message>,
    copied: Option<String>,
    is_outdated: bool,
}

impl<Message> Reaction<Message> {
    fn of(view: &mut View<'_, Message>, event: Event, cursor: mouse::Cursor) -> Self {
        let held = view.clipboard.standard.clone();
        let (messages, status) = view.update(&event, cursor);

        Self {
            event: subscription::Event::Interaction { window: view.window, event, status },
            messages,
            copied: view.clipboard.standard.take().filter(|now| Some(now) != held.as_ref()),
            is_outdated: view.is_outdated,
        }
    }

    fn is_idle(&self) -> bool {
        self.messages.is_empty() && self.copied.is_none() && !self.is_outdated
    }
}

impl<P: Program<Message: Debug> + 'static> Windowed<P> {
    /// Has the event loop run the task that `make` returns, and collects what that sends back.
    fn run<T>(&self, make: impl FnOnce(mpsc::Sender<T>) -> Task<Signal<P>>) -> Alive<Vec<T>> {
        let (sender, replies) = mpsc::channel();
        // If the event loop has ended, the log says so.
        let _ = self.tasks.unbounded_send(make(sender));

        let mut collected = Vec::new();
        loop {
            match replies.recv_timeout(POLL_INTERVAL) {
                Ok(reply) => collected.push(reply),
                Err(RecvTimeoutError::Disconnected) => return log::alive().map(|()| collected),
                Err(RecvTimeoutError::Timeout) => log().ending.clone().map_or(Ok(()), Err)?,
            }
        }
    }

    /// Runs `command` in the event loop, and collects what it and its task send back.
    fn command<T: Send + 'static>(
        &self,
        command: impl FnOnce(&Driven<P>, &mut Hosted<P>, mpsc::Sender<T>) -> Task<Signal<P>>
        + Send
        + 'static,
    ) -> Alive<Vec<T>> {
        self.run(|sender| {
            Task::done(Signal::Command(Box::new(|driven, hosted| command(driven, hosted, sender))))
        })
    }

    /// Runs the task that `make` returns in the event loop, and waits for its first output.
    fn ask<T: Send + 'static>(
        &self,
        make: impl FnOnce(&Driven<P>, &mut Hosted<P>) -> Task<T> + Send + 'static,
    ) -> Alive<Option<T>> {
        let outputs = self.command(|driven, hosted, sender| {
            make(driven, hosted).map(move |output| drop(sender.send(output))).discard()
        })?;
        Ok(outputs.into_iter().next())
    }

    /// Runs `job` on the widgets of each window, oldest first.
    fn visit<T: Send + 'static>(
        &self,
        job: impl Fn(&mut View<'_, P::Message>) -> Option<T> + Send + Sync + 'static,
    ) -> Alive<Vec<T>> {
        let mut results = self.run(|sender| {
            root::visit(move |view| {
                drop(job(view).map(|result| sender.send((view.window, result))))
            })
        })?;

        results.sort_by_key(|(window, _)| *window);
        Ok(results.into_iter().map(|(_, result)| result).collect())
    }

    /// Repeats `is_done` until it holds, or the window system has had its time.
    fn until(&self, is_done: impl Fn(&Self) -> Alive<bool>) -> Alive<()> {
        let started = Instant::now();
        while !is_done(self)? && started.elapsed() < WINDOW_SYSTEM {
            std::thread::sleep(POLL_INTERVAL);
        }
        Ok(())
    }

    /// Lets all futures run, and the event loop handle what they have sent it, and `reactions`.
    fn round(&self, reactions: Vec<Reaction<P::Message>>) -> Alive<()> {
        activity::wait_until_idle();

        let replies = self.command(|driven, hosted, sender| {
            let mut tasks = Vec::new();
            // In iced's order, so that a subscription does not hear the event that started it.
            for Reaction { event, messages, copied, .. } in reactions {
                driven.listeners.broadcast(&event);
                tasks.extend(copied.map(native::clipboard::write));
                for message in messages {
                    tasks.push(driven.update(hosted, Signal::App(message)));
                }
            }
            let _ = sender.send(());
            Task::batch(tasks)
        })?;

        // A command goes unanswered only when the event loop is ending, and has yet to say how.
        if replies.is_empty() { self.until(|_| log::alive().map(|()| false)) } else { Ok(()) }
    }

    fn size(&self, window: Id) -> Alive<Option<Size>> {
        Ok(self.visit(move |view| (view.window == window).then_some(view.size))?.pop())
    }
}

impl<P: Program<Message: Debug> + 'static> Host for Windowed<P> {
    fn boot(&mut self) -> Alive<()> {
        if std::mem::replace(&mut self.is_booted, true) {
            self.settled_at = None;
            let windows = self.visit(|view| Some(view.window))?;
            self.command::<()>(|driven, hosted, _| driven.reboot(hosted, windows))?;
        }
        Ok(())
    }

    fn send(&mut self, window: Id, event: Event, cursor: mouse::Cursor) -> Alive<Vec<Rectangle>> {
        // Reading the real clipboard is slow, and only a shortcut can paste.
        let may_paste = matches!(&event, Event::Keyboard(keyboard::Event::KeyPressed { key, modifiers, .. })
            if modifiers.command() && key.as_ref() != keyboard::Key::Character("a"));
        let pasted =
            if may_paste { self.ask(|_, _| native::clipboard::read())?.flatten() } else { None };

        self.settled_at = None;
        let mut sent = self.visit(move |view| {
            (view.window == window).then(|| {
                *view.clipboard = Clipboard::holding(pasted.clone());
                *view.cursor = Some(cursor);
                probe::pointer(&event, || Reaction::of(view, event.clone(), cursor))
            })
        })?;
        let Some((reaction, reached)) = sent.pop() else {
            return Ok(Vec::new());
        };

        if !(reaction.is_idle() && self.listeners.is_empty()) {
            self.round(vec![reaction])?;
            self.round(Vec::new())?;
        }
        Ok(reached)
    }

    fn drain(&mut self) -> Alive<()> {
        self.settle().map(drop)
    }

    fn settle(&mut self) -> Alive<bool> {
        let mut rounds = 0;
        let mut quiet = usize::from(self.settled_at == Some(log().count));

        // What a round sets off shows only in the next, so it takes two quiet ones in a row.
        while quiet < 2 && rounds < MOST_ROUNDS {
            self.until(|this| log::alive().map(|()| this.windows.are_open()))?;

            let count = log().count;
            self.round(self.visit(|view| {
                let frame = Frame { at: Instant::now(), cursor: view.cursor.unwrap_or_default() };
                Some(Reaction::of(view, frame.event(), frame.cursor))
            })?)?;

            if log().count == count {
                quiet += 1;
            } else {
                rounds += 1;
                quiet = 0;
            }
        }

        self.is_restless = rounds == MOST_ROUNDS;
        self.settled_at = (!self.is_restless).then(|| log().count);
        Ok(true)
    }

    fn busy_reason(&self) -> Option<Note> {
        let text = "an animation, or a stream of messages that does not pause";
        self.is_restless.then(|| Note::new(NoteKind::Animation, text))
    }

    fn read_windows(&mut self, detail: Detail, _: &mut RowCache) -> Alive<Vec<(Id, WidgetNode)>> {
        let read = move |view: &mut View<'_, P::Message>| {
            let frame = Frame { at: Instant::now(), cursor: view.cursor.unwrap_or_default() };
            let size = view.size;
            let mut window = surface::read(view, size, frame);
            view.title.clone_into(&mut window.node.name);
            window.visit(&mut |widget| widget.node.unread |= widget.node.role == Role::Canvas);

            let untried =
                messages::add(&mut window, view, frame, detail.messages, &mut RowCache::default());
            Some(((view.window, size), window, untried))
        };

        let mut windows = self.visit(read)?;
        if windows.iter().any(|(.., untried)| !untried.is_empty()) {
            self.command::<()>(move |driven, hosted, _done| {
                for (window, _, untried) in windows {
                    messages::try_sites(&driven.app.program, &hosted.state, window, &untried);
                }
                Task::none()
            })?;
            windows = self.visit(read)?;
        }
        Ok(windows.into_iter().map(|((id, _), window, _)| (id, window)).collect())
    }

    fn time(&self) -> Time {
        Time::Real
    }

    fn pass_time(&mut self, left: Duration, _slice: Duration) -> Alive<Duration> {
        log().note(NoteKind::Other, "time is not virtual in a window, so the wait was a real one");

        let started = Instant::now();
        while started.elapsed() < left {
            self.idle(left.saturating_sub(started.elapsed()))?;
        }
        Ok(Duration::ZERO)
    }

    fn idle(&mut self, limit: Duration) -> Alive<()> {
        activity::wait_for_wake(activity::wakes(), limit.min(POLL_INTERVAL));
        log::alive()
    }

    fn is_resizable(&mut self, window: Id) -> bool {
        self.windows.is_resizable(window)
    }

    fn focus(&mut self, window: Id) -> Alive<()> {
        self.command::<()>(move |_, _, _| native::window::gain_focus(window)).map(drop)
    }

    fn copy(&mut self, text: String) -> Alive<()> {
        self.command::<()>(move |_, _, _| native::clipboard::write(text))?;
        self.round(Vec::new())
    }

    fn resize(&mut self, window: Id, size: Size) -> Alive<()> {
        self.settled_at = None;
        let before = self.size(window)?;
        self.command::<()>(move |_, _, _| native::window::resize(window, size))?;
        self.until(|this| this.size(window).map(|now| now != before || now == Some(size)))
    }

    fn close(&mut self, window: Id) -> Alive<()> {
        self.settled_at = None;
        if !self.windows.closes_on_request(window) {
            let cursor = mouse::Cursor::Unavailable;
            return self
                .send(window, Event::Window(window::Event::CloseRequested), cursor)
                .map(drop);
        }

        self.command::<()>(move |driven, hosted, _| driven.close(hosted, window))?;
        self.until(|this| Ok(this.size(window)?.is_none()))
    }

    fn screenshot(&mut self, window: Id) -> Alive<Option<Screenshot>> {
        // iced takes the picture from the last frame, which may be older than the last step.
        self.visit(|view| {
            view.is_drawn.set(false);
            None::<()>
        })?;
        self.round(Vec::new())?;
        self.until(|this| {
            Ok(this.visit(move |view| (view.window == window).then(|| view.is_drawn.get()))?
                != [false])
        })?;
        self.ask(move |_, _| native::window::screenshot(window))
    }

    fn state(&mut self) -> Alive<Result<serde_json::Value, String>> {
        let state = self.ask(|driven, hosted| Task::done(driven.app.json(&hosted.state)))?;
        state.ok_or(Ending::Exited { code: 0 })
    }
}

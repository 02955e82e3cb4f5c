//! The app as iced's event loop sees it when it is driven.

use std::cell::Cell;
use std::convert::{Infallible, identity};
use std::fmt::Debug;

use futures::channel::mpsc::UnboundedReceiver;
use futures::channel::oneshot;
use futures::future::Shared;
use futures::{FutureExt, StreamExt};
use iced_core::window::Id;
use iced_futures::Executor;
use iced_runtime::{Action, clipboard, task, window};
use llm_schema::Ending;
use native::{Element, Program, Subscription, Task};

use super::listeners::Listeners;
use super::windows::Windows;
use crate::remote::hosts::root::Root;
use crate::remote::runtime::activity::Tracked;
use crate::remote::runtime::app::App;
use crate::remote::runtime::clipboard::Clipboard;
use crate::remote::runtime::log::log;

/// Something for the performer to have done within the event loop.
pub(super) type Command<P> = Box<dyn FnOnce(&Driven<P>, &mut Hosted<P>) -> Task<Signal<P>> + Send>;

pub(super) enum Signal<P: Program> {
    App(P::Message),
    Command(Command<P>),
}

pub(super) struct Driven<P: Program> {
    pub app: App<P>,
    pub listeners: Listeners,
    pub windows: Windows,
    /// The performer's tasks, until `boot` starts to run them.
    inbox: Cell<Option<UnboundedReceiver<Task<Signal<P>>>>>,
}

/// One life of the app, from a boot to the next.
pub(super) struct Hosted<P: Program> {
    pub state: P::State,
    /// How often the app has been reset.
    generation: u64,
    /// Completes when this life is dropped, which ends its tasks.
    end: Shared<oneshot::Receiver<Infallible>>,
    _life: oneshot::Sender<Infallible>,
}

impl<P: Program> Hosted<P> {
    fn new(state: P::State, generation: u64) -> Self {
        let (life, end) = oneshot::channel();
        Self { state, generation, end: end.shared(), _life: life }
    }
}

impl<P: Program<Message: Debug> + 'static> Driven<P> {
    pub fn new(app: App<P>, inbox: UnboundedReceiver<Task<Signal<P>>>) -> Self {
        let windows = Windows::default();
        if let Some(settings) = app.program.window() {
            windows.ask_for(None, &settings);
        }

        Self { app, listeners: Listeners::default(), windows, inbox: Cell::new(Some(inbox)) }
    }

    pub fn close(&self, hosted: &Hosted<P>, id: Id) -> Task<Signal<P>> {
        self.watch(hosted, native::window::close(id))
    }

    /// Boots the app again. An application keeps its main window, and a daemon none.
    pub fn reboot(&self, hosted: &mut Hosted<P>, windows: Vec<Id>) -> Task<Signal<P>> {
        let (state, task) = self.app.boot();
        *hosted = Hosted::new(state, hosted.generation + 1);

        let others = windows.into_iter().skip(self.app.program.window().iter().count());
        self.watch(hosted, Task::batch(others.map(native::window::close)).chain(task))
    }

    /// Passes on all that `task` asks of the runtime, and notes what a driver needs to know.
    fn watch(&self, hosted: &Hosted<P>, task: Task<P::Message>) -> Task<Signal<P>> {
        let windows = self.windows.clone();
        let Some(actions) = task::into_stream(task) else {
            return Task::none();
        };

        Task::stream(actions.take_until(hosted.end.clone())).then(move |action| {
            let effect: Action<Infallible> = match action {
                Action::Output(message) => return Task::done(Signal::App(message)),
                Action::LoadFont { bytes, channel } => Action::LoadFont { bytes, channel },
                Action::Widget(operation) => Action::Widget(operation),
                Action::Clipboard(request) => Action::Clipboard(request),
                Action::Window(request) => Action::Window(request),
                Action::System(request) => Action::System(request),
                Action::Image(request) => Action::Image(request),
                Action::Reload => Action::Reload,
                Action::Exit => Action::Exit,
            };

            match &effect {
                Action::Window(window::Action::Open(id, settings, _)) => {
                    windows.ask_for(Some(*id), settings)
                }
                Action::Window(window::Action::Close(id)) => windows.closed(*id),
                Action::Window(window::Action::SetResizable(id, on)) => {
                    windows.set_resizable(*id, *on)
                }
                Action::Clipboard(clipboard::Action::Write { target, contents }) => {
                    Clipboard::note(*target, contents)
                }
                _ => {}
            }
            if matches!(effect, Action::Exit) {
                log().ending.get_or_insert(Ending::Exited { code: 0 });
            }
            task::effect(effect)
        })
    }
}

impl<P: Program<Message: Debug> + 'static> Program for Driven<P> {
    type State = Hosted<P>;
    type Message = Signal<P>;
    type Theme = P::Theme;
    type Renderer = P::Renderer;
    type Executor = Tracking<P::Executor>;

    fn name() -> &'static str {
        P::name()
    }

    fn settings(&self) -> native::Settings {
        self.app.program.settings()
    }

    fn window(&self) -> Option<native::window::Settings> {
        self.app.program.window()
    }

    fn boot(&self) -> (Hosted<P>, Task<Signal<P>>) {
        let (state, task) = self.app.boot();
        let hosted = Hosted::new(state, 0);
        let inbox = futures::stream::iter(self.inbox.take()).flatten();

        let tasks = Task::batch([self.watch(&hosted, task), Task::stream(inbox).then(identity)]);
        (hosted, tasks)
    }

    fn update(&self, hosted: &mut Hosted<P>, signal: Signal<P>) -> Task<Signal<P>> {
        match signal {
            Signal::App(message) => {
                let task = self.app.update(&mut hosted.state, message);
                self.watch(hosted, task)
            }
            Signal::Command(command) => command(self, hosted),
        }
    }

    fn view<'a>(
        &self,
        hosted: &'a Hosted<P>,
        id: Id,
    ) -> Element<'a, Signal<P>, P::Theme, P::Renderer> {
        self.windows.opened(id);

        let content = self.app.program.view(&hosted.state, id);
        Element::new(Root::new(content, id).shown(self.title(hosted, id), hosted.generation))
            .map(Signal::App)
    }

    fn subscription(&self, hosted: &Hosted<P>) -> Subscription<Signal<P>> {
        let subscription = self.app.program.subscription(&hosted.state);
        self.listeners.feed(subscription, hosted.generation).map(Signal::App)
    }

    fn title(&self, hosted: &Hosted<P>, window: Id) -> String {
        self.app.program.title(&hosted.state, window)
    }

    fn theme(&self, hosted: &Hosted<P>, window: Id) -> Option<P::Theme> {
        self.app.program.theme(&hosted.state, window)
    }

    fn style(&self, hosted: &Hosted<P>, theme: &P::Theme) -> native::theme::Style {
        self.app.program.style(&hosted.state, theme)
    }

    fn scale_factor(&self, hosted: &Hosted<P>, window: Id) -> f32 {
        self.app.program.scale_factor(&hosted.state, window)
    }
}

/// The app's executor, with each future tracked.
pub(super) struct Tracking<E>(E);

impl<E: Executor> Executor for Tracking<E> {
    fn new() -> std::io::Result<Self> {
        E::new().map(Self)
    }

    fn spawn(&self, future: impl Future<Output = ()> + Send + 'static) {
        self.0.spawn(Tracked::new(future));
    }

    fn block_on<T>(&self, future: impl Future<Output = T>) -> T {
        self.0.block_on(future)
    }

    fn enter<R>(&self, f: impl FnOnce() -> R) -> R {
        self.0.enter(f)
    }
}

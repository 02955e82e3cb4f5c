//! The app as iced's event loop sees it when it is driven.

use std::cell::RefCell;
use std::convert::Infallible;
use std::fmt::Debug;
use std::hash::Hash;
use std::rc::Rc;

use futures::StreamExt;
use futures::channel::mpsc::{UnboundedReceiver, UnboundedSender, unbounded};
use iced_core::window::Id;
use iced_futures::subscription::{self, EventStream, Hasher, Recipe};
use iced_futures::{BoxStream, Executor};
use iced_runtime::{Action, clipboard, task, window};
use llm_schema::Ending;
use native::{Element, Program, Subscription, Task};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::root::Root;
use crate::remote::activity::Tracked;
use crate::remote::clipboard::Clipboard;
use crate::remote::journal::journal;
use crate::remote::stage::App;

/// Something for the performer to have done within the event loop.
pub(super) type Command<P> = Box<dyn FnOnce(&Driven<P>, &mut Hosted<P>) -> Task<Signal<P>> + Send>;

pub(super) enum Signal<P: Program> {
    App(P::Message),
    Command(Command<P>),
}

pub(super) struct Driven<P: Program> {
    pub app: App<P>,
    inbox: Rc<RefCell<Option<UnboundedReceiver<Signal<P>>>>>,
    /// The way in to each of the app's subscriptions, which iced feeds only with real events.
    listeners: Rc<RefCell<Vec<UnboundedSender<subscription::Event>>>>,
    windows: Windows,
}

pub(super) struct Hosted<P: Program> {
    pub state: P::State,
    /// How often the app has been reset.
    generation: u64,
}

/// The windows that have been asked for, as far as the app's tasks show.
#[derive(Clone, Default)]
struct Windows(Arc<Mutex<Vec<Asked>>>);

struct Asked {
    /// Unknown for an application's main window, until it first has a view.
    id: Option<Id>,
    closes_on_request: bool,
    is_open: bool,
}

impl<P: Program<Message: Debug> + 'static> Driven<P> {
    pub fn new(app: App<P>, inbox: UnboundedReceiver<Signal<P>>) -> Self {
        let windows = Windows::default();
        windows.lock().extend(app.program.window().map(|settings| Asked::new(None, &settings)));

        Self { app, inbox: Rc::new(RefCell::new(Some(inbox))), listeners: Rc::default(), windows }
    }

    pub fn broadcast(&self, event: &subscription::Event) {
        self.listeners
            .borrow_mut()
            .retain(|listener| listener.unbounded_send(event.clone()).is_ok());
    }

    pub fn is_opening(&self) -> bool {
        self.windows.lock().iter().any(|window| !window.is_open)
    }

    pub fn closes_on_request(&self, id: Id) -> bool {
        self.windows.lock().iter().all(|window| window.id != Some(id) || window.closes_on_request)
    }

    pub fn close(&self, id: Id) -> Task<Signal<P>> {
        self.watch(native::window::close(id))
    }

    /// Boots the app again. An application keeps its main window, and a daemon none.
    pub fn reboot(&self, hosted: &mut Hosted<P>, windows: Vec<Id>) -> Task<Signal<P>> {
        let (state, task) = self.app.boot();
        *hosted = Hosted { state, generation: hosted.generation + 1 };

        let others = windows.into_iter().skip(self.app.program.window().iter().count());
        self.watch(Task::batch(others.map(native::window::close)).chain(task))
    }

    /// Passes on all that `task` asks of the runtime, and notes what a driver needs to know.
    fn watch(&self, task: Task<P::Message>) -> Task<Signal<P>> {
        let (windows, is_daemon) = (self.windows.clone(), self.app.program.window().is_none());
        let Some(actions) = task::into_stream(task) else {
            return Task::none();
        };

        Task::stream(actions).then(move |action| {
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

            let mut windows = windows.lock();
            match &effect {
                Action::Window(window::Action::Open(id, settings, _)) => {
                    windows.push(Asked::new(Some(*id), settings))
                }
                Action::Window(window::Action::Close(id)) => {
                    windows.retain(|window| window.id != Some(*id))
                }
                Action::Clipboard(clipboard::Action::Write { target, contents }) => {
                    Clipboard::note(*target, contents)
                }
                _ => {}
            }
            if matches!(effect, Action::Exit) || windows.is_empty() && !is_daemon {
                journal().ending.get_or_insert(Ending::Exited { code: 0 });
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
        (Hosted { state, generation: 0 }, self.watch(task))
    }

    fn update(&self, hosted: &mut Hosted<P>, signal: Signal<P>) -> Task<Signal<P>> {
        match signal {
            Signal::App(message) => self.watch(self.app.update(&mut hosted.state, message)),
            Signal::Command(command) => command(self, hosted),
        }
    }

    fn view<'a>(
        &self,
        hosted: &'a Hosted<P>,
        id: Id,
    ) -> Element<'a, Signal<P>, P::Theme, P::Renderer> {
        if let Some(window) =
            self.windows.lock().iter_mut().find(|window| window.id.is_none_or(|own| own == id))
        {
            (window.id, window.is_open) = (Some(id), true);
        }

        let content = self.app.program.view(&hosted.state, id);
        Element::new(Root::new(content, id, self.title(hosted, id), hosted.generation))
            .map(Signal::App)
    }

    fn subscription(&self, hosted: &Hosted<P>) -> Subscription<Signal<P>> {
        let recipes = subscription::into_recipes(self.app.program.subscription(&hosted.state));
        let fed = recipes.into_iter().map(|recipe| {
            subscription::from_recipe(Fed {
                recipe,
                listeners: self.listeners.clone(),
                generation: hosted.generation,
            })
        });

        Subscription::batch([
            Subscription::batch(fed).map(Signal::App),
            subscription::from_recipe(Inbox(self.inbox.clone())),
        ])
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

impl Windows {
    fn lock(&self) -> MutexGuard<'_, Vec<Asked>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Asked {
    fn new(id: Option<Id>, settings: &native::window::Settings) -> Self {
        Self { id, closes_on_request: settings.exit_on_close_request, is_open: false }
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

/// One of the app's subscriptions, which also hears the driver's events.
struct Fed<Message> {
    recipe: Box<dyn Recipe<Output = Message>>,
    listeners: Rc<RefCell<Vec<UnboundedSender<subscription::Event>>>>,
    generation: u64,
}

impl<Message> Recipe for Fed<Message> {
    type Output = Message;

    fn hash(&self, state: &mut Hasher) {
        self.generation.hash(state);
        self.recipe.hash(state);
    }

    fn stream(self: Box<Self>, real: EventStream) -> BoxStream<Message> {
        let (listener, injected) = unbounded();
        self.listeners.borrow_mut().push(listener);
        self.recipe.stream(futures::stream::select(real, injected).boxed())
    }
}

/// The subscription that brings the performer's signals.
struct Inbox<T>(Rc<RefCell<Option<UnboundedReceiver<T>>>>);

impl<T: Send + 'static> Recipe for Inbox<T> {
    type Output = T;

    fn hash(&self, state: &mut Hasher) {
        std::any::TypeId::of::<Self>().hash(state);
    }

    fn stream(self: Box<Self>, _: EventStream) -> BoxStream<T> {
        futures::stream::iter(self.0.take()).flatten().boxed()
    }
}

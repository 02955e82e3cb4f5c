//! Runs the app's tasks and subscriptions, and hands over what they yield in a repeatable order.

use std::any::TypeId;
use std::cell::Cell;
use std::collections::VecDeque;
use std::rc::Rc;
use std::task::{Context, Poll, Waker};

use futures::channel::mpsc;
use futures::future::{self, AbortHandle};
use futures::{FutureExt, StreamExt};
use iced_futures::subscription::{self, EventStream, Hasher, Recipe, Tracker};
use iced_futures::{BoxStream, Executor, Subscription};
use iced_runtime::Action;
use native::Task;

use super::pool::Pool;
use crate::remote::hosts::Time;
use crate::remote::runtime::activity::{self, Tracked};
use crate::remote::runtime::clock::Clock;
use crate::remote::runtime::{os, workers};

/// How many outputs may wait. A stream that yields more is held up until the next round.
const BACKLOG: usize = 32;

/// An output, with the place of its stream in the order in which streams were started.
type Ranked<Message> = (u64, Action<Message>);

pub(super) struct Tasks<E, Message> {
    spawner: Spawner<E>,
    clock: Option<&'static Clock>,
    subscriptions: Tracker,
    ranks: Ranks,
    tasks: VecDeque<(AbortHandle, std::sync::Weak<()>)>,
    sender: mpsc::Sender<Ranked<Message>>,
    outputs: futures::stream::Peekable<mpsc::Receiver<Ranked<Message>>>,
    /// The count of wakes when all futures were last seen idle.
    seen: u64,
}

enum Spawner<E> {
    /// The app's own executor.
    Own(E),
    /// Stands in for tokio's. Tasks run on a pool, within the context of the paused runtime.
    Paused(&'static Clock, std::cell::OnceCell<Pool>),
}

impl<E: Executor + 'static, Message: Send + 'static> Tasks<E, Message> {
    /// With a `clock`, an executor on tokio is replaced by the paused runtime if it `may_pause`.
    pub fn new(clock: Option<&'static Clock>, may_pause: bool) -> std::io::Result<Self> {
        let (sender, outputs) = mpsc::channel(BACKLOG);
        let paused = |clock| Spawner::Paused(clock, std::cell::OnceCell::new());
        let spawner = match clock.filter(|_| may_pause) {
            Some(clock) if TypeId::of::<E>() == TypeId::of::<tokio::runtime::Runtime>() => {
                paused(clock)
            }
            Some(clock) => match E::new()? {
                // It may have left a handle to its runtime with the app.
                executor if is_on_tokio(&executor) => {
                    std::mem::forget(executor);
                    paused(clock)
                }
                executor => Spawner::Own(executor),
            },
            None => Spawner::Own(E::new()?),
        };

        Ok(Self {
            spawner,
            clock,
            subscriptions: Tracker::new(),
            ranks: Ranks::default(),
            tasks: VecDeque::new(),
            sender,
            outputs: outputs.peekable(),
            seen: 0,
        })
    }

    pub fn clock(&self) -> Option<&'static Clock> {
        self.clock
    }

    pub fn time(&self) -> Time {
        match (&self.spawner, self.clock) {
            (Spawner::Paused(..), _) => Time::Virtual,
            // Its timers end in a thread's timed wait, or in a timer of the kernel.
            (Spawner::Own(_), Some(_)) if os::MOVES_CLOCKS => Time::Virtual,
            (Spawner::Own(_), Some(_)) => Time::VirtualTicks,
            (Spawner::Own(_), None) => Time::Real,
        }
    }

    /// Runs the app's code where it can reach its executor.
    pub fn enter<T>(&self, f: impl FnOnce() -> T) -> T {
        self.spawner.enter(f)
    }

    /// Starts `task`. As in iced, what it asks for before it first waits is returned at once.
    pub fn start(&mut self, task: Task<Message>) -> Vec<Action<Message>> {
        let mut actions = Vec::new();
        let Some(mut stream) = iced_runtime::task::into_stream(task) else {
            return actions;
        };

        loop {
            match self.enter(|| stream.poll_next_unpin(&mut Context::from_waker(Waker::noop()))) {
                Poll::Ready(Some(action)) => actions.push(action),
                Poll::Ready(None) => return actions,
                Poll::Pending => break,
            }
        }

        let rank = self.ranks.next();
        let (forward, abort) = future::abortable(
            stream.map(move |action| Ok((rank, action))).forward(self.sender.clone()),
        );
        let running = std::sync::Arc::new(());

        self.tasks.retain(|(_, running)| running.strong_count() > 0);
        self.tasks.push_back((abort, std::sync::Arc::downgrade(&running)));
        self.spawner.spawn(forward.map(move |_| drop(running)));
        actions
    }

    pub fn subscribe(&mut self, subscription: Subscription<Message>) {
        let recipes = subscription::into_recipes(subscription).into_iter();
        let recipes = recipes.map(|recipe| {
            Box::new(RankedRecipe { recipe, ranks: self.ranks.clone() })
                as Box<dyn Recipe<Output = _>>
        });

        for future in self.spawner.enter(|| self.subscriptions.update(recipes, self.sender.clone()))
        {
            self.spawner.spawn(future);
        }
    }

    pub fn broadcast(&mut self, event: subscription::Event) {
        self.subscriptions.broadcast(event);
    }

    pub fn cancel_all(&mut self) {
        self.subscribe(Subscription::none());
        self.tasks.drain(..).for_each(|(abort, _)| abort.abort());

        let (sender, outputs) = mpsc::channel(BACKLOG);
        (self.sender, self.outputs) = (sender, outputs.peekable());
    }

    pub fn has_output(&mut self) -> bool {
        std::pin::Pin::new(&mut self.outputs).peek().now_or_never().is_some()
    }

    /// Lets every future run as far as it can, and takes what they have yielded.
    pub fn collect(&mut self) -> Vec<Action<Message>> {
        // A future may give work to the paused runtime, which may in turn wake a future.
        for _ in 0..BACKLOG {
            if let Spawner::Paused(clock, _) = self.spawner {
                clock.turn();
            }
            let wakes = activity::wakes();
            if std::mem::replace(&mut self.seen, wakes) == wakes {
                break;
            }
            activity::wait_until_idle_skipping(|stall| match self.spawner {
                // The pool's threads are in no scan, so one that is about to start cannot be seen.
                Spawner::Paused(..) if stall.has_queued => false,
                Spawner::Paused(clock, _) => {
                    clock.turn();
                    workers::skip_stall(stall)
                }
                Spawner::Own(_) => self.clock.is_some() && workers::skip_stall(stall),
            });
        }

        let ready = std::iter::from_fn(|| self.outputs.next().now_or_never().flatten());
        let mut outputs: Vec<_> = ready.take(2 * BACKLOG).collect();
        outputs.sort_by_key(|(rank, _)| *rank);
        outputs.into_iter().map(|(_, action)| action).collect()
    }
}

impl<E: Executor> Spawner<E> {
    fn enter<T>(&self, f: impl FnOnce() -> T) -> T {
        match self {
            Self::Own(executor) => executor.enter(f),
            Self::Paused(clock, _) => clock.enter(f),
        }
    }

    fn spawn(&self, future: impl Future<Output = ()> + Send + 'static) {
        let mut future = Tracked::new(future);

        match self {
            Self::Own(executor) => executor.spawn(future),
            &Self::Paused(clock, ref pool) => {
                pool.get_or_init(Pool::start).spawn(future::poll_fn(move |context| {
                    clock.as_worker(|| future.poll_unpin(context))
                }));
            }
        }
    }
}

fn is_on_tokio(executor: &impl Executor) -> bool {
    let has_runtime = || tokio::runtime::Handle::try_current().is_ok();
    !has_runtime() && executor.enter(has_runtime)
}

/// Numbers the streams as they start, which is in an order that only the app decides.
#[derive(Clone, Default)]
struct Ranks(Rc<Cell<u64>>);

impl Ranks {
    fn next(&self) -> u64 {
        self.0.replace(self.0.get() + 1)
    }
}

struct RankedRecipe<Message> {
    recipe: Box<dyn Recipe<Output = Message>>,
    ranks: Ranks,
}

impl<Message: 'static> Recipe for RankedRecipe<Message> {
    type Output = Ranked<Message>;

    fn hash(&self, state: &mut Hasher) {
        self.recipe.hash(state);
    }

    fn stream(self: Box<Self>, input: EventStream) -> BoxStream<Self::Output> {
        let rank = self.ranks.next();
        self.recipe.stream(input).map(move |message| (rank, Action::Output(message))).boxed()
    }
}

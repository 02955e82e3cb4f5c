//! Gives the driver's events to the app's subscriptions, which iced feeds only with real ones.

use std::hash::Hash;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use futures::StreamExt;
use futures::channel::mpsc::{UnboundedSender, unbounded};
use iced_futures::subscription::{self, Event, EventStream, Hasher, Recipe};
use iced_futures::{BoxStream, Subscription};

/// The way in to each subscription that listens to events.
#[derive(Clone, Default)]
pub(super) struct Listeners(Arc<Mutex<Vec<UnboundedSender<Event>>>>);

impl Listeners {
    /// Lets `subscription` hear broadcasts. With a new `generation` it starts afresh.
    pub fn feed<T: 'static>(
        &self,
        subscription: Subscription<T>,
        generation: u64,
    ) -> Subscription<T> {
        Subscription::batch(subscription::into_recipes(subscription).into_iter().map(|recipe| {
            subscription::from_recipe(Fed { recipe, listeners: self.clone(), generation })
        }))
    }

    pub fn broadcast(&self, event: &Event) {
        self.lock().retain(|listener| listener.unbounded_send(event.clone()).is_ok());
    }

    pub fn is_empty(&self) -> bool {
        self.lock().iter().all(UnboundedSender::is_closed)
    }

    fn lock(&self) -> MutexGuard<'_, Vec<UnboundedSender<Event>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

struct Fed<Message> {
    recipe: Box<dyn Recipe<Output = Message>>,
    listeners: Listeners,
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
        self.listeners.lock().push(listener);
        self.recipe.stream(futures::stream::select(real, injected).boxed())
    }
}

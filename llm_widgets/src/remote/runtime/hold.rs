//! Keeps the results of tasks back, so that a test decides when each one arrives.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::task::{Poll, Waker};

use llm_schema::Refusal;
use native::Task;

struct Gates {
    /// Whether tasks that start now are held.
    is_holding: bool,
    count: u64,
    /// One for each unfinished task, in the order in which they were started.
    all: BTreeMap<u64, Gate>,
}

struct Gate {
    is_shut: bool,
    is_new: bool,
    /// Whether the result that waits at it was ready without the task having slept.
    is_instant: bool,
    /// Wakes the result that waits at it.
    waker: Option<Waker>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Progress {
    Working,
    /// Its result waits at the gate.
    Held,
    /// Its result waits at the gate, and was ready without the task having slept.
    HeldAtOnce,
}

/// The slowest thing that a task has waited for.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Waited {
    #[default]
    Never,
    /// An answer that iced gives before it takes any more input, as it does to `font::load`. No user
    /// can act before such a result, so it is never held.
    ForRuntime,
    /// A timer, a thread or I/O.
    ForWork,
}

fn gates() -> MutexGuard<'static, Gates> {
    static GATES: Mutex<Gates> =
        Mutex::new(Gates { is_holding: false, count: 0, all: BTreeMap::new() });
    GATES.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A task's place in the order. Dropping it removes the gate.
pub(super) struct Ticket(u64);

impl Ticket {
    pub fn new() -> Self {
        let mut gates = gates();
        gates.count += 1;
        let (id, is_shut) = (gates.count, gates.is_holding);
        gates.all.insert(id, Gate { is_shut, is_new: is_shut, is_instant: false, waker: None });
        Self(id)
    }

    /// Yields `output` once the task's gate is open.
    pub fn pass<T: Send + 'static>(&self, output: T, waited: Waited) -> Task<T> {
        let id = self.0;
        let opened = std::future::poll_fn(move |context| match gates().all.get_mut(&id) {
            Some(gate) if gate.is_shut && waited != Waited::ForRuntime => {
                gate.waker = Some(context.waker().clone());
                gate.is_instant = waited == Waited::Never;
                Poll::Pending
            }
            _ => Poll::Ready(()),
        });
        Task::future(async {
            opened.await;
            output
        })
    }

    pub fn id(&self) -> u64 {
        self.0
    }
}

impl Drop for Ticket {
    fn drop(&mut self) {
        gates().all.remove(&self.0);
    }
}

pub(crate) fn start() {
    let mut gates = gates();
    gates.is_holding = true;
    gates.all.values_mut().for_each(|gate| gate.is_shut = true);
}

pub(super) fn is_holding() -> bool {
    gates().is_holding
}

/// Sets whether tasks that start from now on are held, and tells whether they were.
pub(crate) fn hold_new_tasks(is_holding: bool) -> bool {
    std::mem::replace(&mut gates().is_holding, is_holding)
}

/// What the task with this ticket is doing.
pub(super) fn progress(id: u64) -> Progress {
    match gates().all.get(&id) {
        Some(Gate { waker: Some(_), is_instant: true, .. }) => Progress::HeldAtOnce,
        Some(Gate { waker: Some(_), .. }) => Progress::Held,
        _ => Progress::Working,
    }
}

/// Lets the task at this `place` through, or else all of them for good.
pub(crate) fn release(place: Option<NonZeroUsize>) -> Result<(), Refusal> {
    let mut gates = gates();
    // One from before `hold` with no result yet may never have one, as a listener does not.
    let held =
        gates.all.iter().filter(|(_, gate)| gate.is_shut && (gate.is_new || gate.waker.is_some()));
    let held: Vec<u64> = held.map(|(id, _)| *id).collect();

    let only = match place.map(|place| held.get(place.get() - 1)) {
        _ if held.is_empty() && gates.is_holding => {
            return Err(Refusal::new("nothing is held, as no task has started since `hold`"));
        }
        _ if held.is_empty() => {
            return Err(Refusal::new("nothing is held; `hold` first, and then start a task"));
        }
        Some(None) => {
            return Err(Refusal::new(format!(
                "the last task that is held is number {}",
                held.len()
            )));
        }
        only => only.flatten(),
    };
    gates.is_holding &= only.is_some();

    let mut wakers = Vec::new();
    for (_, gate) in gates.all.iter_mut().filter(|(id, _)| only.is_none_or(|only| only == *id)) {
        (gate.is_shut, gate.is_new) = (false, false);
        wakers.extend(gate.waker.take());
    }
    drop(gates);
    wakers.into_iter().for_each(Waker::wake);
    Ok(())
}

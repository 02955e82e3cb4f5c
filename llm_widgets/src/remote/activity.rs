//! Knows whether the app's futures have work to do, on whichever executor they run.
//!
//! Each future is polled with a waker that marks it runnable until its next poll has returned. So
//! settling waits exactly as long as something runs, and never for a guessed time.

use std::collections::BTreeMap;
use std::pin::Pin;
use std::sync::{Arc, Condvar, LazyLock, Mutex, MutexGuard, PoisonError};
use std::task::{Context, Poll, Wake, Waker};
use std::time::{Duration, Instant};

use futures::task::AtomicWaker;
use native::Task;
use rustc_hash::{FxHashMap, FxHashSet};

use super::journal;

/// How long a future may run without pause before settling stops waiting for it, for good.
const LONGEST_RUN: Duration = Duration::from_secs(1);

/// How long settling waits for a new task that is itself waiting, as for a file. A kind of task
/// that outlasts this is not waited for again.
const GRACE: Duration = Duration::from_millis(100);

#[derive(Default)]
struct Activity {
    state: Mutex<State>,
    changed: Condvar,
}

#[derive(Default)]
struct State {
    next_id: u64,
    /// Counts the times that a future was woken or spawned.
    wakes: u64,
    futures: FxHashMap<u64, Marks>,
    tasks: BTreeMap<u64, Pending>,
    slow_kinds: FxHashSet<String>,
    watcher: Option<Waker>,
}

#[derive(Default)]
struct Marks {
    is_woken: bool,
    is_running: bool,
    /// Whether settling has stopped waiting for it.
    is_excused: bool,
    /// Whether it was running at the time.
    has_overrun: bool,
}

struct Pending {
    /// The kind of message whose `update` returned the task.
    kind: String,
    started: Instant,
}

/// A static, because iced creates the executor that reports here with no arguments.
static ACTIVITY: LazyLock<Activity> = LazyLock::new(Activity::default);

fn state() -> MutexGuard<'static, State> {
    ACTIVITY.state.lock().unwrap_or_else(PoisonError::into_inner)
}

impl State {
    fn id(&mut self) -> u64 {
        self.next_id += 1;
        self.next_id
    }

    fn awaited(&mut self) -> impl Iterator<Item = &mut Marks> {
        self.futures
            .values_mut()
            .filter(|marks| (marks.is_woken || marks.is_running) && !marks.is_excused)
    }
}

/// A number that changes whenever a future is woken.
pub(super) fn wakes() -> u64 {
    state().wakes
}

/// Waits until no future has work to do.
pub(super) fn wait_until_idle() {
    let waited = ACTIVITY
        .changed
        .wait_timeout_while(state(), LONGEST_RUN, |state| state.awaited().next().is_some());
    let (mut state, _) = waited.unwrap_or_else(PoisonError::into_inner);

    state
        .awaited()
        .for_each(|marks| (marks.is_excused, marks.has_overrun) = (true, marks.is_running));
}

/// Waits at most `limit` for [`wakes`] to move on from `seen`.
pub(super) fn wait_for_wake(seen: u64, limit: Duration) {
    drop(ACTIVITY.changed.wait_timeout_while(state(), limit, |state| state.wakes == seen));
}

/// Completes once [`wakes`] has moved on from `seen`.
pub(super) fn woken(seen: u64) -> impl Future<Output = ()> + Unpin {
    std::future::poll_fn(move |context| {
        let mut state = state();
        state.watcher = Some(context.waker().clone());
        if state.wakes == seen { Poll::Pending } else { Poll::Ready(()) }
    })
}

/// Lists `task` as pending until it has finished or been dropped.
pub(super) fn follow<T: Send + 'static>(task: Task<T>, kind: String) -> Task<T> {
    struct Listed(u64);

    impl Drop for Listed {
        fn drop(&mut self) {
            state().tasks.remove(&self.0);
        }
    }

    if task.units() == 0 {
        return task;
    }

    let mut state = state();
    let listed = Listed(state.id());
    state.tasks.insert(listed.0, Pending { kind, started: Instant::now() });
    drop(state);

    task.map(move |output| {
        let _ = &listed;
        output
    })
}

/// Whether a task is so new that settling should still wait for it.
pub(super) fn has_new_tasks() -> bool {
    let State { tasks, slow_kinds, .. } = &mut *state();

    for task in tasks.values().filter(|task| task.started.elapsed() >= GRACE) {
        if !slow_kinds.contains(&task.kind) {
            slow_kinds.insert(task.kind.clone());
        }
    }
    tasks.values().any(|task| !slow_kinds.contains(&task.kind))
}

pub(super) fn has_futures() -> bool {
    !state().futures.is_empty()
}

pub(super) fn has_tasks() -> bool {
    !state().tasks.is_empty()
}

/// Stops listing the tasks of the app that ran before a reset.
pub(super) fn forget_tasks() {
    state().tasks.clear();
}

/// The unfinished work, in words.
pub(super) fn pending() -> Vec<String> {
    let state = state();
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    for task in state.tasks.values() {
        *counts.entry(&task.kind).or_default() += 1;
    }

    let line = |(kind, count)| match count {
        1 => format!("a task started by {kind}"),
        _ => format!("{count} tasks started by {kind}"),
    };
    let is_blocked = state.futures.values().any(|marks| marks.is_running && marks.has_overrun);
    let blocked = is_blocked.then(|| "a task or subscription that blocks its thread".to_owned());

    counts.into_iter().map(line).chain(blocked).collect()
}

/// A future that settling waits for, and whose panic is the app's crash.
pub(super) struct Tracked {
    future: Pin<Box<dyn Future<Output = ()> + Send>>,
    bell: Arc<Bell>,
}

struct Bell {
    id: u64,
    executor: AtomicWaker,
}

impl Tracked {
    pub fn new(future: impl Future<Output = ()> + Send + 'static) -> Self {
        let mut state = state();
        let id = state.id();
        state.futures.insert(id, Marks { is_woken: true, ..Marks::default() });
        state.wakes += 1;

        Self { future: Box::pin(future), bell: Arc::new(Bell { id, executor: AtomicWaker::new() }) }
    }
}

impl Bell {
    fn mark(&self, change: impl FnOnce(&mut Marks)) {
        state().futures.get_mut(&self.id).map(change);
        ACTIVITY.changed.notify_all();
    }
}

impl Wake for Bell {
    fn wake(self: Arc<Self>) {
        let watcher = {
            let mut state = state();
            state.futures.entry(self.id).and_modify(|marks| marks.is_woken = true);
            state.wakes += 1;
            state.watcher.take()
        };

        ACTIVITY.changed.notify_all();
        watcher.into_iter().for_each(Waker::wake);
        self.executor.wake();
    }
}

impl Future for Tracked {
    type Output = ();

    fn poll(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<()> {
        self.bell.executor.register(context.waker());
        self.bell.mark(|marks| {
            // One that was only kept waiting for a thread has done nothing to be excused for.
            marks.is_excused = marks.has_overrun;
            (marks.is_woken, marks.is_running) = (false, true);
        });

        let waker = Waker::from(Arc::clone(&self.bell));
        let poll = journal::guard(|| self.future.as_mut().poll(&mut Context::from_waker(&waker)));

        // A finished future still counts as running until it is dropped.
        if poll == Ok(Poll::Pending) {
            self.bell.mark(|marks| marks.is_running = false);
            return Poll::Pending;
        }
        self.future = Box::pin(async {});
        Poll::Ready(())
    }
}

impl Drop for Tracked {
    fn drop(&mut self) {
        state().futures.remove(&self.bell.id);
        ACTIVITY.changed.notify_all();
    }
}

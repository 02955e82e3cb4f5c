//! Knows whether the app's futures have work to do, on whichever executor they run.
//!
//! Each future is polled with a waker that marks it runnable until its next poll has returned. So
//! settling waits exactly as long as something runs, and never for a guessed time.

use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet};
use std::pin::Pin;
use std::sync::{Arc, Condvar, LazyLock, Mutex, MutexGuard, PoisonError};
use std::task::{Context, Poll, Wake, Waker};
use std::time::{Duration, Instant};

use futures::task::AtomicWaker;
use llm_schema::{Note, NoteKind};
use native::Task;
use rustc_hash::FxHashMap;

use super::hold::{self, Progress, Ticket, Waited};
use super::{log, os};

/// What stands for the kind of message in a task that `boot` returned.
pub(crate) const BOOT: &str = "boot";

/// How long a future may run without pause before settling stops waiting for it, for good.
const LONGEST_RUN: Duration = Duration::from_secs(1);
/// The shortest and the longest time between two looks at what keeps the futures running.
const FIRST_PAUSE: Duration = Duration::from_micros(250);
const LAST_PAUSE: Duration = Duration::from_millis(8);

/// Futures that have not paused for a while.
pub(crate) struct Stall {
    /// The threads that are in the midst of a future.
    pub threads: Vec<u32>,
    /// Whether another future waits for a thread.
    pub has_queued: bool,
    /// How much longer they are waited for.
    pub left: Duration,
}

/// The futures that have run for so long that settling no longer waits for them, by their threads.
pub(crate) struct Overrun {
    pub running: Vec<u32>,
    /// Those that are between two polls. Their threads look idle, although their work goes on.
    pub queued: Vec<u32>,
}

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
    futures: FxHashMap<u64, FutureState>,
    /// The unfinished tasks, by their tickets.
    tasks: BTreeMap<u64, TaskState>,
    /// The action under way, or the last one.
    origin: Origin,
    /// The kinds of message whose `update` has started a thread in this step.
    thread_starters: BTreeSet<String>,
    /// Whether wakes from other threads are put off.
    is_deferring: bool,
    deferred: BTreeMap<u64, Arc<TrackingWaker>>,
    first_deferred: Option<Instant>,
    watcher: Option<Waker>,
}

/// The number of the action that has set some work off. Checks and waits are not counted.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Origin(u64);

/// What the tasks of one action have yet to do.
#[derive(Debug, PartialEq)]
pub(crate) enum Outstanding {
    /// All have finished, or wait for `release`.
    None,
    /// Each that is unfinished has yielded something.
    Streaming,
    /// One has yielded nothing so far. `update` returned it for this kind of message.
    Silent { kind: String },
}

struct TaskState {
    /// The kind of message whose `update` returned it.
    kind: String,
    origin: Origin,
    has_yielded: bool,
}

#[derive(Default)]
struct FutureState {
    is_woken: bool,
    is_running: bool,
    /// The thread that polled it last.
    thread: u32,
    waited: Waited,
    /// Whether settling has stopped waiting for it.
    is_ignored: bool,
    /// Whether it was running at the time.
    has_overrun: bool,
}

thread_local! {
    /// Whether this thread is running the host or one of the app's futures.
    static IS_INSIDE: Cell<bool> = const { Cell::new(false) };
    /// What the future that this thread is polling has had to wait for.
    static WAITED: Cell<Waited> = const { Cell::new(Waited::Never) };
    /// What a future has waited for if this thread wakes it.
    static WAKING: Cell<Waited> = const { Cell::new(Waited::ForWork) };
}

/// A static, because iced creates the executor that reports here with no arguments.
static ACTIVITY: LazyLock<Activity> = LazyLock::new(Activity::default);

fn state() -> MutexGuard<'static, State> {
    ACTIVITY.state.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Origin {
    /// Before the first action.
    pub const BOOT: Self = Self(0);

    pub fn next(self) -> Self {
        Self(self.0 + 1)
    }
}

impl State {
    /// The tasks that may still bring a result by themselves.
    fn working(&self) -> impl Iterator<Item = &TaskState> {
        let working = self.tasks.iter().filter(|(id, _)| hold::progress(**id) == Progress::Working);
        working.map(|(_, task)| task)
    }

    /// The futures that have run for so long that settling no longer waits for them.
    fn blocked(&self) -> impl Iterator<Item = &FutureState> {
        self.futures.values().filter(|future| future.is_running && future.has_overrun)
    }

    fn id(&mut self) -> u64 {
        self.next_id += 1;
        self.next_id
    }

    fn awaited(&mut self) -> impl Iterator<Item = &mut FutureState> {
        self.futures
            .values_mut()
            .filter(|future| (future.is_woken || future.is_running) && !future.is_ignored)
    }
}

/// A number that changes whenever a future is woken.
pub(crate) fn wakes() -> u64 {
    state().wakes
}

/// Waits until no future has work to do.
pub(crate) fn wait_until_idle() {
    wait_until_idle_skipping(|_| false);
}

/// As [`wait_until_idle`]. Whenever that takes a while, `skip` may move the clock on, and tells
/// whether it has.
pub(crate) fn wait_until_idle_skipping(skip: impl Fn(&Stall) -> bool) {
    let (started, mut pause) = (Instant::now(), FIRST_PAUSE);
    loop {
        let is_busy = |state: &mut State| state.awaited().next().is_some();
        let waited = ACTIVITY.changed.wait_timeout_while(state(), pause, is_busy);
        let (mut state, _) = waited.unwrap_or_else(PoisonError::into_inner);

        let left = LONGEST_RUN.saturating_sub(started.elapsed());
        if left.is_zero() || !is_busy(&mut state) {
            for future in state.awaited() {
                (future.is_ignored, future.has_overrun) = (true, future.is_running);
            }
            return;
        }

        let has_queued = state.awaited().any(|future| !future.is_running);
        let running = state.futures.values().filter(|future| future.is_running);
        let threads = running.map(|future| future.thread).collect();
        drop(state);

        // A thread that has just been woken may well sleep again at once.
        let has_skipped = skip(&Stall { threads, has_queued, left });
        pause = if has_skipped { FIRST_PAUSE } else { LAST_PAUSE.min(pause * 2) };
    }
}

/// Waits at most `limit` for [`wakes`] to move on from `seen`.
pub(crate) fn wait_for_wake(seen: u64, limit: Duration) {
    drop(ACTIVITY.changed.wait_timeout_while(state(), limit, |state| state.wakes == seen));
}

/// Completes once [`wakes`] has moved on from `seen`.
pub(crate) fn woken(seen: u64) -> impl Future<Output = ()> + Unpin {
    std::future::poll_fn(move |context| {
        let mut state = state();
        state.watcher = Some(context.waker().clone());
        if state.wakes == seen { Poll::Pending } else { Poll::Ready(()) }
    })
}

/// Lists `task` as pending until it has finished or been dropped.
pub(crate) fn follow<T: Send + 'static>(task: Task<T>, kind: String) -> Task<T> {
    struct Listed(Ticket);

    impl Drop for Listed {
        fn drop(&mut self) {
            state().tasks.remove(&self.0.id());
        }
    }

    if task.units() == 0 {
        return task;
    }
    let listed = Listed(Ticket::new());
    let origin = origin();
    state().tasks.insert(listed.0.id(), TaskState { kind, origin, has_yielded: false });
    task.then(move |output| {
        state().tasks.entry(listed.0.id()).and_modify(|task| task.has_yielded = true);
        listed.0.pass(output, WAITED.get())
    })
}

/// Runs `answer`, in which the host answers what a task has asked of iced's runtime.
pub(crate) fn answering<T>(answer: impl FnOnce() -> T) -> T {
    // Only a task that is asleep learns who has woken it.
    if hold::is_holding() {
        wait_until_idle();
    }
    let before = WAKING.replace(Waited::ForRuntime);
    let answered = answer();
    WAKING.set(before);
    answered
}

pub(crate) fn origin() -> Origin {
    state().origin
}

pub(crate) fn begin_action() {
    let mut state = state();
    state.origin = state.origin.next();
}

/// Puts off each wake that comes from another thread, until [`resume`]. Results then reach the app
/// between actions and in the order of their tasks, however the threads were scheduled.
pub(crate) fn defer() {
    IS_INSIDE.set(true);
    state().is_deferring = true;
}

/// How long the oldest wake has been put off.
pub(crate) fn deferred_for() -> Duration {
    state().first_deferred.map_or(Duration::ZERO, |since| since.elapsed())
}

pub(crate) fn resume() {
    let deferred = {
        let mut state = state();
        state.is_deferring = false;
        state.first_deferred = None;
        std::mem::take(&mut state.deferred)
    };
    for waker in deferred.into_values() {
        waker.wake();
    }
}

pub(crate) fn thread_started(kind: &str) {
    state().thread_starters.insert(kind.to_owned());
}

pub(crate) fn forget_threads() {
    state().thread_starters.clear();
}

/// The kinds of message that have left a task unfinished, or have started a thread in this step.
pub(crate) fn kinds() -> BTreeSet<String> {
    let state = state();
    state.working().map(|task| &task.kind).chain(&state.thread_starters).cloned().collect()
}

pub(crate) fn overrun() -> Overrun {
    let state = state();
    let is_queued =
        |future: &&FutureState| future.has_overrun && future.is_woken && !future.is_running;
    Overrun {
        running: state.blocked().map(|future| future.thread).collect(),
        queued: state.futures.values().filter(is_queued).map(|future| future.thread).collect(),
    }
}

pub(crate) fn has_new_threads() -> bool {
    !state().thread_starters.is_empty()
}

pub(crate) fn is_running() -> bool {
    state().futures.values().any(|future| future.is_running)
}

pub(crate) fn has_futures() -> bool {
    !state().futures.is_empty()
}

/// Whether any task may still bring a result by itself.
pub(crate) fn has_tasks() -> bool {
    state().working().next().is_some()
}

/// Whether any of those was returned by `update` rather than by `boot`.
pub(crate) fn has_tasks_of_updates() -> bool {
    state().working().any(|task| task.kind != BOOT)
}

pub(crate) fn outstanding(origin: Origin) -> Outstanding {
    let state = state();
    let tasks = state.working().filter(|task| task.origin == origin);
    match tasks.min_by_key(|task| task.has_yielded) {
        None => Outstanding::None,
        Some(task) if task.has_yielded => Outstanding::Streaming,
        Some(task) => Outstanding::Silent { kind: task.kind.clone() },
    }
}

/// Stops listing the tasks of the app that ran before a reset.
pub(crate) fn forget_tasks() {
    let mut state = state();
    state.tasks.clear();
    state.origin = Origin::BOOT;
}

/// The unfinished work.
pub(crate) fn pending() -> Vec<Note> {
    let mut counts: BTreeMap<(Progress, String), usize> = BTreeMap::new();
    for (&id, task) in &state().tasks {
        *counts.entry((hold::progress(id), task.kind.clone())).or_default() += 1;
    }

    let tasks = counts.into_iter().map(|((progress, kind), count)| {
        let tasks = if count == 1 { "a task".to_owned() } else { format!("{count} tasks") };
        let (note, rest) = match progress {
            Progress::Working => (NoteKind::Task, ""),
            Progress::Held => (NoteKind::HeldResult, ", held until `release`"),
            Progress::HeldAtOnce => (NoteKind::HeldInstantResult, ", held until `release`"),
        };
        Note::new(note, format!("{tasks} started by {kind}{rest}"))
    });
    let blocked =
        Note::new(NoteKind::BlockedThread, "a task or subscription that blocks its thread");
    let is_blocked = state().blocked().next().is_some();
    tasks.chain(is_blocked.then_some(blocked)).collect()
}

/// A future that settling waits for, and whose panic is the app's crash.
pub(crate) struct Tracked {
    future: Pin<Box<dyn Future<Output = ()> + Send>>,
    waker: Arc<TrackingWaker>,
}

struct TrackingWaker {
    id: u64,
    executor: AtomicWaker,
}

impl Tracked {
    pub fn new(future: impl Future<Output = ()> + Send + 'static) -> Self {
        let mut state = state();
        let id = state.id();
        state.futures.insert(id, FutureState { is_woken: true, ..FutureState::default() });
        state.wakes += 1;

        Self {
            future: Box::pin(future),
            waker: Arc::new(TrackingWaker { id, executor: AtomicWaker::new() }),
        }
    }
}

impl TrackingWaker {
    fn mark(&self, change: impl FnOnce(&mut FutureState)) {
        let is_idle = state().futures.get_mut(&self.id).is_none_or(|future| {
            change(future);
            future.is_ignored || !future.is_woken && !future.is_running
        });
        // A future that yields in a loop would otherwise wake the host for each round.
        if is_idle {
            ACTIVITY.changed.notify_all();
        }
    }
}

impl Wake for TrackingWaker {
    fn wake(self: Arc<Self>) {
        let mut was_running = false;
        let watcher = {
            let mut state = state();
            if state.is_deferring && !IS_INSIDE.get() {
                state.first_deferred.get_or_insert_with(Instant::now);
                state.deferred.insert(self.id, self);
                return;
            }
            state.futures.entry(self.id).and_modify(|future| {
                if !future.is_woken && !future.is_running {
                    future.waited = future.waited.max(WAKING.get());
                }
                (future.is_woken, was_running) = (true, future.is_running);
            });
            state.wakes += 1;
            state.watcher.take()
        };

        if !was_running {
            ACTIVITY.changed.notify_all();
        }
        if let Some(watcher) = watcher {
            watcher.wake();
        }
        self.executor.wake();
    }
}

impl Future for Tracked {
    type Output = ();

    fn poll(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<()> {
        self.waker.executor.register(context.waker());
        self.waker.mark(|future| {
            // One that was only kept waiting for a thread is waited for again.
            future.is_ignored = future.has_overrun;
            (future.is_woken, future.is_running) = (false, true);
            future.thread = os::this_thread();
            WAITED.set(future.waited);
        });

        let waker = Waker::from(Arc::clone(&self.waker));
        let was_inside = IS_INSIDE.replace(true);
        let poll = log::guard(|| self.future.as_mut().poll(&mut Context::from_waker(&waker)));
        IS_INSIDE.set(was_inside);
        WAITED.set(Waited::Never);

        // A finished future still counts as running until it is dropped.
        if poll == Ok(Poll::Pending) {
            self.waker.mark(|future| future.is_running = false);
            return Poll::Pending;
        }
        self.future = Box::pin(async {});
        Poll::Ready(())
    }
}

impl Drop for Tracked {
    fn drop(&mut self) {
        state().futures.remove(&self.waker.id);
        ACTIVITY.changed.notify_all();
    }
}

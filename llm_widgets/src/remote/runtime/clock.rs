//! Virtual time: a paused tokio runtime, which runs only while the headless host turns it.

use std::pin::pin;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{LazyLock, Mutex, OnceLock, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use futures::future::{Either, select};
use tokio::runtime::{Builder, Runtime};
use tokio::time;

use super::alarm::Alarm;
use super::{activity, log, os};

/// How long the clock may stand still, in real time, before it is pushed. Most blocking calls on a
/// file end within that time.
const STALL: Duration = Duration::from_millis(250);
/// How long it may stand still again, once it has been pushed.
const FURTHER_STALL: Duration = Duration::from_millis(1);
/// Spawned tasks may wake each other in a chain, one link a turn. This many follow a request through
/// an HTTP client.
const TURNS_FOR_SPAWNED_TASKS: usize = 16;

/// How often a call that takes long should [`assist`].
pub(crate) const ASSIST_INTERVAL: Duration = Duration::from_millis(5);

/// A static, because `time::now` and `time::every` take no context.
static CLOCK: OnceLock<Clock> = OnceLock::new();

pub(crate) struct Clock {
    runtime: Runtime,
    started: Instant,
    alarm: Alarm,
    is_stalled: AtomicBool,
    /// The virtual time that the system's clocks have been moved to.
    shown: Mutex<Instant>,
}

/// The virtual time, if the app runs on it.
pub(crate) fn now() -> Option<Instant> {
    CLOCK.get().map(Clock::now)
}

/// Whether any future may be waiting for a virtual timer, be it the host's or one of `tokio::spawn`.
pub(crate) fn has_futures() -> bool {
    activity::has_futures()
        || CLOCK.get().is_some_and(|clock| clock.runtime.metrics().num_alive_tasks() > 0)
}

/// Moves the virtual time on at once. The timers on the way all fire at its end.
pub(crate) fn skip(time: Duration) {
    if let Some(clock) = CLOCK.get() {
        clock.block_on(time::advance(time));
    }
}

/// A virtual tick every `period`.
#[cfg(any(feature = "tokio", feature = "smol"))]
pub(crate) fn ticks(period: &Duration) -> impl futures::Stream<Item = Instant> + use<> {
    let _context = CLOCK.get().map(|clock| clock.runtime.enter());
    let mut interval = time::interval_at(time::Instant::now() + *period, *period);
    // The system's clock runs on between waits, and the app may compare a tick with it.
    let lead = now().filter(|_| os::MOVES_CLOCKS).map(|now| Instant::now() - now);

    futures::stream::poll_fn(move |context| {
        let _context = CLOCK.get().map(|clock| clock.runtime.enter());
        interval.poll_tick(context).map(|tick| Some(tick.into_std() + lead.unwrap_or_default()))
    })
}

/// Turns the runtime from another thread, if the host's own is kept waiting by the app. That is so
/// while the app is in `Handle::block_on`, which needs sockets to be polled and timers to fire.
pub(crate) fn assist() {
    static ASSISTANT: LazyLock<Option<JoinHandle<()>>> = LazyLock::new(|| {
        let clock = CLOCK.get()?;
        let assist = move || {
            loop {
                thread::park();
                if os::is_main_thread_parked() && log::log().is_updating {
                    clock.block_on(time::advance(ASSIST_INTERVAL));
                } else if activity::is_running() {
                    clock.turn();
                }
            }
        };
        os::spawn("assistant", assist).ok()
    });
    ASSISTANT.iter().for_each(|assistant| assistant.thread().unpark());
}

impl Clock {
    pub fn start() -> std::io::Result<&'static Self> {
        let runtime = Builder::new_current_thread().enable_all().start_paused(true).build()?;
        let started = runtime.block_on(async { time::Instant::now().into_std() });
        let alarm = Alarm::start()?;

        Ok(CLOCK.get_or_init(|| Self {
            runtime,
            started,
            alarm,
            is_stalled: false.into(),
            shown: started.into(),
        }))
    }

    /// Runs `f` where tokio's timers, sockets and `spawn` belong to this clock.
    pub fn enter<T>(&self, f: impl FnOnce() -> T) -> T {
        let _context = self.runtime.enter();
        f()
    }

    /// Runs `poll` as a worker of this clock's runtime would, so that what panics in one, such as
    /// `Handle::block_on`, panics here too.
    pub fn as_worker<T>(&self, poll: impl FnOnce() -> T) -> T {
        self.runtime.handle().block_on(async { poll() })
    }

    pub fn now(&self) -> Instant {
        self.enter(|| time::Instant::now().into_std())
    }

    /// How much virtual time has passed that the system's clocks do not show.
    pub fn lag(&self) -> Duration {
        if os::MOVES_CLOCKS { Duration::ZERO } else { self.now() - self.started }
    }

    /// Polls sockets and due timers, and runs what the app gave to `tokio::spawn`. No time passes.
    pub fn turn(&self) {
        let turns = match self.runtime.metrics().num_alive_tasks() {
            0 if !activity::has_futures() => return,
            0 => 1,
            _ => TURNS_FOR_SPAWNED_TASKS,
        };

        self.block_on(async {
            for _ in 0..turns {
                tokio::task::yield_now().await;
            }
        });
    }

    /// Lets time pass up to `end`, but stops at the first timer that wakes one of the app's futures.
    ///
    /// An idle paused runtime jumps to its next timer, unless a `spawn_blocking` call is under way.
    /// That keeps a timeout from beating the file read that it guards. Where the call does not end,
    /// time is pushed on by `slice`, and from then on at once until the runtime moves by itself.
    pub fn run_until(&self, end: Instant, slice: Duration) {
        let before = self.now();
        let limit = if self.is_stalled.load(Relaxed) { FURTHER_STALL } else { STALL };

        let has_moved = self.block_on(async {
            let sleep = pin!(time::sleep_until(end.into()));
            let progress = select(activity::woken(activity::wakes()), sleep);
            matches!(select(progress, self.alarm.after(limit)).await, Either::Left(_))
        }) || self.now() > before;

        self.is_stalled.store(!has_moved, Relaxed);
        if !has_moved {
            self.block_on(time::advance(slice.min(end - before)));
        }
    }

    /// Runs the tasks of `tokio::spawn`, whose panics tokio catches although the app has not.
    fn block_on<F: Future>(&self, future: F) -> F::Output {
        let output = log::unguarded(|| self.runtime.block_on(future));
        let mut shown = self.shown.lock().unwrap_or_else(PoisonError::into_inner);
        let before = std::mem::replace(&mut *shown, self.now());
        os::advance(*shown - before);
        output
    }
}

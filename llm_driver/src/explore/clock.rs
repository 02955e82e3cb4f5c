//! The time that an exploration has used, and has left.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use crate::cutoff::Cutoff;

/// How long suspects may still be confirmed once the run has been interrupted.
const GRACE: Duration = Duration::from_millis(2500);
/// The most time that is kept back to end the apps and write the reports.
const WRITING: Duration = Duration::from_secs(1);

pub(super) struct Clock {
    /// `--time`, if the run has one.
    pub limit: Option<Duration>,
    interrupt: Arc<AtomicBool>,
    interrupted_at: OnceLock<Instant>,
    hands: Mutex<Hands>,
}

#[derive(Clone, Copy)]
enum Hands {
    Running { since: Instant },
    Paused { at: Duration },
}

impl Clock {
    pub fn start(limit: Option<Duration>, interrupt: Arc<AtomicBool>) -> Arc<Self> {
        let hands = Mutex::new(Hands::Running { since: Instant::now() });
        Arc::new(Self { limit, interrupt, interrupted_at: OnceLock::new(), hands })
    }

    pub fn elapsed(&self) -> Duration {
        match *self.hands() {
            Hands::Running { since } => since.elapsed(),
            Hands::Paused { at } => at,
        }
    }

    /// Stands still during `wait`. A model's time is its own, or a person's, and not the run's.
    pub fn pause<T>(&self, wait: impl FnOnce() -> T) -> T {
        let at = self.elapsed();
        *self.hands() = Hands::Paused { at };
        let result = wait();
        *self.hands() = Hands::Running { since: Instant::now() - at };
        result
    }

    /// Turns the hands back, so that at least this `time` is left, or else the whole limit.
    pub fn leave(&self, time: Duration) {
        let Some(limit) = self.limit else { return };
        let elapsed = self.elapsed().min(limit.saturating_sub(time));
        *self.hands() = Hands::Running { since: Instant::now() - elapsed };
    }

    pub fn is_interrupted(&self) -> bool {
        self.interrupt.load(Ordering::Relaxed)
    }

    /// How long apps may still run.
    pub fn left(&self) -> Duration {
        let end = self.limit.map_or(Duration::MAX, |limit| limit - WRITING.min(limit / 10));
        let left = end.saturating_sub(self.elapsed());
        if !self.is_interrupted() {
            return left;
        }
        left.min(GRACE.saturating_sub(self.interrupted_at.get_or_init(Instant::now).elapsed()))
    }

    /// This `fraction` of the limit, if there is one.
    pub fn share(&self, fraction: f64) -> Option<Duration> {
        self.limit.map(|limit| limit.mul_f64(fraction))
    }

    /// Whether this `fraction` of the limit is used up.
    pub fn has_used(&self, fraction: f64) -> bool {
        self.share(fraction).is_some_and(|share| self.elapsed() >= share)
    }

    /// Passes when no time is [left](Self::left).
    pub fn cutoff(self: &Arc<Self>) -> Cutoff {
        let clock = self.clone();
        Cutoff::default().or(move || clock.left().is_zero())
    }

    /// `cutoff`, or the moment `time` from now, if that is given and comes first.
    pub fn within(self: &Arc<Self>, time: Option<Duration>, cutoff: &Cutoff) -> Cutoff {
        let Some(time) = time else { return cutoff.clone() };
        let (clock, end) = (self.clone(), self.elapsed() + time);
        cutoff.or(move || clock.elapsed() >= end)
    }

    fn hands(&self) -> MutexGuard<'_, Hands> {
        self.hands.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_wait_for_a_model_uses_no_time() {
        let clock = Clock::start(Some(Duration::from_secs(60)), Arc::default());
        clock.pause(|| {
            let left = clock.left();
            std::thread::sleep(Duration::from_millis(5));
            assert_eq!(clock.left(), left);
        });
    }

    #[test]
    fn an_interrupt_leaves_a_run_with_no_limit_only_its_grace() {
        let interrupt = Arc::<AtomicBool>::default();
        let clock = Clock::start(None, interrupt.clone());
        assert!(clock.left() > GRACE);

        interrupt.store(true, Ordering::Relaxed);
        assert!(clock.left() <= GRACE);
    }
}

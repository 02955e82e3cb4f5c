//! The line that tells how far a run has got.

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use indicatif::{HumanCount, ProgressBar, ProgressStyle};
use rustc_hash::FxHashSet;

use super::clock::Clock;
use crate::coverage::LineTable;
use crate::parallel::lock;
use crate::report::terminal;
use crate::text::count;

/// The least time between two lines of a log.
const LOG_INTERVAL: Duration = Duration::from_secs(10);
const BAR_LENGTH: u64 = 1000;

/// What the launches count as they go, and the line that shows it.
pub(super) struct Progress {
    /// `--steps`, if the run has that.
    most_steps: Option<usize>,
    steps: AtomicUsize,
    screens: Mutex<FxHashSet<u64>>,
    /// The percent of the app's lines that have run, if it is instrumented.
    percent: Mutex<Option<usize>>,
    bar: ProgressBar,
    next_log: Mutex<Duration>,
}

/// How many suspects have come to what.
#[derive(Debug, Default)]
pub(super) struct Found {
    /// Those that fail the run.
    pub bugs: usize,
    pub differences: usize,
    /// Minor findings, leads and the like.
    pub notes: usize,
    /// Those that may fail the run, and await their replay.
    pub open: usize,
}

impl Progress {
    pub fn new(most_steps: Option<usize>) -> Self {
        let style = ProgressStyle::with_template("{bar:12} {wide_msg}");
        Self {
            most_steps,
            steps: AtomicUsize::new(0),
            screens: Mutex::default(),
            percent: Mutex::default(),
            bar: ProgressBar::new(BAR_LENGTH).with_style(style.expect("the template is valid")),
            next_log: Mutex::new(LOG_INTERVAL),
        }
    }

    pub fn count_step(&self) {
        self.steps.fetch_add(1, Ordering::Relaxed);
    }

    pub fn steps(&self) -> usize {
        self.steps.load(Ordering::Relaxed)
    }

    pub fn see_screen(&self, place: u64) {
        lock(&self.screens).insert(place);
    }

    pub fn see_lines(&self, table: &LineTable) {
        *lock(&self.percent) = Some(table.percent());
    }

    /// Redraws the line on a terminal, or else prints it if one is due.
    pub fn show(&self, clock: &Clock, found: &Found) {
        let elapsed = clock.elapsed();
        if !self.bar.is_hidden() {
            let of_time = clock.limit.map_or(0.0, |limit| elapsed.div_duration_f64(limit));
            let of_steps = self.most_steps.map_or(0.0, |most| self.steps() as f64 / most as f64);
            self.bar.set_position((of_time.max(of_steps) * BAR_LENGTH as f64) as u64);
            return self.bar.set_message(self.line(clock, found));
        }
        let mut next_log = lock(&self.next_log);
        if elapsed >= *next_log {
            *next_log = elapsed + LOG_INTERVAL.max(elapsed / 10);
            terminal::progress(&self.line(clock, found));
        }
    }

    /// Keeps the line out of the way of what `print` writes.
    pub fn suspend<T>(&self, print: impl FnOnce() -> T) -> T {
        self.bar.suspend(print)
    }

    pub fn finish(&self) {
        self.bar.finish_and_clear();
    }

    /// `1:23 left, 4,210 steps, 17 screens, 61% of lines; 1 bug, 6 notes, 2 to confirm`
    fn line(&self, clock: &Clock, Found { bugs, differences, notes, open }: &Found) -> String {
        let time = match clock.limit.map(|limit| limit.saturating_sub(clock.elapsed()).as_secs()) {
            _ if clock.is_interrupted() => "stopping, ".to_owned(),
            Some(left) => format!("{}:{:02} left, ", left / 60, left % 60),
            None => String::new(),
        };
        let steps = HumanCount(self.steps() as u64);
        let most = self.most_steps.map(|most| format!(" of {}", HumanCount(most as u64)));
        let screens = count(lock(&self.screens).len(), "screen");
        let lines =
            lock(&self.percent).map(|percent| format!(", {percent}% of lines")).unwrap_or_default();

        let mut found = vec![count(*bugs, "bug")];
        found.extend((*differences > 0).then(|| count(*differences, "difference")));
        found.extend((*notes > 0).then(|| count(*notes, "note")));
        found.extend((*open > 0).then(|| format!("{open} to confirm")));
        format!(
            "{time}{steps}{} steps, {screens}{lines}; {}",
            most.unwrap_or_default(),
            found.join(", ")
        )
    }
}

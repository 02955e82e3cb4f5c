//! How much a run may spend.

use std::time::{Duration, Instant};

use super::{Counsel, Options};
use crate::report::Stats;

const STEPS: u32 = 40;
const TOKENS: u64 = 300_000;
const SECONDS: u32 = 900;

pub(crate) struct Budget {
    steps: Option<usize>,
    tokens: u64,
    pub deadline: Option<Instant>,
}

impl Budget {
    /// Starts the clock for this many `goals`. Literal steps end by themselves, and a person may
    /// take their time.
    pub fn start(options: &Options, counsel: Option<&Counsel>, goals: u32) -> Self {
        let steps = options.max_steps.or(counsel.map(|_| STEPS * goals));
        let seconds = options.max_seconds.or(counsel.filter(|it| !it.is_manual()).map(|_| SECONDS));

        Self {
            steps: steps.map(|steps| steps as usize),
            tokens: options.max_tokens.unwrap_or(TOKENS),
            deadline: seconds.map(|seconds| Instant::now() + Duration::from_secs(seconds.into())),
        }
    }

    pub fn steps_left(&self, stats: &Stats) -> Option<usize> {
        self.steps.map(|steps| steps.saturating_sub(stats.steps))
    }

    /// Says which part is spent, if any is.
    pub fn spent(&self, stats: &Stats) -> Option<&'static str> {
        if self.steps_left(stats) == Some(0) {
            Some("the step budget is spent; raise --max-steps")
        } else if stats.tokens.total() >= self.tokens {
            Some("the token budget is spent; raise --max-tokens")
        } else if self.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            Some("the time budget is spent; raise --max-seconds")
        } else {
            None
        }
    }
}

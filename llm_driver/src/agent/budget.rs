//! How much a run may spend.

use std::time::{Duration, Instant};

use super::{ModelClient, Options};
use crate::engine::Log;

const STEPS: u32 = 40;
const TOKENS: u64 = 300_000;
const SECONDS: u32 = 900;

pub struct Budget {
    steps: Option<usize>,
    tokens: u64,
    pub deadline: Option<Instant>,
}

impl Budget {
    #[cfg(test)]
    pub const UNLIMITED: Self = Self { steps: None, tokens: u64::MAX, deadline: None };

    /// Starts the clock for this many `goals`. Literal steps end by themselves, and a person may
    /// take their time.
    pub fn start(options: &Options, client: Option<&ModelClient>, goals: u32) -> Self {
        let steps = options.max_steps.or(client.map(|_| STEPS * goals));
        let seconds = options.max_seconds.or(client.filter(|it| !it.is_manual()).map(|_| SECONDS));

        Self {
            steps: steps.map(|steps| steps as usize),
            tokens: options.max_tokens.unwrap_or(TOKENS),
            deadline: seconds.map(|seconds| Instant::now() + Duration::from_secs(seconds.into())),
        }
    }

    pub fn steps_left(&self, log: &Log) -> Option<usize> {
        self.steps.map(|steps| (steps + log.free_steps).saturating_sub(log.stats.steps))
    }

    /// Says which part is spent, if any is.
    pub fn spent(&self, log: &Log) -> Option<&'static str> {
        if self.steps_left(log) == Some(0) {
            Some("the step budget is spent; raise --max-steps")
        } else if log.stats.tokens.total() >= self.tokens {
            Some("the token budget is spent; raise --max-tokens")
        } else if self.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            Some("the time budget is spent; raise --max-seconds")
        } else {
            None
        }
    }
}

//! How many calls and tokens a model may have spent at each point of a run.

use crate::engine::Log;

const MOST_CALLS: usize = 40;
pub const TOKENS: u64 = 200_000;
/// The share of both that is kept for reviews, without which nothing that a model says counts.
const FOR_REVIEWS: f64 = 0.15;
/// About what one call takes, so that none is begun which would go over.
const TOKENS_A_CALL: u64 = 8_000;
/// For a model that tells no counts. Screens take more tokens than prose does.
const BYTES_A_TOKEN: u64 = 3;

pub struct Allowance {
    pub tokens: u64,
}

impl Allowance {
    /// Whether there is room for a round of reading once this `share` of the search is done.
    pub fn has_round(&self, share: f64, log: &Log) -> bool {
        let is_first = log.stats.model_calls == 0;
        is_first || self.has(share * (1.0 - FOR_REVIEWS), log)
    }

    pub fn has_review(&self, log: &Log) -> bool {
        self.has(1.0, log)
    }

    /// A call whose reply cannot be used is made twice.
    fn has(&self, share: f64, log: &Log) -> bool {
        (log.stats.model_calls + 2) as f64 <= MOST_CALLS as f64 * share
            && spent(log).saturating_add(TOKENS_A_CALL) as f64 <= self.tokens as f64 * share
    }
}

/// The tokens that the model has counted, or else a guess at them.
pub fn spent(log: &Log) -> u64 {
    match log.stats.tokens.total() {
        0 => log.bytes / BYTES_A_TOKEN,
        counted => counted,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Usage;

    fn after(calls: usize, tokens: u64) -> Log {
        let mut log = Log::default();
        (log.stats.model_calls, log.stats.tokens) = (calls, Usage::new(tokens, 0, 0));
        log
    }

    #[test]
    fn rounds_keep_pace_with_the_search_and_leave_room_for_reviews() {
        let allowance = Allowance { tokens: TOKENS };
        assert!(!allowance.has_round(0.25, &after(5, 40_000)));
        assert!(allowance.has_round(0.5, &after(5, 40_000)));

        for log in [after(34, 1), after(1, 170_000)] {
            assert!(!allowance.has_round(1.0, &log) && allowance.has_review(&log));
        }
        assert!(!allowance.has_review(&after(39, 1)) && !allowance.has_review(&after(1, u64::MAX)));
    }
}

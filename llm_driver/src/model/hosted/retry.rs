//! Whether to try again, and after how long.

use std::time::Duration;

const FIRST_WAIT: Duration = Duration::from_millis(500);
const LONGEST_BACKOFF: Duration = Duration::from_secs(16);
/// A server that asks for more is out of service, and the user had better hear of it.
const LONGEST_WAIT: Duration = Duration::from_secs(120);

/// What a failed attempt says about the next one.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Retry {
    Never,
    Soon,
    /// The server named the wait.
    After(Duration),
}

/// The retries of one request.
pub(super) struct Backoff {
    retries_left: u32,
    next_wait: Duration,
}

impl Backoff {
    pub(super) fn new(retries: u32) -> Self {
        Self { retries_left: retries, next_wait: FIRST_WAIT }
    }

    /// Spends a retry and says how long to wait first, or returns `None` to give up.
    pub(super) fn next(&mut self, retry: Retry, time_left: Duration) -> Option<Duration> {
        self.retries_left = self.retries_left.checked_sub(1)?;
        let least = match retry {
            Retry::Soon => self.next_wait,
            Retry::After(wait) if wait <= LONGEST_WAIT => wait,
            Retry::After(_) | Retry::Never => return None,
        };
        self.next_wait = LONGEST_BACKOFF.min(self.next_wait * 2);

        // Jitter keeps parallel runs from coming back together. It only ever adds, so that a wait
        // the server asked for is kept.
        let wait = least.mul_f64(1.0 + fastrand::f64() / 4.0);
        (wait < time_left).then_some(wait)
    }
}

#[cfg(test)]
mod tests {
    use std::iter;

    use super::*;

    #[test]
    fn waits_double_up_to_a_limit_until_the_retries_are_spent() {
        let mut backoff = Backoff::new(7);
        let waits: Vec<_> = iter::from_fn(|| backoff.next(Retry::Soon, Duration::MAX)).collect();

        assert_eq!(waits.len(), 7);
        for (wait, least) in iter::zip(waits, [0.5, 1.0, 2.0, 4.0, 8.0, 16.0, 16.0]) {
            assert!((least..=least * 1.25).contains(&wait.as_secs_f64()));
        }
    }

    #[test]
    fn a_wait_the_server_names_is_kept_or_not_begun() {
        let minute = Duration::from_secs(60);
        let wait = |asked, time_left| Backoff::new(1).next(Retry::After(asked), time_left);

        assert!(wait(minute, Duration::MAX).unwrap() >= minute);
        assert_eq!(wait(minute, minute / 2), None);
        assert_eq!(wait(Duration::MAX, Duration::MAX), None);
    }
}

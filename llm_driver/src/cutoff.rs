//! The moment at which work on an app is given up, however far it has got.

use std::fmt;
use std::panic::RefUnwindSafe;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use futures::future::{Either, select};

use crate::error::{Error, Result};

/// How often a call that waits for an app looks at its cutoff.
const POLL_INTERVAL: Duration = Duration::from_millis(50);

/// Conditions, of which any one ends the work. The default has none, and never passes.
#[derive(Clone, Default)]
pub struct Cutoff(Vec<Arc<dyn Fn() -> bool + Send + Sync + RefUnwindSafe>>);

impl Cutoff {
    /// This cutoff, or the moment from which `is_over` holds, whichever comes first.
    pub fn or(&self, is_over: impl Fn() -> bool + Send + Sync + RefUnwindSafe + 'static) -> Self {
        let mut cutoff = self.clone();
        cutoff.0.push(Arc::new(is_over));
        cutoff
    }

    pub fn has_passed(&self) -> bool {
        self.0.iter().any(|is_over| is_over())
    }

    /// Fails once it has passed.
    pub fn check(&self) -> Result<()> {
        if self.has_passed() { Err(Error::new("the time ran out")) } else { Ok(()) }
    }

    /// The result of `work`, or an error if the cutoff passes first.
    pub async fn limit<T>(&self, work: impl Future<Output = T>) -> Result<T> {
        if self.0.is_empty() {
            return Ok(work.await);
        }
        let mut work = pin!(work);
        loop {
            self.check()?;
            let pause = pin!(tokio::time::sleep(POLL_INTERVAL));
            if let Either::Left((result, _)) = select(&mut work, pause).await {
                return Ok(result);
            }
        }
    }
}

impl fmt::Debug for Cutoff {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Cutoff").finish_non_exhaustive()
    }
}

//! What a model has cost.

use std::ops::AddAssign;

use serde::{Deserialize, Serialize};

/// Tokens spent, counted the same way for every provider.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Usage {
    /// Tokens read, the cached ones included.
    pub input: u64,
    /// The part of `input` that came from the provider's cache.
    pub cached: u64,
    /// Tokens written, hidden reasoning included.
    pub output: u64,
}

impl Usage {
    /// Tokens read, those of them that were cached, and tokens written.
    pub const fn new(input: u64, cached: u64, output: u64) -> Self {
        Self { input, cached, output }
    }

    /// Tokens read and written.
    pub fn total(&self) -> u64 {
        self.input.saturating_add(self.output)
    }
}

impl AddAssign for Usage {
    // The counts are a server's word, so they must not be able to overflow.
    fn add_assign(&mut self, other: Self) {
        self.input = self.input.saturating_add(other.input);
        self.cached = self.cached.saturating_add(other.cached);
        self.output = self.output.saturating_add(other.output);
    }
}

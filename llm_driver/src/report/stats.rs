//! What a run cost.

use std::ops::AddAssign;

use serde::{Deserialize, Serialize};

use crate::model::Usage;

/// What a run cost.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Stats {
    /// The steps taken, refused ones included.
    pub steps: usize,
    /// The time on the wall clock.
    pub seconds: f64,
    /// The part of that time which went on exploring, as opposed to confirming.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub exploring_seconds: Option<f64>,
    /// The name of the model, if one was used.
    pub model: Option<String>,
    /// How often the model was asked.
    pub model_calls: usize,
    /// What the model read and wrote.
    pub tokens: Usage,
}

impl AddAssign<&Self> for Stats {
    fn add_assign(&mut self, other: &Self) {
        self.steps += other.steps;
        self.seconds += other.seconds;
        self.model = self.model.take().or(other.model.clone());
        self.model_calls += other.model_calls;
        self.tokens += other.tokens;
    }
}

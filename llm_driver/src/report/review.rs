//! A second opinion on a finding.

use std::fmt;

use serde::{Deserialize, Serialize};

/// What a model made of a finding's replay, without sight of how it came to be suspected.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Review {
    /// What is at fault.
    pub cause: Cause,
    /// Why it thinks so.
    pub reason: String,
    /// What it recommends.
    pub next_step: String,
}

/// What is at fault for a finding.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Cause {
    /// The app.
    AppBug,
    /// The steps, the check or the claim.
    TestBug,
    /// Something around the app, such as a missing file or service.
    Environment,
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::AppBug => "app bug",
            Self::TestBug => "test bug",
            Self::Environment => "environment",
        })
    }
}

//! Passed, failed or undecided.

use std::fmt;
use std::process::ExitCode;

use serde::{Deserialize, Serialize};

/// How a case or a whole run ended. Of two verdicts, the greater one outranks the other.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    /// All held. The exit status is 0.
    Passed,
    /// Nothing was shown either way. The exit status is 2.
    #[default]
    Undecided,
    /// Something did not hold. The exit status is 1.
    Failed,
}

impl Verdict {
    pub(crate) fn exit_code(self) -> u8 {
        match self {
            Self::Passed => 0,
            Self::Failed => 1,
            Self::Undecided => 2,
        }
    }
}

impl From<Verdict> for ExitCode {
    fn from(verdict: Verdict) -> Self {
        verdict.exit_code().into()
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

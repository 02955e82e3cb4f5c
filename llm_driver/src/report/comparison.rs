//! How a run differs from an earlier one.

use serde::{Deserialize, Serialize};

/// How a run differs from an earlier one. Silenced findings do not count, and leads count apart.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Comparison {
    /// The ids of the findings that the earlier run lacked.
    pub new: Vec<String>,
    /// The names of the cases that fail as they did not before, though with no finding in `new`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub new_failures: Vec<String>,
    /// The ids of the leads that the earlier run lacked.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub new_leads: Vec<String>,
    /// The ids of the earlier run's bugs that still show, be it only as leads.
    pub still_there: Vec<String>,
    /// The findings that are gone, although this run looked for them in the same way.
    pub fixed: Vec<Gone>,
    /// The findings that are gone, but whose steps did not get through, or whose monitor did not run.
    pub unproven: Vec<Gone>,
    /// How many cases the earlier run passed.
    pub passed_before: usize,
    /// How many cases it had.
    pub cases_before: usize,
}

/// A finding that only the earlier run has.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Gone {
    /// Its id.
    pub id: String,
    /// What was wrong.
    pub title: String,
}

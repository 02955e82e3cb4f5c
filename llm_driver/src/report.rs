//! What a run found, as `report.json` holds it.
//!
//! The verdict is never stored. It is computed from the cases and the findings, so that a summary
//! cannot disagree with its details.

mod case;
mod causes;
mod compare;
mod comparison;
mod coverage;
mod evidence;
mod finding;
mod folder;
mod html;
mod id;
mod junit;
mod kept;
mod lines;
mod merge;
mod run;
mod shard;
mod silence;
mod stats;
mod summary;
pub(crate) mod terminal;
mod verdict;

pub use case::{Bullet, Case, Played, Unchecked};
pub use comparison::{Comparison, Gone};
pub use coverage::{Control, Coverage};
pub use evidence::{Baseline, Cause, Evidence, Frame, Review};
pub use finding::Finding;
pub(crate) use folder::Folder;
pub(crate) use lines::places;
pub use lines::{Changed, LineCoverage, Unreached};
pub(crate) use merge::merge;
pub use run::Report;
pub use shard::Shard;

pub use crate::monitor::Severity;
pub use crate::monitors::Kind;
pub(crate) use silence::Silence;
pub use stats::Stats;
pub use verdict::Verdict;

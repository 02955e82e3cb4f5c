//! Which parts of the app's own code have run, by the counters that the compiler has put in.
//!
//! ```text
//! a process's Counters ─► Map ─► Regions ─► LineTable ─► coverage.lcov
//! ```

mod counters;
mod lines;
mod map;
mod table;

pub use counters::Counters;
pub use lines::Lines;
pub use map::{Map, RegionId, Regions};
pub use table::{Gap, LineTable};

//! Plays steps, and turns what goes wrong in them into findings and a verdict.
//!
//! ```text
//! Tester ─► Player::play ─► classify ─► rules ─► Suspects ─► Confirmer ─► Verified ─► verdict
//! ```
//!
//! Whatever picks the steps is a [`Tester`]. None of them decides what an outcome means.

mod blame;
mod capture;
mod classify;
mod confirm;
mod log;
mod player;
mod replay;
mod shrink;
mod step;
mod suspects;
#[cfg(test)]
mod tests;
mod twin;
mod verdict;

pub use capture::publish;
pub use classify::Class;
pub use confirm::Confirmer;
pub use log::Log;
pub use player::{Player, Record, Tester};
pub use replay::replay;
pub use step::Author;
pub use suspects::{Suspect, Suspects};
pub use verdict::{Replay, Run, Verified};

use std::path::PathBuf;

use llm_schema::Check;

const HEADING: &str = "Rules";

/// What counts as a bug, beyond the built-in rules.
#[derive(Debug, Clone, Default, clap::Args)]
#[group(skip)]
pub struct RuleOptions {
    /// A check that must hold after every step, as in 'no text "Error"'
    #[arg(long, value_name = "CHECK", help_heading = HEADING)]
    pub always: Vec<Check>,

    /// The file with the app, the model, sweeps and silences [default: the nearest llm-driver.toml]
    #[arg(long, value_name = "FILE", help_heading = HEADING)]
    pub config: Option<PathBuf>,
}

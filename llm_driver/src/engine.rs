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
mod mutate;
mod player;
mod property;
mod replay;
mod shrink;
mod step;
mod suspects;
#[cfg(test)]
mod tests;
mod trials;
mod twin;
mod verdict;

pub use capture::publish;
pub use classify::Class;
pub use confirm::Confirmer;
pub use log::Log;
pub use mutate::{Noticed, without_messages};
pub use player::{Player, Record, Tester};
pub use property::Trial;
pub use replay::replay;
pub use shrink::shortest_way;
pub use step::{Author, Step};
pub use suspects::{Suspect, Suspects};
pub use verdict::{Replay, Run, Verified};

use std::path::PathBuf;

use llm_schema::{Action, Check, Refusal};

use crate::changes::Changes;
use crate::error::Result;
use crate::expression;
use crate::files::config::Config;

const HEADING: &str = "Rules";

/// What counts as a bug, beyond the built-in rules.
#[derive(Debug, Clone, Default, clap::Args)]
#[group(skip)]
pub struct RuleOptions {
    /// A check that must hold after every step, as in 'no text "Error"'
    #[arg(long, value_name = "CHECK", value_parser = invariant, help_heading = HEADING)]
    pub always: Vec<Check>,

    /// Go first for what the git diff against this commit or branch touches, and say which changed
    /// lines were not reached
    #[arg(long, value_name = "REF", help_heading = HEADING)]
    pub changed: Option<String>,

    /// The file with the app, the model, sweeps and silences [default: the nearest llm-driver.toml]
    #[arg(long, value_name = "FILE", help_heading = HEADING)]
    pub config: Option<PathBuf>,
}

impl RuleOptions {
    pub(crate) fn changes(&self, config: &Config) -> Result<Changes> {
        Changes::since(config.changed(self.changed.as_deref()), &config.folder)
    }
}

fn invariant(text: &str) -> Result<Check, Refusal> {
    let check: Check = text.parse()?;
    expression::validate(&Action::Expect(check.clone()), &mut Vec::new()).map(|()| check)
}

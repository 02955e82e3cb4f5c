//! Plays steps, and turns what goes wrong in them into findings and a verdict.
//!
//! ```text
//! Tester ─► Player::play ─► Class ─► monitors ─► Suspects ─► Confirmer ─► Verified ─► verdict
//! ```
//!
//! Whatever picks the steps is a [`Tester`]. None of them decides what an outcome means.

mod absence;
mod blame;
mod capture;
mod confirm;
mod input;
mod launcher;
mod log;
mod mutate;
mod noise;
mod player;
mod replay;
mod rules;
mod services;
mod shrink;
mod suspects;
mod suspicion;
#[cfg(test)]
mod tests;
mod trials;
mod twin;
mod verdict;
mod watch;

pub use capture::{capture, keep_files, publish};
pub use confirm::Confirmer;
pub use input::Input;
pub use log::Log;
pub use mutate::{Noticed, without_messages};
pub use player::{Player, Tester};
pub use replay::{replay, retry};
pub use rules::Rules;
pub use shrink::without_detours;
pub use suspects::{Suspect, Suspects};
pub use suspicion::Suspicion;
pub use verdict::{Replay, Run, Verified};

pub use crate::record::{Author, Class, Record, Step};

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

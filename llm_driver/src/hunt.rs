//! From what the rules suspect to findings that can be trusted.
//!
//! A watch shows each step of a run to the rules, and a docket keeps what they say. Each
//! suspect is then replayed in a fresh process, shrunk, and replayed once more.

mod confirm;
mod docket;
mod error;
mod film;
mod shrink;
mod watch;

pub(crate) use confirm::Court;
pub(crate) use docket::Docket;
pub use error::Error;
pub(crate) use film::{keep_trace, publish};
pub(crate) use watch::{Move, Watch};

use std::path::PathBuf;

use llm_schema::{Action, Check};

use crate::config::Config;
use crate::rules::Rules;

const HEADING: &str = "Rules";

/// What counts as a bug, beyond the built-in rules. Flatten it into a command.
#[derive(Debug, Clone, Default, clap::Args)]
#[group(skip)]
#[non_exhaustive]
pub struct Options {
    /// A check that must hold after every step, as in 'no text "Error"'
    #[arg(long, value_name = "CHECK", value_parser = check, help_heading = HEADING)]
    pub always: Vec<Check>,

    /// The file with the app, the model, sweeps and silences [default: the nearest llm-driver.toml]
    #[arg(long, value_name = "FILE", help_heading = HEADING)]
    pub config: Option<PathBuf>,
}

impl Options {
    pub(crate) fn load(&self) -> Result<(Rules, Config), Error> {
        let config = Config::load(self.config.as_deref())?;
        Ok((Rules { silenced: config.silenced_rules(), always: self.always.clone() }, config))
    }
}

/// Reads a check, with or without its `expect`.
pub(crate) fn check(text: &str) -> Result<Check, String> {
    let text = text.trim();
    match format!("expect {}", text.strip_prefix("expect ").unwrap_or(text)).parse() {
        Ok(Action::Expect(check)) => Ok(check),
        Ok(other) => Err(format!("`{other}` is no check")),
        Err(refusal) => Err(refusal.to_string()),
    }
}

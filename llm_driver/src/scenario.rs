//! Runs Markdown scenarios, which a model works out once and later runs replay without it.

mod bullets;
mod case;
mod checklist;
mod mutation;
mod options;
mod plan;
mod reach;
mod run;
#[cfg(test)]
mod tests;

#[cfg(feature = "harness")]
pub mod harness;

pub(crate) use options::Options;
pub(crate) use plan::Plan;

use std::env;

use crate::agent::Setup;
use crate::error::Result;

/// Scenarios under each combination of settings, ready to run.
pub(crate) struct Suite {
    pub setup: Setup,
    options: Options,
    plan: Plan,
    /// What to do about there being no model, for a case that needs one.
    remedy: String,
    /// Whether each case is told on stderr as it ends, and each step where they run one at a time.
    is_verbose: bool,
}

impl Suite {
    /// Checks all that needs no app: the files, the filters, the output folder and the model.
    pub fn new(options: &Options, is_verbose: bool) -> Result<Self> {
        let mut options = options.clone();
        options.run.rules.config = options.config();
        let mut setup = Setup::new(&options.run)?;
        let plan = Plan::new(&options, &setup.config, &setup.changes)?;
        options.mutate |= setup.config.mutate;
        if options.audit || setup.config.audit {
            setup.rules = setup.rules.auditing();
        }

        let remedy = match setup.connect(options.max_requests) {
            Ok(()) => "name one with --model PROVIDER:NAME, or play it with --model manual".into(),
            // The project's model is for those who record. Replaying must not need its key.
            Err(error) if options.run.model.model.is_none() => error.to_string(),
            Err(error) => return Err(error),
        };
        Ok(Self { setup, options, plan, remedy, is_verbose })
    }

    /// Whether the model may work out steps. In CI nobody would read the checks that it made up.
    fn may_record(&self) -> Result<(), String> {
        let is_ci = env::var("CI").is_ok_and(|it| !["", "0", "false"].contains(&it.as_str()));
        if self.setup.client.is_none() {
            Err(format!("there is no model to work it out: {}", self.remedy))
        } else if is_ci && !self.options.record {
            Err("CI is set, so it is not recorded; record it on your machine and commit the trace, or pass --record".into())
        } else {
            Ok(())
        }
    }
}

//! Makes each case a test under `cargo test` and cargo-nextest.
//!
//! Give a test target `harness = false`, and this `main`:
//!
//! ```no_run
//! fn main() -> std::process::ExitCode {
//!     llm_driver::scenario::harness::main()
//! }
//! ```

use std::env;
use std::process::ExitCode;
use std::slice;
use std::sync::{Arc, LazyLock};

use libtest_mimic::{Arguments, Failed, Trial};

use super::{Error, Options, Suite};
use crate::config::Config;
use crate::report::{Report, Verdict};
use crate::{App, terminal};

/// Runs the scenarios of the nearest `llm-driver.toml` on its app.
///
/// `LLM_DRIVER_MODEL` names a model in place of the file's.
pub fn main() -> ExitCode {
    let mut options = Options::default();
    options.run.model.model = env::var("LLM_DRIVER_MODEL").ok();

    run(trials(&options, || Config::load(None)?.app()))
}

/// Runs `trials` as the arguments of this process say.
pub fn run(trials: Result<Vec<Trial>, Error>) -> ExitCode {
    match trials {
        Ok(trials) => libtest_mimic::run(&Arguments::from_args(), trials).exit_code(),
        Err(error) => {
            eprintln!("error: {}", terminal::inert(&error.to_string()));
            ExitCode::FAILURE
        }
    }
}

/// A test for each case, which fails unless the case passes. `app` is called before the first of
/// them runs, so that to list them builds nothing.
pub fn trials(
    options: &Options,
    app: impl FnOnce() -> Result<App, crate::Error> + Send + 'static,
) -> Result<Vec<Trial>, Error> {
    let (suite, app) = (Arc::new(Suite::new(options)?), Arc::new(LazyLock::new(app)));

    let trial = |(place, name)| {
        let (suite, app) = (Arc::clone(&suite), Arc::clone(&app));
        Trial::test(name, move || {
            verdict(&suite.run_only(slice::from_ref(&suite.entries[place]), (**app).as_ref()?)?)
        })
    };
    Ok(suite.cases().enumerate().map(trial).collect())
}

fn verdict(report: &Report) -> Result<(), Failed> {
    let told = anstream::adapter::strip_str(&terminal::results(report, None)).to_string();
    if report.verdict() != Verdict::Passed {
        return Err(told.into());
    }
    // A test that passes has no other way to tell that it was healed.
    if report.cases.iter().any(|case| !case.recoveries.is_empty()) {
        eprintln!("{told}");
    }
    Ok(())
}

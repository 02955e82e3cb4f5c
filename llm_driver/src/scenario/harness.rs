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
use std::sync::{Arc, OnceLock};

use libtest_mimic::{Arguments, Failed, Trial};

use super::{Options, Suite};
use crate::report::{Report, Verdict, terminal};
use crate::text::escape_controls;

/// Runs the scenarios of the nearest `llm-driver.toml` on its app, as the arguments of this process
/// say. A test fails unless its case passes.
///
/// `LLM_DRIVER_MODEL` names a model in place of the file's.
pub fn main() -> ExitCode {
    let mut options = Options::default();
    options.run.model.model = env::var("LLM_DRIVER_MODEL").ok();
    let suite = match Suite::new(&options, false) {
        Ok(suite) => Arc::new(suite),
        Err(error) => {
            eprintln!("error: {}", escape_controls(&error.to_string()));
            return ExitCode::FAILURE;
        }
    };

    // The first test builds the app, so that to list them builds nothing.
    let app = Arc::new(OnceLock::new());
    let trials = suite.plan.entries.iter().enumerate().map(|(index, entry)| {
        let (suite, app) = (Arc::clone(&suite), Arc::clone(&app));
        Trial::test(&entry.name, move || {
            let app = app.get_or_init(|| suite.setup.config.app(Default::default())).as_ref()?;
            verdict(suite.run_only(&suite.plan.entries[index..=index], app)?.0)
        })
    });
    libtest_mimic::run(&Arguments::from_args(), trials.collect()).exit_code()
}

fn verdict(report: Report) -> Result<(), Failed> {
    let text = anstream::adapter::strip_str(&terminal::results(&report, None)).to_string();
    if report.verdict() != Verdict::Passed {
        return Err(text.into());
    }
    // A test that passes has no other way to tell that it was healed.
    if report.cases.iter().any(|case| !case.recoveries.is_empty()) {
        eprintln!("{text}");
    }
    Ok(())
}

//! Replays the committed scenarios of each example app, as one test each and with no model.

use std::process::ExitCode;

use e2e::{binary, workspace};
use llm_driver::App;
use llm_driver::report::Severity;
use llm_driver::scenario::{Options, harness};

fn main() -> ExitCode {
    let trials = ["shop", "planner", "ledger"].map(|app| {
        let mut options = Options::default();
        options.paths.push(workspace().join("examples").join(app).join("scenarios"));
        (options.no_sweeps, options.run.fail_on) = (true, Severity::Minor);

        let trials = harness::trials(&options, move || Ok(App::program(binary(app))))?;
        Ok(trials.into_iter().map(move |trial| trial.with_kind(app)))
    });

    let trials: Result<Vec<_>, _> = trials.into_iter().collect();
    harness::run(trials.map(|trials| trials.into_iter().flatten().collect()))
}

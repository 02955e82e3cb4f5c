//! What the committed scenarios catch, and how fast and steadily they replay. No model is used.

use std::num::NonZeroUsize;
use std::time::Instant;

use llm_driver::report::{Case, Report, Verdict};

use crate::Result;
use crate::apps::{self, Bug};

/// With the plain case, these make five cases of each scenario.
const SWEEP: &str = "light,dark,small,large";

#[derive(clap::Args)]
pub struct Args {
    /// How often to time the replay
    #[arg(long, default_value = "20")]
    runs: NonZeroUsize,

    /// Measure only the speed, or only the bugs that are caught
    #[arg(long, value_parser = ["speed", "recall"])]
    only: Option<String>,
}

impl Args {
    pub fn run(&self) -> Result<()> {
        if self.only.as_deref() != Some("recall") {
            self.speed()?;
        }
        if self.only.as_deref() != Some("speed") {
            recall()?;
        }
        Ok(())
    }

    fn speed(&self) -> Result<()> {
        let (mut times, mut runs) = (Vec::new(), Vec::new());
        for _ in 0..self.runs.get() {
            let started = Instant::now();
            let reports = apps::NAMES.iter().map(|name| replay(name, None, &["--sweep", SWEEP]));
            let cases = reports.collect::<Result<Vec<_>>>()?.into_iter().flat_map(|it| it.cases);
            times.push(started.elapsed().as_secs_f64());

            let gist = |Case { name, status, reason, steps, .. }| (name, status, reason, steps);
            runs.push(cases.map(gist).collect::<Vec<_>>());
        }

        times.sort_by(f64::total_cmp);
        let (cases, alike) = (runs[0].len(), runs.iter().filter(|run| **run == runs[0]).count());
        let passed = runs[0].iter().filter(|(_, status, ..)| *status == Verdict::Passed).count();
        let steps: usize = runs[0].iter().map(|(.., steps)| steps.len()).sum();

        let [least, median, most] = [0, times.len() / 2, times.len() - 1].map(|place| times[place]);
        println!("{cases} cases with {steps} steps: {median:.1} s ({least:.1} to {most:.1})");
        println!("{passed} passed, and {alike} of {} runs went the same way\n", runs.len());
        Ok(())
    }
}

fn recall() -> Result<()> {
    println!("| App | Clean | Bugs | Failed | Undecided | Missed |\n|---|---|---|---|---|---|");

    for name in apps::NAMES {
        let (clean, bugs) = (replay(name, None, &["--no-sweeps"])?, apps::bugs(name)?);
        let verdicts =
            bugs.iter().map(|bug| Ok(replay(name, Some(bug), &["--no-sweeps"])?.verdict()));
        let verdicts = verdicts.collect::<Result<Vec<_>>>()?;
        let with = |verdict| {
            let bugs = bugs.iter().zip(&verdicts).filter(move |(_, own)| **own == verdict);
            bugs.map(|(bug, _)| bug.name.as_str()).collect::<Vec<_>>()
        };

        let (failed, undecided) = (with(Verdict::Failed).len(), with(Verdict::Undecided).len());
        let (clean, missed) = (clean.reason(), with(Verdict::Passed).join(", "));
        println!("| {name} | {clean} | {} | {failed} | {undecided} | {missed} |", bugs.len());
    }
    Ok(())
}

fn replay(name: &str, bug: Option<&Bug>, sweeps: &[&str]) -> Result<Report> {
    let folder = apps::scenarios(name);
    let test = ["test", apps::text(&folder)?, "--jobs", "2", "--fail-on", "minor"];
    apps::drive(&[&test, sweeps].concat(), name, bug)
}

//! The explorer's speed, recall and false alarms.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;

use llm_driver::report::Report;

use crate::Result;
use crate::apps::{self, Bug};

#[derive(clap::Args)]
pub struct Args {
    /// The steps of each run
    #[arg(long, default_value = "20000")]
    steps: NonZeroUsize,

    /// The seed of each run
    #[arg(long, default_value_t)]
    seed: u64,

    /// Measure only the speed, or only the recall and the false alarms
    #[arg(long, value_parser = ["speed", "recall"])]
    only: Option<String>,
}

/// How many runs there were, and in how many the explorer and the uniform one had the result.
#[derive(Default)]
struct Score {
    runs: usize,
    hits: [usize; 2],
}

impl Args {
    pub fn run(&self) -> Result<()> {
        if self.only.as_deref() != Some("recall") {
            let mut speeds = (0..5).map(|_| self.speed()).collect::<Result<Vec<_>>>()?;
            speeds.sort_by(f64::total_cmp);
            let [least, median, most] = [0, 2, 4].map(|place| speeds[place]);
            println!(
                "Speed: {median:.0} steps a second for one worker ({least:.0} to {most:.0})\n"
            );
        }
        if self.only.as_deref() != Some("speed") {
            self.recall()?;
        }
        Ok(())
    }

    fn speed(&self) -> Result<f64> {
        let stats = self.explore("rows", None, &["--jobs", "1"])?.stats;
        Ok(stats.steps as f64 / stats.exploring_seconds.ok_or("the run was not timed")?)
    }

    fn recall(&self) -> Result<()> {
        let mut recall: BTreeMap<String, Score> = BTreeMap::new();
        let (mut all, mut alarms) = (Score::default(), Score::default());

        for name in apps::NAMES {
            let findings = self.both(name, None)?.map(|report| report.findings.len());
            eprintln!("{name}, clean: {findings:?} findings");
            alarms.add(findings);

            for bug in apps::bugs(name)? {
                let Some(rule) = &bug.rule else { continue };
                // A finding of another kind may be a lucky side effect, so it does not count.
                let is_found = |report: Report| {
                    report.findings.iter().any(|it| it.confirmed && it.kind.to_string() == *rule)
                };
                let found = self.both(name, Some(&bug))?.map(is_found);
                eprintln!("{name} --bug {} ({rule}): {found:?}", bug.name);

                all.add(found.map(usize::from));
                recall.entry(rule.clone()).or_default().add(found.map(usize::from));
            }
        }

        println!("| Rule | Bugs | Explorer | Uniform |\n|---|---|---|---|");
        for (rule, Score { runs, hits: [ours, uniform] }) in
            recall.into_iter().chain([("all".into(), all)])
        {
            println!("| {rule} | {runs} | {ours} | {uniform} |");
        }
        let Score { runs, hits: [ours, uniform] } = alarms;
        println!("| findings on the {runs} clean apps | 0 | {ours} | {uniform} |");
        Ok(())
    }

    fn explore(&self, app: &str, bug: Option<&Bug>, flags: &[&str]) -> Result<Report> {
        let (steps, seed) = (self.steps.to_string(), self.seed.to_string());
        apps::drive(&[&["explore", "--steps", &steps, "--seed", &seed], flags].concat(), app, bug)
    }

    fn both(&self, app: &str, bug: Option<&Bug>) -> Result<[Report; 2]> {
        Ok([self.explore(app, bug, &[])?, self.explore(app, bug, &["--uniform"])?])
    }
}

impl Score {
    fn add(&mut self, hits: [usize; 2]) {
        self.runs += 1;
        self.hits = [self.hits[0] + hits[0], self.hits[1] + hits[1]];
    }
}

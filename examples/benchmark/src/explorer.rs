//! The explorer's speed, recall and false alarms.

use std::collections::{BTreeMap, BTreeSet};
use std::num::NonZeroUsize;

use llm_driver::report::{Finding, Report};
use serde::Deserialize;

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

    /// Pick each step uniformly at random, as a baseline
    #[arg(long)]
    uniform: bool,

    /// Measure only the speed, the seeded bugs, or the bugs that real apps had
    #[arg(long, value_parser = ["speed", "recall", "field"])]
    only: Option<String>,
}

#[derive(Deserialize)]
struct FieldCase {
    name: String,
    report: String,
    oracle: String,
}

impl Args {
    pub fn run(&self) -> Result<()> {
        let is_on = |part| self.only.as_deref().is_none_or(|only| only == part);
        if is_on("speed") {
            ["library", "shop"].into_iter().try_for_each(|app| self.speed(app))?;
        }
        if is_on("recall") {
            self.recall()?;
        }
        if is_on("field") {
            self.field()?;
        }
        Ok(())
    }

    fn speed(&self, app: &str) -> Result<()> {
        let speed = |_| {
            let stats = self.explore(app, None, &["--jobs", "1"])?.stats;
            Ok(stats.steps as f64 / stats.exploring_seconds.ok_or("the run was not timed")?)
        };
        let mut speeds = (0..3).map(speed).collect::<Result<Vec<_>>>()?;
        speeds.sort_by(f64::total_cmp);

        let [least, median, most] = [0, 1, 2].map(|place| speeds[place]);
        println!("{app}: {median:.0} steps a second for one worker ({least:.0} to {most:.0})\n");
        Ok(())
    }

    fn recall(&self) -> Result<()> {
        // For each rule, whether each of its bugs was proven, and whether it was only a lead.
        let mut recall: BTreeMap<String, Vec<[bool; 2]>> = BTreeMap::new();
        let (mut alarms, mut leads) = (0, 0);

        for name in apps::NAMES {
            let clean = self.explore(name, None, &[])?;
            alarms += kinds(&clean, is_proof).len();
            leads += kinds(&clean, is_lead).len();
            for bug in apps::bugs(name)? {
                let Some(rule) = &bug.rule else { continue };
                // A finding of another kind may be a lucky side effect, so it does not count.
                let report = self.explore(name, Some(&bug), &[])?;
                let is_proven = kinds(&report, is_proof).contains(rule);
                let is_listed = !is_proven && kinds(&report, is_lead).contains(rule);
                eprintln!(
                    "{name} --bug {} ({rule}): proof {is_proven}, lead {is_listed}",
                    bug.name
                );
                recall.entry(rule.clone()).or_default().push([is_proven, is_listed]);
            }
        }

        println!("| Rule | Bugs | Proofs | Leads |\n|---|---|---|---|");
        let all = recall.values().flatten().copied().collect();
        for (rule, bugs) in recall.into_iter().chain([("all".into(), all)]) {
            let [proofs, leads] = [0, 1].map(|place| bugs.iter().filter(|bug| bug[place]).count());
            println!("| {rule} | {} | {proofs} | {leads} |", bugs.len());
        }
        println!("| findings on the clean apps | 0 | {alarms} | {leads} |\n");
        Ok(())
    }

    fn field(&self) -> Result<()> {
        let cases: Vec<FieldCase> = serde_json::from_str(include_str!("../../field/cases.json"))?;
        println!("| Case | Report | Found | When mended |\n|---|---|---|---|");

        for FieldCase { name, report, .. } in cases.iter().filter(|it| it.oracle != "sense") {
            let found = |bug| {
                let report = apps::drive_with(&self.command(&["--env", bug]), "field", &[name])?;
                let leads = kinds(&report, is_lead).into_iter().map(|kind| kind + " (lead)");
                Result::Ok(
                    Vec::from_iter(kinds(&report, is_proof).into_iter().chain(leads)).join(", "),
                )
            };
            println!("| {name} | {report} | {} | {} |", found("BUG=1")?, found("BUG=0")?);
        }
        Ok(())
    }

    fn explore(&self, app: &str, bug: Option<&Bug>, flags: &[&str]) -> Result<Report> {
        apps::drive(&self.command(flags), app, bug)
    }

    fn command(&self, flags: &[&str]) -> Vec<String> {
        let own = format!("explore --steps {} --seed {}", self.steps, self.seed);
        let uniform = self.uniform.then_some("--uniform");
        own.split(' ').chain(uniform).chain(flags.iter().copied()).map(String::from).collect()
    }
}

fn kinds(report: &Report, counts: fn(&&Finding) -> bool) -> BTreeSet<String> {
    report.findings.iter().filter(counts).map(|finding| finding.kind.to_string()).collect()
}

fn is_proof(finding: &&Finding) -> bool {
    finding.confirmed
}

fn is_lead(finding: &&Finding) -> bool {
    finding.lead
}

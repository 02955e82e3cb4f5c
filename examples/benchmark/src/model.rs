//! How well a model chooses targets and finds bugs, and at what cost.

use std::collections::{BTreeMap, HashSet};
use std::{env, fs};

use clap::ValueEnum;
use llm_driver::report::{Report, Severity};
use llm_driver::task;
use tempfile::TempDir;

use crate::Result;
use crate::apps::{self, Bug};

/// Each line has an app, a kind of description, the steps to a screen, the description, and the id
/// of the control that it means, if it is there. They are model-labelled.
const TARGETS: &str = include_str!("../targets.tsv");

#[derive(clap::Args)]
pub struct Args {
    /// Run only this part
    #[arg(long)]
    only: Option<Part>,

    /// Use only this app
    #[arg(long, value_parser = apps::NAMES)]
    app: Option<String>,

    /// Use only this bug, beside the clean build
    #[arg(long, requires = "app")]
    bug: Option<String>,

    #[command(flatten)]
    run: task::Options,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Part {
    /// Choosing the control that some words describe
    Targets,
    /// Finding bugs with no goal
    Tasks,
    /// Finding bugs while working out the scenarios
    Scenarios,
}

#[derive(Default)]
struct Score {
    tries: usize,
    hits: usize,
    alarms: usize,
    tokens: u64,
}

impl Args {
    pub fn run(&self) -> Result<()> {
        let name = self.run.model.model.as_deref().ok_or("name a model with --model")?;
        let is_on = |part| self.only.is_none_or(|only| only == part);

        let mut scores = if is_on(Part::Targets) { self.targets()? } else { BTreeMap::new() };
        if is_on(Part::Tasks) {
            scores.insert("bugs, without scenarios".into(), self.bugs(Self::roam)?);
        }
        if is_on(Part::Scenarios) {
            scores.insert("bugs, with scenarios".into(), self.bugs(Self::work_out)?);
        }

        println!("\n| {name} | Right | Of | False alarms | Tokens |\n|---|---|---|---|---|");
        for (part, Score { tries, hits, alarms, tokens }) in scores {
            println!("| {part} | {hits} | {tries} | {alarms} | {tokens} |");
        }
        Ok(())
    }

    fn apps(&self) -> impl Iterator<Item = &str> {
        apps::NAMES.into_iter().filter(|name| self.app.as_ref().is_none_or(|only| only == name))
    }

    /// To choose a wrong control is a false alarm. To choose none is only a miss.
    fn targets(&self) -> Result<BTreeMap<String, Score>> {
        let mut scores: BTreeMap<String, Score> = BTreeMap::new();

        for name in self.apps() {
            let rows = TARGETS.lines().map(|line| line.split('\t').collect::<Vec<_>>());
            let rows: Vec<_> = rows.filter(|row| row[0] == name).collect();
            let scenario = |(number, row): (usize, &Vec<&str>)| {
                let steps = row[2].split_terminator(';').map(|step| format!("- `{step}`\n"));
                format!("## {number}\n{}- `hover \"{}\"`\n", steps.collect::<String>(), row[3])
            };

            let folder = TempDir::new()?;
            let text: String = rows.iter().enumerate().map(scenario).collect();
            fs::write(folder.path().join("targets.md"), text)?;

            for (row, case) in rows.iter().zip(self.test(&folder, name, None)?.cases) {
                let chosen = case.steps.last().and_then(|step| step.strip_prefix("hover #"));
                let is_right = chosen == row.get(4).copied();
                let stats = case.stats.unwrap_or_default();
                if stats.model_calls == 0 {
                    return Err(case.reason.into());
                }

                let score = scores.entry(format!("targets, {}", row[1])).or_default();
                score.tries += 1;
                score.hits += usize::from(is_right);
                score.alarms += usize::from(!is_right && chosen.is_some());
                score.tokens += stats.tokens.total();
            }
        }
        Ok(scores)
    }

    /// A bug is found by any confirmed finding that the clean build lacks. The clean build's own are
    /// the false alarms.
    fn bugs(&self, test: fn(&Self, &str, Option<&Bug>) -> Result<Report>) -> Result<Score> {
        let mut score = Score::default();

        for name in self.apps() {
            let mut findings = |bug| -> Result<HashSet<String>> {
                let report = test(self, name, bug)?;
                score.tokens += report.stats.tokens.total();
                let confirmed = report.findings.into_iter().filter(|it| it.fails(Severity::Minor));
                Ok(confirmed.map(|finding| finding.id).collect())
            };

            let mut bugs = apps::bugs(name)?;
            bugs.retain(|bug| self.bug.as_ref().is_none_or(|only| *only == bug.name));
            let alarms = findings(None)?;
            for bug in &bugs {
                score.hits += usize::from(!findings(Some(bug))?.is_subset(&alarms));
            }
            score.tries += bugs.len();
            score.alarms += alarms.len();
        }
        Ok(score)
    }

    fn roam(&self, name: &str, bug: Option<&Bug>) -> Result<Report> {
        drive(&["task"], name, bug)
    }

    /// Runs a copy of the app's scenarios, without their traces.
    fn work_out(&self, name: &str, bug: Option<&Bug>) -> Result<Report> {
        let folder = TempDir::new()?;
        for entry in fs::read_dir(apps::scenarios(name))? {
            let entry = entry?;
            if entry.file_type()?.is_file() {
                fs::copy(entry.path(), folder.path().join(entry.file_name()))?;
            }
        }
        self.test(&folder, name, bug)
    }

    fn test(&self, folder: &TempDir, name: &str, bug: Option<&Bug>) -> Result<Report> {
        drive(&["test", apps::text(folder.path())?], name, bug)
    }
}

/// Runs `command` with each flag of this program that is the driver's.
fn drive(command: &[&str], name: &str, bug: Option<&Bug>) -> Result<Report> {
    let (mut given, mut flags) = (env::args().skip(2), Vec::new());
    while let Some(flag) = given.next() {
        match flag.split_once('=').map_or((&*flag, true), |(name, _)| (name, false)) {
            ("--only" | "--app" | "--bug", true) => drop(given.next()),
            ("--only" | "--app" | "--bug", false) => {}
            _ => flags.push(flag),
        }
    }
    let args: Vec<&str> = command.iter().copied().chain(flags.iter().map(String::as_str)).collect();
    apps::drive(&args, name, bug)
}

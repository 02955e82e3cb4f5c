//! Which seeded bugs show as differences from their clean build, and as how many.

use std::fs;
use std::num::NonZeroUsize;
use std::path::Path;
use std::process::Command;

use llm_driver::report::{Kind, Report};

use crate::{Result, apps};

#[derive(clap::Args)]
pub struct Args {
    /// The steps of each run
    #[arg(long, default_value = "1500")]
    steps: NonZeroUsize,

    /// Only the bugs with these names
    #[arg(long, value_delimiter = ',')]
    bug: Vec<String>,
}

impl Args {
    pub fn run(&self) -> Result<()> {
        let (folder, steps, mut counts) =
            (tempfile::tempdir()?, self.steps.to_string(), Vec::new());
        for app in apps::NAMES {
            let base = folder.path().join(app);
            write_clean(app, &base)?;
            let args = ["diff", "--steps", &steps, "--base-program", apps::text(&base)?];

            for bug in apps::bugs(app)?
                .iter()
                .filter(|bug| self.bug.is_empty() || self.bug.contains(&bug.name))
            {
                let count = differences(&apps::drive(&args, app, Some(bug))?);
                println!("{app} {}: {count}", bug.name);
                counts.push(count);
            }
        }
        counts.sort_unstable();
        let shown = &counts[counts.partition_point(|&count| count == 0)..];
        let median = shown.get(shown.len() / 2).unwrap_or(&0);
        println!(
            "{} of {} bugs show, as a median of {median} differences",
            shown.len(),
            counts.len()
        );
        Ok(())
    }
}

/// A base gets the app's arguments, which switch the bug on. This script drops them.
fn write_clean(app: &str, script: &Path) -> Result<()> {
    fs::write(script, format!("#!/bin/sh\nexec '{}'\n", apps::program(app)?.display()))?;
    Command::new("chmod").arg("+x").arg(script).status()?;
    Ok(())
}

fn differences(report: &Report) -> usize {
    let all = report.findings.iter().filter(|finding| finding.kind == Kind::Difference);
    std::collections::BTreeSet::from_iter(all.map(|finding| &finding.cause)).len()
}

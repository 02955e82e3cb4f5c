//! The size of `report.html` for a large run.

use std::fs;

use llm_driver::scenario::{Options, Suite};

use crate::{Result, apps};

/// Every fifth scenario fails, after twelve steps whose pictures no other finding shares.
pub fn run() -> Result<()> {
    let scenario = |number: usize| {
        let steps = (0..12).map(|step| format!("- `type #new-task \"Task {number}.{step}\"`\n"));
        let last = if number.is_multiple_of(5) { 12 } else { 11 };
        format!(
            "## Case {number}\n{}- `expect text \"Task {number}.{last}\"`\n",
            steps.collect::<String>()
        )
    };
    let folder = tempfile::tempdir()?;
    fs::write(folder.path().join("many.md"), (0..200).map(scenario).collect::<String>())?;

    let mut options = Options::default();
    (options.paths, options.run.out) =
        (vec![folder.path().into()], Some(folder.path().join("out")));
    options.no_sweeps = true;
    let report = Suite::new(&options)?.run(&apps::app("planner", None)?)?;

    let megabytes = fs::metadata(folder.path().join("out/report.html"))?.len() as f64 / 1e6;
    println!(
        "{} cases and {} findings: {megabytes:.1} MB",
        report.cases.len(),
        report.findings.len()
    );
    Ok(())
}

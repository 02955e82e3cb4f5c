//! The size of `report.html` for a large run.

use std::fs;

use crate::{Result, apps};

/// Every fifth scenario fails, after twelve steps whose pictures no other finding shares.
pub fn run() -> Result<()> {
    let scenario = |number: usize| {
        let steps = (0..12).map(|step| format!("- `type #new-task \"Task {number}.{step}\"`\n"));
        let last = if number.is_multiple_of(5) { 12 } else { 11 };
        format!(
            "## Case {number}\n{}- `expect #new-task = \"Task {number}.{last}\"`\n",
            steps.collect::<String>()
        )
    };
    let folder = tempfile::tempdir()?;
    fs::write(folder.path().join("many.md"), (0..200).map(scenario).collect::<String>())?;

    let test = ["test", apps::text(folder.path())?];
    let report = apps::drive_into(&folder.path().join("out"), &test, "planner", &[])?;

    let megabytes = fs::metadata(folder.path().join("out/report.html"))?.len() as f64 / 1e6;
    println!(
        "{} cases and {} findings: {megabytes:.1} MB",
        report.cases.len(),
        report.findings.len()
    );
    Ok(())
}

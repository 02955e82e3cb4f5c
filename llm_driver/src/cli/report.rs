//! `llm-driver report`

use std::path::PathBuf;

use super::Failure;
use crate::report::{self, Verdict};
use crate::terminal;

#[derive(Debug, clap::Args)]
pub(super) struct Args {
    /// The folders that --out has filled
    #[arg(required = true, value_name = "DIR")]
    runs: Vec<PathBuf>,

    /// Write the merged reports to this folder
    #[arg(long, value_name = "DIR", default_value = "target/llm-driver-merged")]
    out: PathBuf,

    /// Compare with the run whose reports are in this folder
    #[arg(long, value_name = "DIR")]
    compare: Option<PathBuf>,
}

pub(super) fn run(Args { runs, out, compare }: &Args) -> Result<Verdict, Failure> {
    let report = report::merge(runs, out, compare.as_deref())?;
    terminal::summary(&report, None, Some(out));
    Ok(report.verdict())
}

//! `llm-driver test`

use super::{AppArgs, Failure, print};
use crate::report::Verdict;
use crate::scenario::{Options, Suite};
use crate::terminal;

#[derive(Debug, clap::Args)]
pub(super) struct Args {
    /// Print the name of each case, and run none
    #[arg(long)]
    list: bool,

    #[command(flatten)]
    options: Options,

    #[command(flatten)]
    app: AppArgs,
}

pub(super) fn run(Args { list, options, app }: &Args) -> Result<Verdict, Failure> {
    super::clean_up_on_interrupt();
    let suite = Suite::new(options)?.with_progress();
    if *list {
        suite.cases().for_each(print::text);
        return Ok(Verdict::Passed);
    }

    let report = suite.run(&app.app_from(options.config().as_deref())?)?;
    terminal::summary(&report, None, options.run.out.as_deref());
    Ok(report.verdict())
}

//! `llm-driver explore`, and `llm-driver replay`

use std::path::PathBuf;

use super::{AppArgs, Failure, print};
use crate::explore::{Explorer, Options};
use crate::report::{Folder, Verdict};
use crate::trace::Trace;
use crate::{hunt, terminal};

#[derive(Debug, clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    options: Options,

    #[command(flatten)]
    app: AppArgs,
}

pub(super) fn run(Args { options, app }: &Args) -> Result<Verdict, Failure> {
    let explorer = Explorer::new(options)?;
    let app = app.app_from(options.rules.config.as_deref())?;

    let stop = explorer.stopper();
    // Without the handler the app still quits with its driver, so this is no reason to give up.
    let _ = ctrlc::set_handler(move || match stop() {
        false => {
            print::aside("\nConfirming what was seen so far. Press Ctrl-C again to quit at once.")
        }
        true => crate::exit(2),
    });

    let report = explorer.with_progress().run(&app)?;
    terminal::summary(&report, None, options.out.as_deref());
    Ok(report.verdict())
}

#[derive(Debug, clap::Args)]
pub(super) struct Replay {
    /// The trace file
    trace: PathBuf,

    /// Write the reports to this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,

    #[command(flatten)]
    app: AppArgs,
}

pub(super) fn replay(Replay { trace, out, app }: &Replay) -> Result<Verdict, Failure> {
    super::clean_up_on_interrupt();
    let folder = out.as_ref().map(Folder::create).transpose()?;
    let app = app.app()?;
    let mut report = crate::replay(trace, &app)?;

    if let Some(folder) = folder {
        let app = Trace::read(trace)?.launch(&app);
        hunt::publish(&mut report, &folder, 1, |_| &app)?;
    }
    terminal::summary(&report, None, out.as_deref());
    Ok(report.verdict())
}

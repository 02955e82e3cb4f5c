//! `llm-driver look`

use super::print::{self, Printer};
use super::{AppArgs, Failure};
use crate::report::Verdict;
use crate::{Ending, Status};

#[derive(Debug, clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    printer: Printer,

    /// Also print the app's state, if the app has opted in
    #[arg(long)]
    state: bool,

    #[command(flatten)]
    app: AppArgs,
}

pub(super) fn run(Args { printer, state, app }: &Args) -> Result<Verdict, Failure> {
    super::clean_up_on_interrupt();
    let mut session = app.app()?.start()?;
    session.set_format(printer.format);

    let outcome = session.look()?;
    if let Status::Ended(ending) = &outcome.status {
        print::error(ending);
        print::output(&session);
        return Ok(match ending {
            Ending::Exited { code: 0 } => Verdict::Undecided,
            _ => Verdict::Failed,
        });
    }

    outcome.notes.iter().for_each(|note| print::aside(format_args!("note: {note}")));
    outcome.busy.iter().for_each(|work| print::aside(format_args!("still busy: {work}")));
    printer.screen(&outcome.screen)?;
    printer.screenshot(&mut session)?;
    if *state {
        printer.state(&session.state()?);
    }
    Ok(Verdict::Passed)
}

//! `llm-driver look`

use super::Failure;
use super::print::{self, Printer};
use super::shell::AnyApp;
use crate::desk::Seat;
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
    app: AnyApp,
}

pub(super) fn run(Args { printer, state, app }: &Args) -> Result<Verdict, Failure> {
    super::clean_up_on_interrupt();
    let (mut seat, _) = app.seat()?;

    let verdict = show(&mut seat, printer)?;
    if *state && verdict == Verdict::Passed {
        printer.state(&seat.state()?);
    }
    Ok(verdict)
}

/// Prints the screen, or how the app has ended.
pub(super) fn show(seat: &mut Seat, printer: &Printer) -> Result<Verdict, Failure> {
    let outcome = seat.look(printer.format)?;
    if let Status::Ended(ending) = &outcome.status {
        print::error(ending);
        print::output(seat);
        return Ok(match ending {
            Ending::Exited { code: 0 } => Verdict::Undecided,
            _ => Verdict::Failed,
        });
    }

    outcome.notes.iter().for_each(|note| print::aside(format_args!("note: {note}")));
    outcome.busy.iter().for_each(|work| print::aside(format_args!("still busy: {work}")));
    printer.screen(&outcome.screen)?;
    printer.screenshot(seat)?;
    Ok(Verdict::Passed)
}

//! `llm-driver do`

use std::path::PathBuf;
use std::time::Instant;

use llm_schema::quote;

use super::print::{self, Printer};
use super::shell::AnyApp;
use super::{Failure, give_up};
use crate::desk::{Refused, Seat};
use crate::error::last_lines;
use crate::hunt;
use crate::report::{Case, Finding, Folder, Report, Verdict};
use crate::{Action, Ending, Format, Outcome, Refusal, Status};

const CLEAN_EXIT: Status = Status::Ended(Ending::Exited { code: 0 });

#[derive(Debug, clap::Args)]
pub(super) struct Args {
    /// Action strings, one an argument, as in 'click "Save"' 'expect text "Saved"'
    #[arg(required = true, value_name = "ACTION")]
    actions: Vec<String>,

    #[command(flatten)]
    printer: Printer,

    /// Write the reports and a transcript to this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,

    #[command(flatten)]
    app: AnyApp,
}

pub(super) fn run(Args { actions, printer, out, app }: &Args) -> Result<Verdict, Failure> {
    super::clean_up_on_interrupt();
    let folder = out.as_ref().map(Folder::create).transpose()?;
    check_syntax(actions)?;

    let (mut seat, app) = app.seat()?;
    let mut last = seat.look(printer.format)?;
    let started = Instant::now();
    if verdict(&last) != Verdict::Passed {
        printer.outcome(&last);
    }
    last.notes.iter().for_each(|note| print::aside(format_args!("note: {note}")));

    let mut steps = Vec::new();
    for action in actions {
        if verdict(&last) != Verdict::Passed || ending(&last.action).is_some() {
            break;
        }
        last = step(&mut seat, action, printer.format, last)?;
        if seat.is_kept() {
            printer.news(&last)
        } else {
            printer.outcome(&last)
        }
        if let Some(folder) = &folder {
            folder.append(&last.action, &last.to_string())?;
        }
        steps.push(last.action.clone());
    }

    if matches!(last.status, Status::Ended(_)) && last.status != CLEAN_EXIT {
        print::output(&mut seat);
    }
    // Whoever keeps an app open has seen its screen, and has just been told what changed.
    let mut shown = Ok(());
    if !seat.is_kept() || printer.is_narrowed() {
        printer.gap();
        shown = printer.screen(&last.screen);
    }
    let shown = shown.and_then(|()| printer.screenshot(&mut seat));

    // The steps are redacted already, should a kept app be gone by now.
    let name = seat.redact(&actions.join("; ")).unwrap_or_else(|_| steps.join("; "));
    let saved = folder.map_or(Ok(()), |folder| {
        let mut report = report(name, steps, &last, started);
        // There are no pictures, which would take the user's actions a second time.
        for finding in &mut report.findings {
            finding.evidence.output = last_lines(&seat.output());
            app.iter().try_for_each(|app| hunt::keep_trace(finding, app, &folder))?;
        }
        folder.finish(&mut report).map_err(hunt::Error::from)
    });

    // Trouble with the output must not hide a failure of the app, which outranks it.
    let troubles = [shown.err(), saved.err().map(Failure::from)];
    Ok(troubles.into_iter().flatten().map(give_up).fold(verdict(&last), Verdict::max))
}

/// Finds slips before the app is built or touched. A classic action, which starts with a capital or
/// a quote, means something only on a screen, so the host judges it.
fn check_syntax(actions: &[String]) -> Result<(), Failure> {
    for (number, action) in (1..).zip(actions) {
        if (action.trim().is_empty() || action.trim_start().starts_with(char::is_lowercase))
            && let Err(refusal) = action.parse::<Action>()
        {
            return Err(format!("action {number} is not understood: {refusal}").into());
        }
    }
    Ok(())
}

fn step(seat: &mut Seat, action: &str, format: Format, last: Outcome) -> Result<Outcome, Refused> {
    let mut outcome = match ending(action) {
        Some(ending) => Outcome::new(seat.redact(&ending.to_string())?, Status::Done, last.screen),
        None if last.status == CLEAN_EXIT => {
            let refusal = Status::Refused(Refusal::new("the app has exited"));
            Outcome::new(seat.redact(action.trim())?, refusal, last.screen)
        }
        None => seat.act(action, format)?,
    };

    match ending(&outcome.action) {
        Some(Action::Fail(why)) => outcome.status = Status::Failed(quote(&why).to_string()),
        Some(_) => outcome.status = Status::Done,
        None => {}
    }
    Ok(outcome)
}

fn ending(action: &str) -> Option<Action> {
    Action::unmistakable(action).filter(Action::is_ending)
}

pub(super) fn verdict(outcome: &Outcome) -> Verdict {
    match outcome.status {
        Status::Done | Status::Held | CLEAN_EXIT => Verdict::Passed,
        Status::Invalid(_) => Verdict::Undecided,
        _ => Verdict::Failed,
    }
}

fn report(name: String, mut steps: Vec<String>, last: &Outcome, started: Instant) -> Report {
    let mut report = Report { partial: false, ..Report::default() };
    report.stats.steps = steps.len();
    report.stats.seconds = started.elapsed().as_secs_f64();
    report.findings.extend(Finding::of(last, &steps));

    if matches!(last.status, Status::Refused(_) | Status::Invalid(_)) {
        steps.pop();
    }
    let reason = match verdict(last) {
        Verdict::Passed => "every action was carried out, and every check holds".to_owned(),
        _ if last.action.is_empty() => last.status.to_string(),
        _ => format!("{}: {}", last.action, last.status),
    };
    report.cases.push(Case { steps, ..Case::new(name, verdict(last), reason) });
    report
}

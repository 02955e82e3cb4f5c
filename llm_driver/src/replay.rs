//! Runs a trace again, to learn whether its bug is still there.

use std::path::Path;
use std::time::Instant;

use llm_schema::{Action, Ending, Outcome, Status};

use crate::hunt::{Error, Watch};
use crate::report::{Case, Finding, Kind, Report, Verdict};
use crate::rules::{Rules, Suspicion, letters};
use crate::trace::{Step, Trace};
use crate::{App, terminal};

/// Runs the trace at `path` on a fresh `app`, with each step on stderr.
///
/// The report fails if the trace's bug shows again, a check fails, or the app crashes or hangs.
/// A trace that no longer fits the app is an [`Error::Diverged`].
pub fn replay(path: &Path, app: &App) -> Result<Report, Error> {
    let (trace, started) = (Trace::read(path)?, Instant::now());
    let app = trace.launch(app).watched();

    let (mut session, rules) = (app.start()?, Rules::default());
    let (mut watch, mut remarks) = Watch::begin(&rules, session.look()?);
    let mut steps = Vec::new();

    for (number, Step { line, action, .. }) in (1..).zip(trace.steps()) {
        if Finding::of(&watch.last, &steps).is_some() {
            break;
        }
        let was_covered = is_covered(action, &watch.last);
        let had_ended = watch.has_ended();
        remarks = watch.act(&mut session, action)?;
        terminal::step(number, &watch.last);

        match &watch.last.status {
            // That is just how a dialog that let clicks through is mended.
            Status::Refused(_)
                if was_covered
                    && trace.kind == Some(Kind::ClickThrough)
                    && number == trace.steps().count() => {}
            status @ (Status::Refused(_) | Status::Invalid(_))
            | status @ Status::Ended(Ending::Exited { code: 0 })
                if had_ended || !watch.has_ended() =>
            {
                let (step, reason) = (action.to_string(), status.to_string());
                return Err(Error::Diverged { path: path.into(), line: *line, step, reason });
            }
            _ => steps.push(watch.last.action.clone()),
        }
    }

    let again = remarks.suspicions.iter().find(|suspicion| is_same(&trace, suspicion));
    let again =
        again.map(|it| Finding::new(it.kind, &it.title, steps.clone()).at(it.source.as_ref()));
    let finding = again.or_else(|| Finding::of(&watch.last, &steps));

    let (verdict, reason) = match (&finding, trace.kind) {
        (Some(finding), _) => (Verdict::Failed, finding.title.clone()),
        (None, Some(Kind::ModelNote)) => {
            (Verdict::Undecided, "the steps ran, but code cannot tell if the note holds".to_owned())
        }
        (None, Some(kind)) => (Verdict::Passed, format!("the {kind} finding no longer shows")),
        (None, None) => {
            (Verdict::Passed, "every step was carried out, and every check holds".to_owned())
        }
    };

    let mut report = Report { partial: false, ..Report::default() };
    (report.stats.steps, report.stats.seconds) = (steps.len(), started.elapsed().as_secs_f64());
    report.cases.push(Case { steps, ..Case::new(path.display().to_string(), verdict, reason) });
    report.findings.extend(finding.map(|finding| Finding { confirmed: true, ..finding }));
    Ok(report)
}

fn is_covered(action: &Action, last: &Outcome) -> bool {
    let index = action.target().and_then(|target| target.resolve(&last.screen).ok());
    index.is_some_and(|index| last.screen[index].covered)
}

/// An edit may move the faulty line, or reword what it shows, and the bug is still the same.
fn is_same(trace: &Trace, suspicion: &Suspicion) -> bool {
    let source = suspicion.source.as_ref().map(ToString::to_string);

    trace.kind == Some(suspicion.kind)
        && (source.is_some() && source == trace.source
            || trace
                .title
                .as_deref()
                .is_none_or(|title| letters(title) == letters(&suspicion.title)))
}

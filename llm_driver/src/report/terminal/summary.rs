//! What a run has found, for stdout.

use std::collections::BTreeSet;
use std::io::Write;
use std::path::Path;

use anstyle::Style;

use super::{BAD, BOLD, DIM, INDENT, NOTE, PLAIN, UNSURE, err, marks, paint, style};
use crate::error::Result;
use crate::model::Usage;
use crate::report::finding::Standing;
use crate::report::{
    Case, Changed, Comparison, Control, Coverage, Finding, Folder, Kind, Played, Report, Review,
    Stats, Unchecked, Verdict,
};
use crate::secrets;
use crate::text::{brief, count};

// How many of each are shown. The report has them all.
const MOST_UNREACHED: usize = 12;
const MOST_STEPS: usize = 30;
const MOST_ATTEMPTS: usize = 8;

/// Prints the last `screen` and the [`results`], whether or not the report was `saved` in `folder`.
/// That it was not is an error, unless the app has failed, which outranks it.
pub(crate) fn conclude(
    report: Report,
    screen: Option<&str>,
    folder: Option<&Path>,
    saved: Result<()>,
) -> Result<Report> {
    let (report, mut text) = (report.masked(), String::new());
    if let Some(screen) = screen {
        text += &format!("{}\n", paint(DIM, "The last screen:"));
        text.extend(screen.lines().map(|line| format!("{}\n", paint(PLAIN, line))));
    }
    // A reader that has gone away, as `head` does, is no reason to change the exit status.
    let _ = writeln!(
        anstream::stdout(),
        "{text}{}",
        results(&report, folder.filter(|_| saved.is_ok()))
    );

    match saved {
        Err(error) if report.verdict() != Verdict::Failed => return Err(error),
        Err(error) => err(&format!("error: {}", paint(PLAIN, error))),
        Ok(()) => {}
    }
    Ok(report)
}

/// Shows a finding that fails the run, while the run goes on.
pub(crate) fn bug(found: Finding, folder: Option<&Path>) {
    let report = Report { findings: vec![found], ..Report::default() }.masked();
    err(&finding(&report.findings[0], folder));
}

/// Mentions a finding that fails no run, while the run goes on.
pub(crate) fn note(found: &Finding) {
    let label = if found.lead { "lead".to_owned() } else { found.severity.to_string() };
    err(&paint(DIM, format!("{label}, {}: {}", found.kind, brief(secrets::mask(&found.title)))));
}

/// The findings and the verdict. `folder` is where the report is, if there is one.
pub(crate) fn results(report: &Report, folder: Option<&Path>) -> String {
    let mut text = findings(&report.findings, folder);
    let is_one_of_many = |case: &&Case| case.source.is_some() || report.cases.len() > 1;
    text.extend(report.cases.iter().filter(is_one_of_many).map(scenario));
    let attempts: BTreeSet<_> = report.cases.iter().flat_map(|case| &case.sandbox).collect();
    let attempts = attempts.iter().take(MOST_ATTEMPTS).map(|attempt| format!("note: {attempt}"));
    let unchecked = Unchecked::lines(&report.cases);
    let notes = attempts.chain(unchecked.iter().map(|line| format!("not checked: {line}")));
    let notes: String = notes.map(|note| format!("{}\n", paint(DIM, note))).collect();
    if !notes.is_empty() {
        text += &format!("\n{notes}");
    }
    text.extend(report.coverage.iter().map(coverage));
    text += &changed(&report.changed);
    text.extend(report.comparison.iter().map(|it| comparison(it, report)));

    let is_lead = |finding: &&Finding| finding.standing() == Standing::Lead;
    if let leads @ 1.. = report.findings.iter().filter(is_lead).count() {
        let reminder = format!("{} above; a lead fails no run", count(leads, "lead"));
        text += &format!("\n{}", paint(NOTE, reminder));
    }
    text += &format!("\n{}\n{}", paint(DIM, cost(&report.stats)), verdict(report));
    text.extend(
        folder.map(|it| format!("\nReport: {}", paint(PLAIN, it.join(Folder::PAGE).display()))),
    );
    text
}

/// An indented line.
fn line(style: Style, text: impl ToString) -> String {
    format!("{INDENT}{}\n", paint(style, text))
}

fn comparison(comparison: &Comparison, report: &Report) -> String {
    let Comparison { new_failures, new_leads, unproven, passed_before, cases_before, .. } =
        comparison;
    let (passed, cases) = (report.count(Verdict::Passed), report.cases.len());
    let new = comparison.new.len() + new_failures.len();
    let (fixed, still) = (comparison.fixed.len(), comparison.still_there.len());

    let mut text =
        format!("\nSince the earlier run: {new} new, {fixed} fixed, {still} still there");
    if !unproven.is_empty() {
        text += &format!(", {} gone but unproven", unproven.len());
    }
    if !new_leads.is_empty() {
        text += &format!(", {} not seen before", count(new_leads.len(), "lead"));
    }
    text += &format!("; {passed} of {cases} pass, where {passed_before} of {cases_before} did\n");
    text.extend(new_failures.iter().map(|name| line(BAD, format!("newly fails: {name}"))));
    text
}

fn findings(findings: &[Finding], folder: Option<&Path>) -> String {
    let section = |heading: &str, standing| {
        let own = findings.iter().filter(|found| found.standing() == standing);
        match own.map(|found| finding(found, folder)).collect::<String>() {
            text if text.is_empty() || heading.is_empty() => text,
            text => format!("\n{}\n{text}", paint(UNSURE, heading)),
        }
    };
    let silenced = findings.iter().filter_map(|Finding { id, silenced, .. }| {
        Some(format!("\n{}\n", paint(DIM, format!("Silenced: {id} ({})", silenced.as_ref()?))))
    });

    let sections = [
        section("", Standing::Confirmed),
        section("Unconfirmed:", Standing::Unconfirmed),
        section("Leads, which the app may well mean:", Standing::Lead),
        section("Rejected on review:", Standing::Rejected),
    ];
    sections.into_iter().chain(silenced).collect()
}

/// A scenario that did not simply pass, with the bullets that did not hold.
fn scenario(case: &Case) -> String {
    let has_passed = case.status == Verdict::Passed;
    if has_passed && case.recoveries.is_empty() && case.unnoticed.is_empty() {
        return String::new();
    }
    let marks: String = marks(case).iter().map(|mark| format!(", {mark}")).collect();
    let heading = paint(style(case.status), format!("{}{marks}", case.status));
    let source = paint(DIM, case.source.as_deref().unwrap_or_default());
    let mut text = format!("\n{heading} {} {source}\n", paint(BOLD, &case.name));

    for bullet in case.bullets.iter().filter(|it| !it.reason.is_empty()) {
        text += &line(PLAIN, format!("- {}\n{}", brief(&bullet.text), bullet.reason));
    }
    if !has_passed && case.bullets.iter().all(|it| it.reason != case.reason) {
        text += &line(PLAIN, &case.reason);
    }
    text.extend(
        case.unnoticed.iter().map(|it| line(PLAIN, format!("no check would miss {}", brief(it)))),
    );
    text.extend(case.recoveries.iter().map(|recovery| line(PLAIN, recovery)));
    text.extend(
        (has_passed && case.played == Some(Played::Healed))
            .then(|| line(PLAIN, "--update saves this")),
    );
    text
}

fn verdict(report: &Report) -> String {
    let verdict = report.verdict();
    let mut text = paint(style(verdict), verdict.to_string().to_uppercase());

    let is_open = |it: &&Finding| it.kind == Kind::ModelNote && !it.confirmed && !it.is_rejected();
    if let notes @ 1.. = report.findings.iter().filter(is_open).count() {
        text += &paint(NOTE, format!(" with {}", count(notes, "unconfirmed bug note")));
    }
    format!("{text}: {}", paint(PLAIN, report.reason()))
}

fn finding(finding: &Finding, folder: Option<&Path>) -> String {
    let Finding { id, kind, severity, steps, .. } = finding;
    let (style, mark) = match finding.standing() {
        Standing::Lead => (NOTE, "LEAD"),
        Standing::Rejected => (DIM, "REJECTED"),
        _ if *kind == Kind::ModelNote => (NOTE, "!!!"),
        _ => (BAD, "BUG"),
    };
    let state = match finding.standing() {
        Standing::Confirmed => "confirmed by a replay",
        Standing::Unconfirmed => "unconfirmed",
        Standing::Lead => "a lead",
        Standing::Rejected => "rejected",
        Standing::Silenced => "silenced",
    };
    // The control that was last used is a hint, and must not read as the cause.
    let at = if kind.has_own_source() { "at" } else { "last control used:" };
    let place = finding.source.as_ref().map(|it| format!(", {at} {it}")).unwrap_or_default();

    let mut text = format!("\n {} {}\n", paint(style.invert(), mark), paint(style, &finding.title));
    text += &line(PLAIN, format!("{kind}, {severity}, {state}{place}"));
    match &finding.cases[..] {
        [] => {}
        [only] => text += &line(PLAIN, format!("in {only}")),
        [first, rest @ ..] => text += &line(PLAIN, format!("in {first} and {} more", rest.len())),
    }
    if let Some(Review { cause, reason, next_step }) = &finding.review {
        text += &line(PLAIN, format!("reviewed as {cause}: {reason}\nnext: {next_step}"));
    }
    if let Some(length) = finding.shrunk_from {
        text += &line(PLAIN, format!("shrunk from {} to {}:", count(length, "step"), steps.len()));
    }
    text.extend(steps.is_empty().then(|| line(DIM, "on the first screen")));

    let mut runs = steps.chunk_by(PartialEq::eq);
    for run in runs.by_ref().take(MOST_STEPS) {
        let times = if run.len() > 1 { format!("  ({} times)", run.len()) } else { String::new() };
        text += &line(DIM, format!("› {}{times}", brief(&run[0])));
    }
    text.extend(runs.next().map(|_| line(DIM, format!("… {} steps in all", steps.len()))));
    text.extend(finding.warning().map(|warning| line(UNSURE, warning)));
    for change in finding.evidence.baseline.iter().flat_map(|it| &it.difference) {
        text += &line(PLAIN, brief(change));
    }
    match folder.zip(finding.trace.as_ref()) {
        Some((folder, trace)) => text + &line(DIM, folder.join(trace).display()),
        None => text + &line(DIM, id),
    }
}

fn coverage(Coverage { screens, controls, unmatched_avoids, unsent }: &Coverage) -> String {
    let unused: Vec<_> = controls.iter().filter(|control| control.uses == 0).collect();
    let (used, all) = (controls.len() - unused.len(), count(controls.len(), "control"));
    let mut text =
        format!("\nSaw {}, and used {used} of {all} seen there\n", count(*screens, "screen"));

    for Control { example, source, .. } in unused.iter().take(MOST_UNREACHED) {
        let source = source.as_deref().unwrap_or("a third-party widget");
        text += &line(DIM, format!("never used: {example}, at {source}"));
    }
    for variant in unsent.iter().take(MOST_UNREACHED) {
        text += &line(DIM, format!("never sent: {variant}"));
    }
    if unused.len().max(unsent.len()) > MOST_UNREACHED {
        text += &line(DIM, "the report lists the rest");
    }
    for name in unmatched_avoids {
        text +=
            &line(UNSURE, format!("--avoid {name} matched nothing; is it spelt as on the screen?"));
    }
    text
}

fn changed(changed: &[Changed]) -> String {
    if changed.is_empty() {
        return String::new();
    }
    let with = |reached| changed.iter().filter(move |it| it.reached == reached);
    let mut text =
        format!("\nReached {} of {}\n", with(Some(true)).count(), count(changed.len(), "change"));

    for (reached, style, label) in
        [(Some(false), UNSURE, "never reached"), (None, DIM, "cannot be traced")]
    {
        text.extend(
            with(reached)
                .take(MOST_UNREACHED)
                .map(|it| line(style, format!("{label}: {}", it.lines))),
        );
        text.extend(
            with(reached).nth(MOST_UNREACHED).map(|_| line(DIM, "the report lists the rest")),
        );
    }
    text
}

fn cost(Stats { steps, seconds, model, model_calls, tokens, .. }: &Stats) -> String {
    let time = format!("{} in {seconds:.1} s", count(*steps, "step"));
    let Some(model) = model else { return format!("{time}; no model was used") };
    let (calls, Usage { input, cached, output }) = (count(*model_calls, "call"), tokens);
    format!("{time}; {calls} to {model}; {input} tokens in ({cached} cached), {output} out")
}

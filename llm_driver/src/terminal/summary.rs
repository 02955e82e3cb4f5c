//! What a run has found, for stdout.

use std::io::Write;
use std::path::Path;

use super::{BAD, BOLD, DIM, INDENT, NOTE, PLAIN, UNSURE, count, marks, paint, style};
use crate::report::{
    Case, Comparison, Control, Coverage, Finding, Folder, Kind, Played, Report, Review, Stats,
    Verdict,
};

/// How many of a finding's steps are shown. The report has them all.
const MOST_STEPS: usize = 30;

/// Prints the last `screen` and the [`results`].
pub(crate) fn summary(report: &Report, screen: Option<&str>, folder: Option<&Path>) {
    let mut text = String::new();
    if let Some(screen) = screen {
        text += &format!("{}\n", paint(DIM, "The last screen:"));
        text.extend(screen.lines().map(|line| format!("{}\n", paint(PLAIN, line))));
    }
    // A reader that has gone away, as `head` does, is no reason to change the exit status.
    let _ = writeln!(anstream::stdout(), "{text}{}", results(report, folder));
}

/// The findings and the verdict. `folder` is where the report is, if there is one.
pub(crate) fn results(report: &Report, folder: Option<&Path>) -> String {
    let mut text = findings(&report.findings, folder);
    let is_one_of_many = |case: &&Case| case.source.is_some() || report.cases.len() > 1;
    text.extend(report.cases.iter().filter(is_one_of_many).map(scenario));
    text.extend(report.coverage.iter().map(coverage));
    text.extend(report.comparison.iter().map(|it| comparison(it, report)));

    text += &format!("\n{}\n{}", paint(DIM, &cost(&report.stats)), verdict(report));
    if let Some(folder) = folder {
        text +=
            &format!("\n{}", paint(PLAIN, &format!("Report: {}", Folder::page(folder).display())));
    }
    text
}

fn comparison(comparison: &Comparison, report: &Report) -> String {
    let Comparison { new, still_there, fixed, unproven, passed_before, cases_before } = comparison;
    let (passed, cases) = (report.count(Verdict::Passed), report.cases.len());
    let [new, fixed, still, unproven] = [new.len(), fixed.len(), still_there.len(), unproven.len()];
    let rest = if unproven > 0 { format!(", {unproven} gone but unproven") } else { String::new() };

    format!(
        "\nSince the earlier run: {new} new, {fixed} fixed, {still} still there{rest}; \
         {passed} of {cases} pass, where {passed_before} of {cases_before} did\n"
    )
}

fn findings(findings: &[Finding], folder: Option<&Path>) -> String {
    let section = |heading: &str, belongs: fn(&Finding) -> bool| {
        let open = findings.iter().filter(|it| it.silenced.is_none() && belongs(it));
        match open.map(|it| finding(it, folder)).collect::<String>() {
            text if text.is_empty() || heading.is_empty() => text,
            text => format!("\n{}\n{text}", paint(UNSURE, heading)),
        }
    };
    let silenced = findings.iter().filter_map(|Finding { id, silenced, .. }| {
        Some(format!("\n{}\n", paint(DIM, &format!("Silenced: {id} ({})", silenced.as_ref()?))))
    });

    let sections = [
        section("", |it| it.confirmed),
        section("Unconfirmed:", |it| !it.confirmed && !it.is_rejected()),
        section("Rejected on review:", Finding::is_rejected),
    ];
    sections.into_iter().chain(silenced).collect()
}

/// A scenario that did not simply pass, with the bullet that it stopped at.
fn scenario(case: &Case) -> String {
    let has_passed = case.status == Verdict::Passed;
    if has_passed && case.recoveries.is_empty() {
        return String::new();
    }

    let stumbled =
        case.bullets.iter().find(|it| it.status != Verdict::Passed && case.played.is_some());
    let lines = (stumbled.map(|bullet| format!("- {}", bullet.text)).into_iter())
        .chain((!has_passed).then(|| case.reason.clone()))
        .chain(case.recoveries.iter().cloned())
        .chain(
            (has_passed && case.played == Some(Played::Healed))
                .then(|| "--update saves this".into()),
        );

    let heading =
        [case.status.to_string()].into_iter().chain(marks(case).into_iter().map(String::from));
    format!(
        "\n{} {} {}\n{INDENT}{}\n",
        paint(style(case.status), &heading.collect::<Vec<_>>().join(", ")),
        paint(BOLD, &case.name),
        paint(DIM, case.source.as_deref().unwrap_or_default()),
        paint(PLAIN, &lines.collect::<Vec<_>>().join("\n")),
    )
}

fn verdict(report: &Report) -> String {
    let verdict = report.verdict();
    let mut text = paint(style(verdict), &verdict.to_string().to_uppercase());

    let is_open = |it: &&Finding| it.kind == Kind::ModelNote && !it.confirmed && !it.is_rejected();
    match report.findings.iter().filter(is_open).count() {
        0 => {}
        notes => text += &paint(NOTE, &format!(" with {}", count(notes, "unconfirmed bug note"))),
    }
    format!("{text}: {}", paint(PLAIN, &report.reason()))
}

fn finding(finding: &Finding, folder: Option<&Path>) -> String {
    let (style, mark) = if finding.kind == Kind::ModelNote { (NOTE, "!!!") } else { (BAD, "BUG") };
    let standing = match finding.confirmed {
        true => "confirmed by a replay",
        false if finding.is_rejected() => "rejected",
        false => "unconfirmed",
    };
    // The control that was last used is a lead, and must not read as the culprit.
    let at = if matches!(finding.kind, Kind::Hang | Kind::FailedCheck | Kind::ModelNote) {
        "last control used:"
    } else {
        "at"
    };
    let place = finding.source.as_ref().map(|it| format!(", {at} {it}")).unwrap_or_default();
    let facts = format!("{}, {}, {standing}{place}", finding.kind, finding.severity);

    let (mark, title) = (paint(style.invert(), mark), paint(style, &finding.title));
    let mut text = format!("\n {mark} {title}\n{INDENT}{}\n", paint(PLAIN, &facts));
    if let [first, rest @ ..] = &finding.cases[..] {
        let more =
            if rest.is_empty() { String::new() } else { format!(" and {} more", rest.len()) };
        text += &format!("{INDENT}{}\n", paint(PLAIN, &format!("in {first}{more}")));
    }
    if let Some(Review { cause, reason, next_step }) = &finding.review {
        let review = format!("reviewed as {cause}: {reason}\nnext: {next_step}");
        text += &format!("{INDENT}{}\n", paint(PLAIN, &review));
    }
    if let Some(length) = finding.shrunk_from {
        let line = format!("shrunk from {} to {}:", count(length, "step"), finding.steps.len());
        text += &format!("{INDENT}{}\n", paint(PLAIN, &line));
    }
    if finding.steps.is_empty() {
        text += &format!("{INDENT}{}\n", paint(DIM, "on the first screen"));
    }
    for run in finding.steps.chunk_by(PartialEq::eq).take(MOST_STEPS) {
        let times = if run.len() > 1 { format!("  ({} times)", run.len()) } else { String::new() };
        text += &format!("{INDENT}{}\n", paint(DIM, &format!("› {}{times}", run[0])));
    }
    if finding.steps.chunk_by(PartialEq::eq).count() > MOST_STEPS {
        text += &format!(
            "{INDENT}{}\n",
            paint(DIM, &format!("… {} steps in all", finding.steps.len()))
        );
    }
    if let Some((folder, trace)) = folder.zip(finding.trace.as_ref()) {
        text += &format!("{INDENT}{}\n", paint(DIM, &folder.join(trace).display().to_string()));
    }
    text
}

fn coverage(Coverage { screens, controls, unmatched_avoids }: &Coverage) -> String {
    let (unused, all) = (controls.iter().filter(|control| control.uses == 0), controls.len());
    let used = all - unused.clone().count();
    let mut text = format!(
        "\nSaw {}, and used {used} of {}\n",
        count(*screens, "screen"),
        count(all, "control")
    );

    for Control { example, source, .. } in unused {
        let source = source.as_deref().unwrap_or("a third-party widget");
        text +=
            &format!("{INDENT}{}\n", paint(DIM, &format!("never used: {example}, at {source}")));
    }
    for name in unmatched_avoids {
        text += &format!(
            "{}\n",
            paint(
                UNSURE,
                &format!("--avoid {name} matched nothing; is it spelt as on the screen?")
            )
        );
    }
    text
}

fn cost(stats: &Stats) -> String {
    let time = format!("{} in {:.1} s", count(stats.steps, "step"), stats.seconds);
    let Some(model) = &stats.model else {
        return format!("{time}; no model was used");
    };
    let (calls, tokens) = (count(stats.model_calls, "call"), stats.tokens);
    format!(
        "{time}; {calls} to {model}; {} tokens in ({} cached), {} out",
        tokens.input, tokens.cached, tokens.output
    )
}

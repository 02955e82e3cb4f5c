//! A run as a person watches it: progress on stderr, results on stdout.
//!
//! All text goes through [`paint`], so nothing that an app or a model wrote can steer the terminal.

use std::io::Write;
use std::path::Path;

use anstyle::{AnsiColor, Style};
use llm_schema::{Action, Ending, Outcome, Status};

use crate::report::{Control, Coverage, Finding, Kind, Report, Stats, Verdict};

const PLAIN: Style = Style::new();
const BOLD: Style = Style::new().bold();
const DIM: Style = Style::new().dimmed();
const GOOD: Style = AnsiColor::Green.on_default().bold();
const BAD: Style = AnsiColor::Red.on_default().bold();
const UNSURE: Style = AnsiColor::Yellow.on_default().bold();
const NOTE: Style = AnsiColor::Magenta.on_default().bold();

const INDENT: &str = "     ";
/// How many of a finding's steps are shown. The report has them all.
const MOST_STEPS: usize = 30;

pub(crate) fn opening(goal: &str, model: Option<&str>) {
    let model = model.unwrap_or("none, so the steps are followed as written");
    let (goal, model) = (paint(BOLD, goal), paint(PLAIN, model));
    err(&format!("Goal:  {goal}\nModel: {model}\n"));
}

pub(crate) fn progress(text: &str) {
    err(&paint(DIM, text));
}

/// A part of a model's thought, if it gave that part.
pub(crate) fn aside(label: &str, text: &str) {
    if !text.is_empty() {
        err(&format!("{INDENT}{}", paint(DIM, &format!("{label}: {text}"))));
    }
}

pub(crate) fn bug_note(text: &str) {
    err(&format!(" {} {}", paint(NOTE.invert(), "!!!"), paint(NOTE, text)));
}

pub(crate) fn step(number: usize, outcome: &Outcome) {
    let action = if outcome.action.is_empty() { "(no action)" } else { &outcome.action };
    let style = match outcome.status {
        Status::Done | Status::Ended(Ending::Exited { code: 0 }) => PLAIN,
        Status::Held => GOOD,
        Status::Refused(_) | Status::Invalid(_) => UNSURE,
        _ => BAD,
    };

    let mut text = format!("{number:>3}  {}\n", paint(BOLD, action));
    let is_ending = action.parse().is_ok_and(|action: Action| action.is_ending());
    if !(is_ending && outcome.status == Status::Done) {
        let told = outcome.to_string();
        // Where there are details, that the action was done goes without saying.
        for (index, line) in told.lines().enumerate().filter(|&(_, line)| line != "done") {
            let style = if index == 0 { style } else { PLAIN };
            text += &format!("{INDENT}{}\n", paint(style, line.trim_start()));
        }
    }
    err(&text);
}

/// The findings and the verdict. `folder` is where the report is, if there is one.
pub(crate) fn summary(report: &Report, screen: Option<&str>, folder: Option<&Path>) {
    let mut text = String::new();
    if let Some(screen) = screen {
        text += &format!("{}\n", paint(DIM, "The last screen:"));
        text.extend(screen.lines().map(|line| format!("{}\n", paint(PLAIN, line))));
    }

    let (silenced, open): (Vec<_>, Vec<_>) =
        report.findings.iter().partition(|it| it.silenced.is_some());
    let (confirmed, unconfirmed): (Vec<_>, Vec<_>) = open.into_iter().partition(|it| it.confirmed);
    text.extend(confirmed.into_iter().map(|it| finding(it, folder)));
    if !unconfirmed.is_empty() {
        text += &format!("\n{}\n", paint(UNSURE, "Unconfirmed:"));
        text.extend(unconfirmed.into_iter().map(|it| finding(it, folder)));
    }
    for Finding { id, silenced: reason, .. } in silenced {
        text += &format!(
            "\n{}\n",
            paint(DIM, &format!("Silenced: {id} ({})", reason.as_deref().unwrap_or_default()))
        );
    }
    text.extend(report.coverage.iter().map(coverage));

    text += &format!("\n{}\n", paint(DIM, &cost(&report.stats)));
    if let Some(folder) = folder {
        text += &format!(
            "{}\n",
            paint(DIM, &format!("Report: {}", folder.join("report.json").display()))
        );
    }

    let verdict = report.verdict();
    let style = match verdict {
        Verdict::Passed => GOOD,
        Verdict::Undecided => UNSURE,
        Verdict::Failed => BAD,
    };
    text += &paint(style, &verdict.to_string().to_uppercase());
    let notes = report.findings.iter().filter(|finding| finding.kind == Kind::ModelNote).count();
    if notes > 0 {
        text += &paint(NOTE, &format!(" with {}", count(notes, "unconfirmed bug note")));
    }
    if let Some(case) = report.cases.iter().find(|case| case.status == verdict) {
        text += &format!(": {}", paint(PLAIN, &case.reason));
    } else if let Some(finding) = report.findings.iter().find(|it| it.fails(report.fail_on)) {
        text += &format!(": {}", paint(PLAIN, &finding.title));
    }

    // A reader that has gone away, as `head` does, is no reason to change the exit status.
    let _ = writeln!(anstream::stdout(), "{text}");
}

fn finding(finding: &Finding, folder: Option<&Path>) -> String {
    let (style, mark) = if finding.kind == Kind::ModelNote { (NOTE, "!!!") } else { (BAD, "BUG") };
    let standing = if finding.confirmed { "confirmed by a replay" } else { "unconfirmed" };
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

fn count(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

fn err(text: &str) {
    let _ = writeln!(anstream::stderr(), "{text}");
}

/// Later lines are indented, so that none can pass for a step or a verdict.
fn paint(style: Style, text: &str) -> String {
    format!("{style}{}{style:#}", inert(text).replace('\n', &format!("\n{INDENT}")))
}

/// `text` with every character that could steer a terminal spelled out. Lines stay lines.
pub(crate) fn inert(text: &str) -> String {
    let mut inert = String::with_capacity(text.len());
    for c in text.chars() {
        let reorders = matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if c != '\n' && c.is_control() || reorders {
            inert.extend(c.escape_default());
        } else {
            inert.push(c);
        }
    }
    inert
}

//! A run as a person watches it: progress on stderr, results on stdout.
//!
//! All text goes through [`paint`], so nothing that an app or a model wrote can steer the terminal.

use std::io::Write;
use std::path::Path;

use anstyle::{AnsiColor, Style};
use llm_schema::{Action, Ending, Outcome, Status};

use crate::report::{Finding, Kind, Report, Stats, Verdict};

const PLAIN: Style = Style::new();
const BOLD: Style = Style::new().bold();
const DIM: Style = Style::new().dimmed();
const GOOD: Style = AnsiColor::Green.on_default().bold();
const BAD: Style = AnsiColor::Red.on_default().bold();
const UNSURE: Style = AnsiColor::Yellow.on_default().bold();
const NOTE: Style = AnsiColor::Magenta.on_default().bold();

const INDENT: &str = "     ";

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

pub(crate) fn summary(report: &Report, screen: &str, path: Option<&Path>) {
    let mut text = format!("{}\n", paint(DIM, "The last screen:"));
    text.extend(screen.lines().map(|line| format!("{}\n", paint(PLAIN, line))));
    text.extend(report.findings.iter().map(finding));

    text += &format!("\n{}\n", paint(DIM, &cost(&report.stats)));
    if let Some(path) = path {
        text += &format!("{}\n", paint(DIM, &format!("Report: {}", path.display())));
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
    }

    // A reader that has gone away, as `head` does, is no reason to change the exit status.
    let _ = writeln!(anstream::stdout(), "{text}");
}

fn finding(finding: &Finding) -> String {
    let (style, mark) = if finding.kind == Kind::ModelNote { (NOTE, "!!!") } else { (BAD, "BUG") };
    let standing = if finding.confirmed { "confirmed by a replay" } else { "unconfirmed" };
    // The control that was last used is a lead, and must not read as the culprit.
    let at = if finding.kind == Kind::Crash { "at" } else { "last control used:" };
    let place = finding.source.as_ref().map(|it| format!(", {at} {it}")).unwrap_or_default();
    let facts = format!("{}, {}, {standing}{place}", finding.kind, finding.severity);

    let (mark, title) = (paint(style.invert(), mark), paint(style, &finding.title));
    let mut text = format!("\n {mark} {title}\n{INDENT}{}\n", paint(PLAIN, &facts));
    for run in finding.steps.chunk_by(PartialEq::eq) {
        let times = if run.len() > 1 { format!("  ({} times)", run.len()) } else { String::new() };
        text += &format!("{INDENT}{}\n", paint(DIM, &format!("› {}{times}", run[0])));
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

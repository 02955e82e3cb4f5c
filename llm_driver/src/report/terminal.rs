//! A run as a person watches it: progress on stderr, results on stdout.
//!
//! All text goes through [`paint`], so nothing that an app or a model wrote can steer the
//! terminal, and no secret shows.

mod findings;
mod summary;

pub(crate) use findings::{bug, note};
pub(crate) use summary::conclude;
#[cfg(any(feature = "mcp", feature = "harness"))]
pub(crate) use summary::results;

use std::io::Write;

use anstyle::{AnsiColor, Style};
use llm_schema::{Action, Ending, Outcome, Status};

use super::{Case, Played, Verdict};
use crate::secrets;
use crate::text::{brief, escape_controls};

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
    let (goal, model) = (paint(BOLD, brief(secrets::mask(goal))), paint(PLAIN, model));
    err(&format!("Goal:  {goal}\nModel: {model}\n"));
}

pub(crate) fn progress(text: &str) {
    err(&paint(DIM, text));
}

/// A part of a model's thought, if it gave that part.
pub(crate) fn aside(label: &str, text: &str) {
    if !text.is_empty() {
        err(&format!("{INDENT}{}", paint(DIM, format!("{label}: {text}"))));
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

    let mut text = format!("{number:>3}  {}\n", paint(BOLD, brief(secrets::mask(action))));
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

/// One line for a case that has just ended.
pub(crate) fn case(case: &Case) {
    let marks = marks(case).iter().map(|mark| format!(", {mark}")).collect::<String>();
    let status = paint(style(case.status), format!("{:>9}", case.status.to_string()));
    err(&format!("{status}  {}{}", paint(PLAIN, &case.name), paint(UNSURE, &marks)));
}

/// What a reader must know of a case beside its verdict.
fn marks(case: &Case) -> Vec<&'static str> {
    let marks = [
        (case.played == Some(Played::Recorded) && case.status == Verdict::Passed, "recorded"),
        (case.played == Some(Played::Healed), "healed"),
        (case.is_model_judged(), "model-judged"),
    ];
    marks.into_iter().filter_map(|(applies, mark)| applies.then_some(mark)).collect()
}

fn style(verdict: Verdict) -> Style {
    match verdict {
        Verdict::Passed => GOOD,
        Verdict::Undecided => UNSURE,
        Verdict::Failed => BAD,
    }
}

/// An indented line.
fn line(style: Style, text: impl ToString) -> String {
    format!("{INDENT}{}\n", paint(style, text))
}

fn err(text: &str) {
    let _ = writeln!(anstream::stderr(), "{text}");
}

/// Later lines are indented, so that none can pass for a step or a verdict.
fn paint(style: Style, text: impl ToString) -> String {
    let text = escape_controls(&secrets::mask(&text.to_string()));
    format!("{style}{}{style:#}", text.replace('\n', &format!("\n{INDENT}")))
}

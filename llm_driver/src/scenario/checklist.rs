//! `checklist.md`: the scenario files, with each box that passed ticked and a note under each failure.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use super::Plan;
use crate::error::{Context, Result};
use crate::files::scenario::{GENERATED, Scenario};
use crate::report::{Case, Verdict};
use crate::text::{brief, escape_controls, markdown};
use crate::{disk, secrets};

/// What the cases say of one bullet.
#[derive(Default)]
struct Mark {
    is_open: bool,
    last_line: usize,
    notes: Vec<String>,
}

/// Writes the checklist of `plan`, whose entries have ended as `cases`, into `folder`.
pub(super) fn write(folder: &Path, plan: &Plan, cases: &[Case]) -> Result<()> {
    let mut text = String::new();
    for file in &plan.files {
        let mut marks = BTreeMap::new();
        for (entry, case) in
            plan.entries.iter().zip(cases).filter(|(it, _)| it.scenario.path == *file)
        {
            add_marks(&mut marks, &entry.scenario, case);
        }
        text += &disk::parse(file, |input| Ok(ticked(input, &marks)))?;
        text += "\n";
    }

    disk::replace(&path(folder, plan), format!("{}{GENERATED}\n", secrets::mask(&text)))
}

/// Removes the checklist of an earlier run, so that its ticks do not outlast a run that dies.
pub(super) fn remove(folder: &Path, plan: &Plan) -> Result<()> {
    let path = path(folder, plan);
    if is_ours(&path, plan) {
        fs::remove_file(&path).cannot(format_args!("remove {}", path.display()))?;
    }
    Ok(())
}

/// The folder may be the one that the user's own checklist.md is in.
fn path(folder: &Path, plan: &Plan) -> PathBuf {
    let usual = folder.join("checklist.md");
    if !usual.exists() || is_ours(&usual, plan) {
        usual
    } else {
        folder.join("checklist.ticked.md")
    }
}

fn is_ours(path: &Path, plan: &Plan) -> bool {
    let is_input =
        plan.files.iter().any(|file| file.canonicalize().ok() == path.canonicalize().ok());
    !is_input && fs::read_to_string(path).is_ok_and(|text| text.contains(GENERATED))
}

/// `marks` go by the first line of their bullet.
fn add_marks(marks: &mut BTreeMap<usize, Mark>, scenario: &Scenario, case: &Case) {
    let has_passed = |index: usize| case.bullets[index].status == Verdict::Passed;
    let first_open = (0..case.bullets.len()).find(|&index| !has_passed(index));
    // Where no bullet is to blame, as for a finding of a rule, none can be trusted.
    let is_doubted = case.status != Verdict::Passed && first_open.is_none();
    let is_explained =
        case.status == Verdict::Passed || case.bullets.iter().any(|it| it.reason == case.reason);

    for (index, (place, bullet)) in scenario.places.iter().zip(&case.bullets).enumerate() {
        let mark = marks.entry(*place.lines.start()).or_default();
        mark.is_open |= is_doubted || !(index..scenario.nested(index).end).all(has_passed);
        mark.last_line = *place.lines.end();

        let mut note = |status: Verdict, reason: &str| {
            let sweep = if case.sweep.is_empty() {
                String::new()
            } else {
                format!(" under {}", case.sweep.join(", "))
            };
            let note = format!(
                "**{status}**{sweep}: {}",
                markdown::span(&escape_controls(&brief(reason)))
            );
            if !mark.notes.contains(&note) {
                mark.notes.push(note);
            }
        };
        if !bullet.reason.is_empty() {
            note(bullet.status, &bullet.reason);
        }
        if !is_explained && index == first_open.unwrap_or(case.bullets.len() - 1) {
            note(case.status, &case.reason);
        }
    }
}

fn ticked(input: &str, marks: &BTreeMap<usize, Mark>) -> String {
    let (mut text, mut open) = (String::new(), None);

    for (number, line) in (1..).zip(input.lines()) {
        let (indent, rest) = line.split_at(line.len() - line.trim_start().len());
        let (marker, words) = rest.split_once(char::is_whitespace).unwrap_or((rest, ""));
        let boxed = ["[ ]", "[x]", "[X]"].iter().find_map(|it| words.trim_start().strip_prefix(it));

        match (marks.get(&number), boxed) {
            (Some(mark), _) => {
                let marker = if marker.is_ascii() { marker } else { "-" };
                let tick = if mark.is_open { ' ' } else { 'x' };
                text +=
                    &format!("{indent}{marker} [{tick}] {}\n", boxed.unwrap_or(words).trim_start());
                open = Some((mark, format!("{indent}{} ", " ".repeat(marker.len()))));
            }
            // A box that no case has tried stays open, whatever the input says.
            (None, Some(words)) if ["-", "*", "+"].contains(&marker) => {
                text += &format!("{indent}{marker} [ ]{words}\n")
            }
            (None, _) => text += &format!("{line}\n"),
        }
        if let Some((mark, indent)) = open.take_if(|(mark, _)| mark.last_line == number) {
            text.extend(mark.notes.iter().map(|note| format!("{indent}> {note}\n")));
        }
    }
    text
}

//! The result depends on when a task finishes.
//!
//! A launch in which results were held back is compared with a twin that takes the same steps and
//! gets each result promptly. A status line or the order of a list may rightly differ between them.

use llm_schema::{Action, NoteKind};

use super::difference::{changed_fields, field_state, switched, texts};
use super::{History, Kind, Moment, Suspicion, differences};
use crate::rules::{Baseline, describe};

/// If results that could be late have just been delivered, how many steps came before the `hold`.
pub fn steps_before_hold(History(past): &History) -> Option<usize> {
    let is_release = |it: &Moment| it.action == Some(Action::Release(None));
    let is_over = match &past[..] {
        [.., last] if is_release(last) => last.busy.is_empty(),
        [.., before, last] => is_release(before) && !before.busy.is_empty() && last.is_wait(),
        _ => false,
    };
    let hold = past.iter().rfind(|it| is_over && it.action == Some(Action::Hold))?;
    // The answer to a file dialog is the user's own doing, and comes as soon as it is given.
    let is_answer =
        |it: &Moment| it.steps > hold.steps && matches!(it.action, Some(Action::Choose(_)));
    (!past.iter().any(is_answer)).then(|| hold.steps - 1)
}

/// Compares the `late` launch with its `prompt` twin, from the step after this many.
pub fn check(
    History(late): &History,
    History(prompt): &History,
    steps: usize,
) -> Option<Suspicion> {
    let after = |it: &Moment| it.steps > steps;
    let (late, prompt) =
        (&late[late.iter().position(after)?..], &prompt[prompt.iter().position(after)?..]);
    let (last, twin) = (late.last()?, prompt.last()?);
    if last.busy != twin.busy {
        return None;
    }
    // `Task::done` is never late. A task at the start is nearly always one that loads something.
    let is_instant = late.iter().any(|it| it.busy.contains(&NoteKind::HeldInstantResult));
    let is_at_start = prompt[0].action == Some(Action::Reopen);

    let report = |node, fault: &str, is_lead| {
        let mut found =
            last.report(Kind::Race, node, format_args!("{} {fault}", describe(node)), twin);
        let difference = differences(&twin.screen, &last.screen);
        found.baseline = Some(Baseline { steps, is_prompt: true, difference });
        Suspicion { is_lead, ..found }
    };

    if let Some(field) = changed_fields(&twin.screen, &last.screen).next() {
        let entered = late.iter().rfind(|it| it.edited().is_some_and(|it| it.id == field.id))?;
        let [entered, kept] = [entered, twin].map(|it| it.screen.get(&field.id).map(field_state));
        return (is_at_start && !is_instant && entered == kept)
            .then(|| report(field, "loses what was entered if the app is still loading", false));
    }

    let (shown, expected) = (texts(&last.screen), texts(&twin.screen));
    if shown == expected {
        let control = switched(&twin.screen, &last.screen).next()?;
        let state = if control.disabled { "disabled" } else { "enabled" };
        let fault = format!("is {state} only if a task finishes late");
        return Some(report(control, &fault, is_instant && !is_at_start));
    }

    // The answer to the first of two requests has replaced that to the second.
    let mut requests = prompt.iter().enumerate().filter(|(_, it)| it.target.is_some());
    let ((_, first), (place, second), None) = (requests.next()?, requests.next()?, requests.next())
    else {
        return None;
    };
    let (asked, asked_again) = (first.target.as_ref()?, second.target.as_ref()?);
    let answer = texts(&prompt[place - 1].screen);
    let is_stale = shown.iter().any(|text| answer.contains(text) && !expected.contains(text))
        && late.iter().any(|it| matches!(it.action, Some(Action::Release(Some(_)))));
    // Two clicks may start two jobs, and the app may then tell of the one that ended last.
    let is_replaced = first.edited().is_some() && asked.id == asked_again.id;

    (is_stale && asked.source == asked_again.source).then(|| {
        let fault = "ends with the answer to an earlier request, if that arrives last";
        report(asked_again, fault, is_instant || !is_replaced)
    })
}

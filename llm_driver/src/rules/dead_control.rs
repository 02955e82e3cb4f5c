//! A control is enabled, yet has no effect in any state in which it is tried.
//!
//! One effect anywhere acquits it, be that only a task, a copy, some I/O or a change of pixels.

use llm_schema::{Action, Change, Node, Role, Text};

use super::{Remarks, Step, brief, is_stock_control, site};

/// How many tries in vain make a control suspect.
const TRIES: usize = 5;
/// An input may rightly ignore most of what is typed into it, as one for digits does.
const TRIES_OF_TYPING: usize = 25;

pub(super) fn watch(step: &Step<'_>, remarks: &mut Remarks) {
    let (Some(node), Some(action)) =
        (step.operated().filter(|node| is_stock_control(node)), step.action)
    else {
        return;
    };
    if !asks_for_change(action, node) {
        return;
    }

    // A helper function builds many buttons on one line, so their messages tell them apart.
    let message = step.outcome.messages.last().filter(|_| node.role == Role::Button);
    let cause = (site(node), message.map(|message| variants(message)));

    if step.outcome.has_unseen_effect || step.outcome.changes.iter().any(is_effect) {
        return remarks.acquit(cause);
    }
    // Where a click also took the caret away or scrolled, the pixels changed in any case.
    if node.role == Role::Button && !step.outcome.changes.is_empty() {
        return;
    }

    let title = match step.outcome.messages.last() {
        Some(message) => format!("{} sends {message}, which has no effect", brief(node)),
        None => format!("{} is enabled, but sends nothing", brief(node)),
    };
    let needs = if node.role.takes_text() { TRIES_OF_TYPING } else { TRIES };
    remarks.suspect(cause, node.source.as_ref(), title).needs = needs;
}

/// Whether a working control would have to react. One that is already selected need not.
fn asks_for_change(action: &Action, node: &Node) -> bool {
    let differs = |text: &Text| !text.shown().is_empty() && node.value != Some(text.shown());

    match action {
        Action::Click(_) => {
            node.role == Role::Button || node.role.is_toggle() && node.role != Role::Radio
        }
        Action::Check(_) => node.checked == Some(false),
        Action::Uncheck(_) => node.checked == Some(true),
        Action::Type(_, text) => differs(text) && !node.secure,
        Action::Select(_, option) => differs(option),
        Action::Set(_, value) => {
            let held = node.value.as_ref().and_then(|held| held.parse::<f64>().ok());
            held.zip(node.range).is_some_and(|(held, range)| (held - value).abs() > range.step)
        }
        _ => false,
    }
}

/// Whether a change is more than the focus moving, or a region scrolling the control into view.
pub(crate) fn is_effect(change: &Change) -> bool {
    let Change::Edited { before, after } = change else {
        return true;
    };
    let unfocused = |line: &str| line.replace(" focused", "");

    !before.starts_with(Role::Scrollable.as_str()) && unfocused(before) != unfocused(after)
}

/// The names in a message, up to its first string or struct.
fn variants(message: &str) -> Vec<&str> {
    let head = message.split(['"', '{', '[']).next().unwrap_or_default();
    head.split(|c: char| !c.is_alphabetic())
        .filter(|word| word.starts_with(char::is_uppercase))
        .collect()
}

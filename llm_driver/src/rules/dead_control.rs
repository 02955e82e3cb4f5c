//! A control is enabled, yet has no effect in any state in which it is tried.
//!
//! One effect anywhere clears it, be that only a task, a copy, some I/O or a change of pixels.

use std::collections::HashSet;

use llm_schema::{Action, Change, Node, Role, Screen, Text, message};

use super::{Observations, Transition, describe, is_stock_control, site};

/// How many tries in vain make a control suspect.
const TRIES: usize = 5;
/// An input may rightly ignore most of what is typed into it, as one for digits does.
const TRIES_OF_TYPING: usize = 25;

pub(super) fn check(step: &Transition<'_>, found: &mut Observations) {
    let (Some(node), Some(action)) =
        (step.operated().filter(|node| is_stock_control(node) && !node.disabled), step.action)
    else {
        return;
    };
    if !asks_for_change(action, node) {
        return;
    }

    // A helper function builds many buttons on one line, so their messages tell them apart.
    let messages = if node.role == Role::Button { &step.outcome.messages[..] } else { &[] };
    let cause = |message: Option<&String>| (site(node), message.map(|it| message::kind(it)));
    let message = messages.last();

    if step.outcome.has_unseen_effect || step.outcome.changes.iter().any(Change::is_effect) {
        // A message that works often brings others after it.
        messages.iter().rev().skip(1).for_each(|earlier| found.clear(cause(Some(earlier))));
        return found.clear(cause(message));
    }
    // Where a click also took the caret away or scrolled, the pixels changed in any case.
    if node.role == Role::Button && !step.outcome.changes.is_empty() {
        return;
    }

    if message.is_some() && lacks_rows(node, step.before) {
        return;
    }

    let title = match step.outcome.messages.last() {
        Some(message) => format!("{} sends {message}, which has no effect", describe(node)),
        None => format!("{} is enabled, but sends nothing", describe(node)),
    };
    let needs = if node.role.takes_text() { TRIES_OF_TYPING } else { TRIES };
    found.report_as(cause(message), node, title).needs = needs;
}

/// Whether `button` works on a list, as "Select all" does, and `screen` has none or an empty one.
fn lacks_rows(button: &Node, screen: &Screen) -> bool {
    let is_about_rows = |word: &str| {
        ["all", "sort", "refresh", "reload"].iter().any(|it| word.eq_ignore_ascii_case(it))
    };
    let is_empty_list = |index: usize| {
        let mut inside = screen.subtree(index).skip(1).filter(|&it| !screen[it].role.is_layout());
        screen[index].role == Role::Scrollable && inside.nth(1).is_none()
    };
    // One line builds each row of a list. It may build a toolbar's buttons too.
    let has_list = || {
        let mut sites = HashSet::new();
        let cells =
            screen.nodes().iter().filter(|it| it.role != Role::Button && !it.role.is_layout());
        cells.map(site).any(|site| !sites.insert(site))
    };
    button.name.split(' ').any(is_about_rows)
        && (!has_list() || (0..screen.nodes().len()).any(is_empty_list))
}

/// Whether a working control would have to react. One that is already selected need not.
fn asks_for_change(action: &Action, node: &Node) -> bool {
    let differs = |text: &Text| !text.shown().is_empty() && node.value != Some(text.shown());

    match action {
        Action::Click(_) if node.role == Role::Button => node.checked != Some(true),
        Action::Click(_) => node.role.is_toggle() && node.role != Role::Radio,
        Action::Check(_) => node.checked == Some(false),
        Action::Uncheck(_) => node.checked == Some(true),
        // An editor that drops its edits is the usual way to show text that can be selected.
        Action::Type(_, text) => differs(text) && !node.secure && !node.multiline,
        Action::Select(_, option) => differs(option),
        Action::Set(_, value) => {
            let held = node.value.as_ref().and_then(|held| held.parse::<f64>().ok());
            held.zip(node.range).is_some_and(|(held, range)| (held - value).abs() > range.step)
        }
        _ => false,
    }
}

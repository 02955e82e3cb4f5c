//! Steps that cancel out, or two ways to one page, end differently.

use llm_schema::{Action, Node, Role, Screen};

use super::difference::{changed_fields, field_state, lost, rows, switched, texts};
use super::{Kind, Moment, Suspicion};
use crate::rules::{describe, is_filter, starts_with_any};

/// Buttons that need a filled field. One such as Save or Undo may rightly stay on after an edit.
const NEED_INPUT: [&str; 8] =
    ["add", "send", "submit", "next", "continue", "create", "sign", "log"];

pub(super) fn check(past: &[Moment]) -> Option<Suspicion> {
    match past.last()?.action.as_ref()? {
        Action::Resize(..) => resize_and_back(past),
        Action::Click(_) => cancelled_dialog(past).or_else(|| leave_and_return(past)),
        _ => edit_and_back(past),
    }
}

fn resize_and_back(past: &[Moment]) -> Option<Suspicion> {
    let [.., first, away, last] = past else { return None };
    let window = |it: &Moment| {
        let mut nodes = it.screen.nodes().iter();
        nodes.find(|node| node.role == Role::Window && node.focused).map(|node| node.bounds)
    };
    let has_popup = first.screen.nodes().iter().any(|it| it.expanded || it.role == Role::Menu);
    if !matches!(away.action, Some(Action::Resize(..)))
        || window(first) != window(last)
        || has_popup
        || !first.busy.is_empty()
    {
        return None;
    }

    let report = |node, fault| report(first, last, "resizing the window and back", node, fault);
    // A field that must have a value, as one for a number, is empty only in the middle of an edit.
    let was_emptied = |field: &&Node| {
        first.screen.get(&field.id).is_some_and(|it| it.focused && it.value.as_deref() == Some(""))
    };
    if let Some(field) = changed_fields(&first.screen, &last.screen).find(|it| !was_emptied(it)) {
        return Some(report(field, "holds something else"));
    }
    // A sidebar may fold away in a small window, and then wait to be opened.
    let lost = lost(&first.screen, &last.screen);
    let is_lead = lost.iter().any(|(node, _)| node.role.is_control());
    Some(Suspicion { is_lead, ..report(lost.first()?.0, "is gone") })
}

/// A field was changed, and then given the value that it had.
fn edit_and_back(past: &[Moment]) -> Option<Suspicion> {
    let [.., first, away, last] = past else { return None };
    let (field, changed) = (away.edited()?, last.edited()?);
    let is_back = field.id == changed.id
        && field_state(field) != field_state(changed)
        && field_state(field) == field_state(last.screen.get(&field.id)?);
    if !is_back || [first, last].iter().any(|it| !it.busy.is_empty()) {
        return None;
    }

    let steps = format!("changing {} and back", describe(field));
    let is_emptied = field.role == Role::Textbox && field.value.as_deref() == Some("");
    // An edit may clear a message, or a list of errors. One helper may build a message and the rows.
    let lost = lost(&first.screen, &last.screen);
    let is_one_of_many =
        |node: &Node| lost.iter().filter(|(other, _)| other.source == node.source).count() > 1;
    let is_row = |(node, count): &&(&Node, usize)| {
        *count > 1 && node.role.is_control()
            || is_emptied && is_filter(field) && is_one_of_many(node)
    };
    if let Some((row, _)) = lost.iter().find(is_row) {
        // Turning a feature off may discard its data.
        return Some(Suspicion {
            is_lead: !is_emptied,
            ..report(first, last, &steps, row, "is gone")
        });
    }

    let needs_input = |node: &&Node| is_emptied && starts_with_any(&node.name, &NEED_INPUT);
    let button = switched(&first.screen, &last.screen).find(needs_input)?;
    // An app may check a field only once it has been edited, and turn the button off then.
    let is_lead = button.disabled;
    let fault = if button.disabled { "is disabled" } else { "stays enabled" };
    (texts(&first.screen) == texts(&last.screen))
        .then(|| Suspicion { is_lead, ..report(first, last, &steps, button, fault) })
}

/// A click opened a dialog, only its fields were changed, and Cancel closed it.
fn cancelled_dialog(past: &[Moment]) -> Option<Suspicion> {
    let (last, earlier) = past.split_last()?;
    last.clicked()
        .filter(|it| it.name.eq_ignore_ascii_case("cancel") && !has_dialog(&last.screen))?;
    let start = earlier.iter().rposition(|it| !has_dialog(&it.screen))?;
    let [first, opened, edits @ ..] = &earlier[start..] else { return None };
    if opened.clicked()?.role != Role::Button
        || edits.iter().any(|it| it.edited().is_none())
        || past[start..].iter().any(|it| !it.busy.is_empty())
    {
        return None;
    }

    let report =
        |node, fault| report(first, last, "opening a dialog and cancelling it", node, fault);
    let is_typed = |node: &&Node| {
        let mut typed = edits.iter().filter_map(|it| it.action.as_ref()?.typed());
        typed.any(|text| text.len() > 2 && text == node.name)
            && first.screen.nodes().iter().all(|old| old.name != node.name)
    };
    // The click that opened it may have chosen a row, or dropped a draft.
    let was_open =
        |field: &&Node| changed_fields(&opened.screen, &last.screen).any(|it| it == *field);
    let is_row = |(node, count): &(&Node, usize)| *count > 1 && node.role.is_control();

    if let Some(text) = last.screen.nodes().iter().find(is_typed) {
        Some(report(text, "shows what was typed there"))
    } else if let Some(field) =
        changed_fields(&first.screen, &last.screen).filter(|_| !edits.is_empty()).find(was_open)
    {
        Some(report(field, "holds something else"))
    } else {
        let (row, _) = lost(&first.screen, &last.screen).into_iter().find(is_row)?;
        // The page under a dialog may be built anew, at its first row or tab.
        let is_same_page = lost(&last.screen, &first.screen).is_empty();
        is_same_page.then(|| report(row, "is gone"))
    }
}

/// One tab was clicked, and then another.
fn leave_and_return(past: &[Moment]) -> Option<Suspicion> {
    let [.., first, away, last] = past else { return None };
    let tabs = [away.clicked()?, last.clicked()?];
    let is_tab =
        |tab: &&Node| [first, away, last].iter().all(|it| it.screen.get(&tab.id).is_some());
    let is_selected = |it: &Moment| it.screen.get(&tabs[1].id).and_then(|tab| tab.checked);
    if tabs[0].id == tabs[1].id || !tabs.iter().all(is_tab) || is_selected(first) == Some(false) {
        return None;
    }
    // A click that uses up what was typed before both clicks is on a button such as Add.
    let is_used_up = |field: &Node| {
        let value = |it: &Moment| it.screen.get(&field.id).map(|it| it.value.clone());
        field.value.as_deref() == Some("") && value(first) == value(away)
    };
    if changed_fields(&away.screen, &last.screen).any(is_used_up) {
        return None;
    }

    let report = |node, fault| report(first, last, "leaving the page and returning", node, fault);
    if let Some(row) = doubled_row([first, away, last].map(|it| &it.screen), tabs) {
        return Some(report(row, "and its neighbours are listed once more"));
    }
    // Only two arrivals are compared, since what was entered on a page may be a draft.
    first.clicked().filter(|arrival| arrival.id == tabs[1].id && first.busy == last.busy)?;
    let field =
        changed_fields(&first.screen, &last.screen).find(|it| away.screen.get(&it.id).is_none())?;
    (texts(&first.screen) == texts(&last.screen)).then(|| report(field, "holds something else"))
}

/// A row of a list that only this page has, if each of its rows shows more often than before.
fn doubled_row<'a>([first, away, last]: [&'a Screen; 3], tabs: [&Node; 2]) -> Option<&'a Node> {
    let (old, elsewhere, new) = (rows(first), rows(away), rows(last));
    let count = |rows: &[&Node], row: &Node| rows.iter().filter(|it| it.name == row.name).count();
    // A log of the pages that were opened grows in the same way.
    let is_about_tabs = |row: &Node| {
        tabs.iter().any(|tab| row.name.to_lowercase().contains(&tab.name.to_lowercase()))
    };

    let is_repeated =
        |old: &[&Node], new: &[&Node]| old.iter().all(|row| count(new, row) > count(old, row));

    // More rows of other data repeat their buttons too, but not each row's name.
    let known = texts(first);
    let has_no_new_text =
        texts(last).iter().all(|it| known.contains(it) || it.contains(char::is_numeric));
    let has_other_rows = old.iter().any(|(site, old)| {
        new.get(site).is_some_and(|new| new.len() > old.len() && !is_repeated(old, new))
    });
    if !has_no_new_text || has_other_rows {
        return None;
    }

    let doubled = old.iter().filter_map(|(site, old)| {
        let new = new.get(site).filter(|_| !elsewhere.contains_key(site))?;
        let is_doubled = old.iter().any(|row| row.name != old[0].name)
            && is_repeated(old, new)
            && !old.iter().any(|row| is_about_tabs(row));
        is_doubled.then(|| new[0])
    });
    doubled.min_by_key(|row| &row.source)
}

fn has_dialog(screen: &Screen) -> bool {
    screen.nodes().iter().any(|node| node.role == Role::Dialog)
}

fn report(first: &Moment, last: &Moment, steps: &str, node: &Node, fault: &str) -> Suspicion {
    let title = format_args!("after {steps}, {} {fault}", describe(node));
    last.report(Kind::Inconsistent, node, title, first)
}

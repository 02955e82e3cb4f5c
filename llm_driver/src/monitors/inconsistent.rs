//! Steps that cancel out, or two ways to one page, end differently.
//!
//! An app may mean most such differences, so they are leads. Three are proofs: a resize that wipes
//! an input, a filter that does not give its rows back, and a list that each visit doubles.

use llm_schema::{Action, Node, Role, Screen, Text, lexicon};
use rustc_hash::FxHashSet;

use crate::error::Result;
use crate::fingerprint::{site, tally, text_hash};
use crate::monitor::difference::{changed_fields, lost, rows, switched, texts};
use crate::monitor::widget::{
    by_id, describe, empty_inputs, field_state, focused_window, has_popup, is_empty_input, is_field,
};
use crate::monitor::{
    About, Cue, Halt, Judgement, Moment, Monitor, Probe, Recurrence, Sighting, Sightings,
    TINY_WINDOW, Transition, Use,
};

/// How many steps are taken in a window at its least size, when any are.
const STEPS_WHILE_SMALL: usize = 12;

#[derive(Default)]
pub struct Inconsistent {
    /// The id of the button that was clicked last.
    last_click: String,
    /// Whether the window has refused to be resized.
    is_fixed: bool,
}

impl Monitor for Inconsistent {
    fn about() -> About {
        About::relation("Two ways that should end alike do.")
    }

    fn observe(&mut self, step: &Transition<'_>, found: &mut Sightings) {
        found.add(match step.action {
            Some(Action::Resize(..)) => resize_and_back(step),
            Some(Action::Click(_)) => cancelled_dialog(step).or_else(|| leave_and_return(step)),
            _ => edit_and_back(step),
        });
    }

    fn provoke(&mut self, cue: Cue<'_>, probe: &mut Probe<'_>) -> Result<(), Halt> {
        match cue {
            Cue::Start => self.last_click.clear(),
            Cue::Screen(screen) if probe.is_free() => self.try_screen(screen, probe)?,
            Cue::Screen(_) => {}
            Cue::Used(used) => {
                let last_click = match used.action {
                    Action::Click(_) => {
                        std::mem::replace(&mut self.last_click, used.node.id.clone())
                    }
                    _ => String::new(),
                };
                if probe.is_free() {
                    undo(used, &last_click, probe)?;
                }
            }
        }
        Ok(())
    }

    /// Rows that typing took away for good are a proof if the input is a filter: one of them stays
    /// when its own words are typed, and another does not.
    fn may_prove(&self, _: &Sighting) -> bool {
        true
    }

    fn confirm(&self, recurrence: &Recurrence<'_>) -> Result<Judgement> {
        let ([before @ .., Action::Type(input, _), Action::Type(..)], Some(row)) =
            (recurrence.steps, recurrence.node())
        else {
            return Ok(recurrence.as_seen());
        };
        for words in [row.name.clone(), row.name.to_lowercase()] {
            let typing = Action::Type(input.clone(), words.into());
            let replay = recurrence.lab.replay(&[before, &[typing]].concat())?;
            let (true, [.., all, narrowed]) = (replay.is_through, &replay.moments[..]) else {
                continue;
            };

            let gone = lost(&all.screen, &narrowed.screen);
            let mut gone = gone.iter().map(|(node, _)| node).filter(|node| site(node) == site(row));
            if gone.clone().next().is_some() && gone.all(|node| node.name != row.name) {
                return Ok(Judgement::Proof);
            }
        }
        Ok(recurrence.as_seen())
    }
}

impl Inconsistent {
    /// Types into an empty input and empties it again, or shrinks the window and restores it.
    fn try_screen(&mut self, fingerprint: u64, probe: &mut Probe<'_>) -> Result<(), Halt> {
        let screen = probe.screen();
        if let Some(input) =
            empty_inputs(&screen).find(|input| probe.is_due(("erase", site(input), &input.name), 1))
        {
            return probe.take(["1", ""].map(|text| Action::Type(by_id(input), text.into())));
        }

        let Some(window) = focused_window(&screen).map(|window| window.bounds) else {
            return Ok(());
        };
        if self.is_fixed || probe.subject.steps().len() < 2 {
            return Ok(());
        }
        let is_new = probe.is_due(("resize", fingerprint), 1) && probe.is_due("resize", 50);
        if !is_new && probe.random.u8(..200) > 0 {
            return Ok(());
        }
        probe
            .take([Action::Resize(TINY_WINDOW, TINY_WINDOW)])
            .inspect_err(|_| self.is_fixed = true)?;
        let has_least_size = focused_window(&probe.screen())
            .is_some_and(|small| small.bounds.width.min(small.bounds.height) > TINY_WINDOW as f32);
        if has_least_size && probe.random.u8(..4) == 0 {
            probe.roam(STEPS_WHILE_SMALL)?;
        }
        probe.take([Action::Resize(window.width as u32, window.height as u32)])
    }
}

/// Takes back what a step has done: cancels its dialog, restores its field, or returns to the page
/// of the button that was clicked before.
fn undo(
    Use { node, before, outcome, .. }: &Use,
    last_click: &str,
    probe: &mut Probe<'_>,
) -> Result<(), Halt> {
    let (screen, control) = (&outcome.screen, (site(node), text_hash(&node.name)));
    let is_changed = is_field(node)
        && screen.get(&node.id).is_some_and(|now| field_state(now) != field_state(node));
    let last_tab = || {
        let ids: FxHashSet<&str> = screen.nodes().iter().map(|other| &*other.id).collect();
        let selected = before.nodes().iter().filter(|tab| tab.checked == Some(true));
        let mut tabs = before.get(last_click).into_iter().chain(selected);
        tabs.find(|tab| {
            tab.role == Role::Button
                && tab.id != node.id
                && !tab.id.is_empty()
                && ids.contains(&*tab.id)
        })
    };

    if let Some(cancel) = cancel_button(screen).filter(|_| cancel_button(before).is_none())
        && probe.is_due(("cancel", site(node)), 2)
    {
        probe.subject.fill()?;
        probe.take([Action::Click(by_id(cancel))])
    } else if is_changed && probe.random.bool() && probe.is_due(("back", control), 3) {
        probe.take(restore(node))
    } else if node.role == Role::Button
        && outcome.changes.len() > 1
        && let Some(tab) = last_tab()
        && probe.is_due(("return", control, &tab.id), 1)
    {
        probe.take([tab, node, tab].map(|button| Action::Click(by_id(button))))
    } else {
        Ok(())
    }
}

/// The action that gives a field the value that `node` shows.
fn restore(node: &Node) -> Option<Action> {
    let (field, value) = (by_id(node), node.value.as_deref());
    match (node.role, node.checked) {
        (Role::Radio, _) => None,
        (_, Some(true)) => Some(Action::Check(field)),
        (_, Some(false)) => Some(Action::Uncheck(field)),
        (Role::Textbox, _) => Some(Action::Type(field, Text::from(value?))),
        (Role::Select, _) => Some(Action::Select(field, Text::from(value?))),
        _ => Some(Action::Set(field, value?.parse().ok()?)),
    }
}

fn is_cancel(node: &Node) -> bool {
    node.role == Role::Button && lexicon::CANCEL.contains(&node.name)
}

fn cancel_button(screen: &Screen) -> Option<&Node> {
    screen.nodes().iter().find(|node| is_cancel(node) && node.is_reachable())
}

fn report(
    step: &Transition<'_>,
    first: &Moment,
    steps: &str,
    node: &Node,
    fault: &str,
) -> Sighting {
    step.differs(first, node, format_args!("after {steps}, {} {fault}", describe(node))).lead()
}

fn resize_and_back(step: &Transition<'_>) -> Option<Sighting> {
    let [.., first, away, last] = step.past else { return None };
    let window = |moment: &Moment| focused_window(&moment.screen).map(|window| window.bounds);
    if !matches!(away.action, Some(Action::Resize(..)))
        || window(first) != window(last)
        || has_popup(&first.screen)
        || !first.busy.is_empty()
    {
        return None;
    }

    let report = |node, fault| report(step, first, "resizing the window and back", node, fault);
    // A field that must have a value, as one for a number, is empty only in the middle of an edit.
    let was_emptied = |field: &Node| {
        first.screen.get(&field.id).is_some_and(|old| old.focused && is_empty_input(old))
    };
    match changed_fields(&first.screen, &last.screen).find(|field| !was_emptied(field)) {
        Some(field) => Some(report(field, "holds something else").lead_if(!is_empty_input(field))),
        None => Some(report(lost(&first.screen, &last.screen).first()?.0, "is gone")),
    }
}

/// A field was changed, and then given the value that it had.
fn edit_and_back(step: &Transition<'_>) -> Option<Sighting> {
    let [.., first, away, last] = step.past else { return None };
    let (field, changed) = (away.edited()?, last.edited()?);
    let is_back = field.id == changed.id
        && field_state(field) != field_state(changed)
        && field_state(field) == field_state(last.screen.get(&field.id)?);
    if !is_back || [first, last].iter().any(|moment| !moment.busy.is_empty()) {
        return None;
    }

    let steps = format!("changing {} and back", describe(field));
    // An edit may clear a message. One helper may build that message and the rows.
    let lost = lost(&first.screen, &last.screen);
    let by_source = tally(lost.iter().map(|(node, _)| &node.source));
    let is_one_of_many = |node: &Node| by_source[&node.source] > 1;
    let is_row = |(node, count): &&(&Node, usize)| {
        *count > 1 && node.role.is_control() || is_empty_input(field) && is_one_of_many(node)
    };
    if let Some((row, _)) = lost.iter().find(is_row) {
        return Some(report(step, first, &steps, row, "is gone"));
    }

    // A button such as Save or Undo may rightly stay on after an edit.
    let needs_input =
        |node: &&Node| is_empty_input(field) && lexicon::NEED_INPUT.starts(&node.name);
    let button = switched(&first.screen, &last.screen).find(needs_input)?;
    let fault = if button.disabled { "is disabled" } else { "stays enabled" };
    (texts(&first.screen) == texts(&last.screen))
        .then(|| report(step, first, &steps, button, fault))
}

/// A click opened a dialog, only its fields were changed, and Cancel closed it.
fn cancelled_dialog(step: &Transition<'_>) -> Option<Sighting> {
    let has_dialog =
        |moment: &Moment| moment.screen.nodes().iter().any(|node| node.role == Role::Dialog);
    let (last, earlier) = step.past.split_last()?;
    last.clicked().filter(|button| is_cancel(button) && !has_dialog(last))?;
    let start = earlier.iter().rposition(|moment| !has_dialog(moment))?;
    let [first, opened, edits @ ..] = &earlier[start..] else { return None };
    if opened.clicked()?.role != Role::Button
        || edits.iter().any(|moment| moment.edited().is_none())
        || step.past[start..].iter().any(|moment| !moment.busy.is_empty())
    {
        return None;
    }

    let report =
        |node, fault| report(step, first, "opening a dialog and cancelling it", node, fault);
    let is_typed = |node: &&Node| {
        let mut typed = edits.iter().filter_map(|edit| edit.action.as_ref()?.typed());
        typed.any(|text| text.len() > 2 && text == node.name)
            && first.screen.nodes().iter().all(|old| old.name != node.name)
    };
    if let Some(text) = last.screen.nodes().iter().find(is_typed) {
        return Some(report(text, "shows what was typed there"));
    }
    // The click that opened it may have chosen a row, or dropped a draft.
    let open: FxHashSet<&str> =
        changed_fields(&opened.screen, &last.screen).map(|field| &*field.id).collect();
    let was_open = |field: &&Node| open.contains(&*field.id);
    if let Some(field) =
        changed_fields(&first.screen, &last.screen).find(was_open).filter(|_| !edits.is_empty())
    {
        return Some(report(field, "holds something else"));
    }
    let is_row = |(node, count): &(&Node, usize)| *count > 1 && node.role.is_control();
    let (row, _) = lost(&first.screen, &last.screen).into_iter().find(is_row)?;
    // The page under a dialog may be built anew, at its first row or tab.
    lost(&last.screen, &first.screen).is_empty().then(|| report(row, "is gone"))
}

/// One tab was clicked, and then another.
fn leave_and_return(step: &Transition<'_>) -> Option<Sighting> {
    let [.., first, away, last] = step.past else { return None };
    let (tabs, screens) =
        ([away.clicked()?, last.clicked()?], [first, away, last].map(|moment| &moment.screen));
    let is_tab = |tab: &&Node| screens.iter().all(|screen| screen.get(&tab.id).is_some());
    let was_elsewhere = first.screen.get(&tabs[1].id).and_then(|tab| tab.checked) == Some(false);
    if tabs[0].id == tabs[1].id || !tabs.iter().all(is_tab) || was_elsewhere {
        return None;
    }
    // A click that uses up what was typed before both clicks is on a button such as Add.
    let is_used_up = |field: &Node| {
        let value = |moment: &Moment| moment.screen.get(&field.id).map(|field| field.value.clone());
        is_empty_input(field) && value(first) == value(away)
    };
    if changed_fields(&away.screen, &last.screen).any(is_used_up) {
        return None;
    }

    let report = |node, fault| report(step, first, "leaving the page and returning", node, fault);
    if let Some(row) = doubled_row(screens, tabs) {
        return Some(report(row, "and its neighbours are listed once more").lead_if(false));
    }
    // Only two arrivals are compared, since what was entered on a page may be a draft.
    first.clicked().filter(|arrival| arrival.id == tabs[1].id && first.busy == last.busy)?;
    let field = changed_fields(&first.screen, &last.screen)
        .find(|field| away.screen.get(&field.id).is_none())?;
    (texts(&first.screen) == texts(&last.screen)).then(|| report(field, "holds something else"))
}

/// A row of a list that only this page has, if each of its rows shows more often than before.
fn doubled_row<'a>([first, away, last]: [&'a Screen; 3], tabs: [&Node; 2]) -> Option<&'a Node> {
    let (old, elsewhere, new) = (rows(first), rows(away), rows(last));
    let is_repeated = |old: &[&Node], new: &[&Node]| {
        let [had, has] = [old, new].map(|rows| tally(rows.iter().map(|row| &row.name)));
        new.len() > old.len() && had.iter().all(|(name, had)| has.get(name) > Some(had))
    };
    // A log of the pages that were opened grows in the same way.
    let is_about_tabs = |row: &Node| {
        tabs.iter().any(|tab| row.name.to_lowercase().contains(&tab.name.to_lowercase()))
    };

    let doubled = old.iter().filter_map(|(site, old)| {
        let new = new.get(site).filter(|_| !elsewhere.contains_key(site))?;
        let is_doubled = old.iter().any(|row| row.name != old[0].name)
            && is_repeated(old, new)
            && !old.iter().any(|row| is_about_tabs(row));
        is_doubled.then(|| new[0])
    });
    let row = doubled.min_by_key(|row| &row.source)?;

    // More rows of other data repeat their buttons too, but not each row's name.
    let known: FxHashSet<_> = texts(first).into_iter().collect();
    let has_new_text =
        texts(last).iter().any(|text| !known.contains(text) && !text.contains(char::is_numeric));
    let has_other_rows = old.iter().any(|(site, old)| {
        new.get(site).is_some_and(|new| new.len() > old.len() && !is_repeated(old, new))
    });
    (!has_new_text && !has_other_rows).then_some(row)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::monitor::Judgement::{Lead, Proof};
    use crate::monitors::bench::{Bench, button, count, input, row, shows, typed};

    const TYPE_AND_ERASE: &str = r#"type #suche "1"; type #suche """#;

    /// An app whose rows stay only while they `outlast` all that has been typed.
    fn narrowing(outlasts: fn(&str, &str) -> bool) -> Option<Judgement> {
        let bench = Bench::new::<Inconsistent>(|actions| {
            let stays = |town: &&str| {
                actions.iter().filter_map(Action::typed).all(|text| outlasts(town, text))
            };
            let towns = ["Oslo", "Lima"].into_iter().filter(stays).map(row);
            shows([input("Suche", &typed(actions, "suche"))].into_iter().chain(towns))
        });
        bench.judge(TYPE_AND_ERASE)
    }

    #[test]
    fn a_filter_must_give_its_rows_back_whatever_it_is_called() {
        assert_eq!(narrowing(|town, text| town.contains(text)), Some(Proof));
        assert_eq!(narrowing(|town, text| town.to_lowercase().starts_with(text)), Some(Proof));
    }

    #[test]
    fn a_list_of_errors_that_any_edit_clears_is_a_lead() {
        assert_eq!(narrowing(|_, _| false), Some(Lead));
    }

    #[test]
    fn a_resize_must_not_wipe_an_input_but_may_clamp_one() {
        let judge = |after: &str| {
            let bench = Bench::new::<Inconsistent>(|resizes| {
                shows([input("Width", if resizes.is_empty() { "300" } else { after })])
            });
            bench.judge("resize 120x120; resize 400x300")
        };

        assert_eq!(judge(""), Some(Proof));
        assert_eq!(judge("120"), Some(Lead));
        assert_eq!(judge("300"), None);
    }

    /// Visits the second of two pages twice. Its `widgets` follow from the count of visits.
    fn visiting(widgets: fn(usize) -> Vec<Node>) -> Option<Judgement> {
        let bench = Bench::new::<Inconsistent>(|actions| {
            let page = (actions.len() % 2 == 1).then(|| widgets(count(actions, "click #team")));
            shows([vec![button("Home"), button("Team")], page.unwrap_or_default()].concat())
        });
        bench.judge("click #team; click #home; click #team")
    }

    #[test]
    fn a_visit_must_not_double_a_list_but_may_make_a_new_code() {
        assert_eq!(
            visiting(|visits| ["Ada", "Bob"].repeat(visits).into_iter().map(row).collect()),
            Some(Proof)
        );
        assert_eq!(visiting(|visits| vec![input("Code", &visits.to_string())]), Some(Lead));
        assert_eq!(visiting(|_| vec![row("Ada"), row("Bob")]), None);
    }
}

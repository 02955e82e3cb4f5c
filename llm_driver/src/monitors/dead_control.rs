//! A control is enabled, yet has no effect in any state in which it is tried.
//!
//! One effect anywhere clears it, be that only a task, a copy, some I/O or a change of pixels. The
//! rest are mostly leads: a button may wait for input that the explorer never found, and a checkbox
//! may select all of an empty list. But no app offers a choice, or an empty input, that hands what
//! the user gives to `update` and then never shows it. Nor has any a field whose only effect is that
//! of using another.

use llm_schema::{Action, Change, Node, Role, Screen, Text, message};

use crate::error::Result;
use crate::fingerprint::{hash, site};
use crate::monitor::difference::{changed_fields, texts};
use crate::monitor::layout::ANIMATION;
use crate::monitor::widget::{
    by_id, describe, field_state, is_empty_input, is_field, is_stock_control,
};
use crate::monitor::{
    About, Judgement, Lab, Monitor, Reads, Recurrence, Scope, Sighting, Sightings, Transition, Way,
};
use crate::record::actions;

/// How many tries in vain make a control suspect.
const TRIES: usize = 5;
/// An input may rightly ignore most of what is typed into it, as one for digits does.
const TRIES_OF_TYPING: usize = 25;
/// An input that takes anything at all takes one of these.
const KEYS: [&str; 6] = ["1", "a", "A", "#", "+", "/"];

/// The subject of a field that changes another.
const MISWIRED: &str = "miswired";

#[derive(Default)]
pub struct DeadControl;

impl Monitor for DeadControl {
    fn about() -> About {
        let about = About::drawing("A control that is enabled has an effect.");
        About { scope: Scope::Exploring, reads: Reads::Step, is_revocable: true, ..about }
    }

    fn observe(&mut self, step: &Transition<'_>, found: &mut Sightings) {
        let (Some(node), Some(action)) = (step.operated(), step.action) else { return };
        if !is_stock_control(node) || node.disabled || !asks_for_change(action, node) {
            return;
        }

        watch_wiring(node, step, found);

        // A helper function builds many buttons on one line, so their messages tell them apart.
        let outcome = step.outcome;
        let messages = if node.role == Role::Button { &outcome.messages[..] } else { &[] };
        let key = |message: Option<&String>| (site(node), message.map(|text| message::kind(text)));

        if outcome.has_unseen_effect || outcome.changes.iter().any(Change::is_effect) {
            // A message that works often brings others after it.
            messages.iter().for_each(|message| found.clear(key(Some(message))));
            return found.clear(key(messages.last()));
        }
        // Where a click also took the caret away or scrolled, the pixels changed in any case.
        if node.role == Role::Button && !outcome.changes.is_empty() {
            return;
        }

        let title = match outcome.messages.last() {
            Some(message) => format!("{} sends {message}, which has no effect", describe(node)),
            None => format!("{} is enabled, but sends nothing", describe(node)),
        };
        let tries = if node.role.takes_text() { TRIES_OF_TYPING } else { TRIES };
        let key = key(messages.last());
        let sighting =
            Sighting::new(&key, title).at(node, step.screen()).about(key.1.unwrap_or_default());
        found.add(Sighting { repeats: tries - 1, ..sighting.lead() });
    }

    fn may_prove(&self, lead: &Sighting) -> bool {
        lead.node.as_ref().is_some_and(|node| is_empty_input(node) || !node.options.is_empty())
    }

    fn confirm(&self, recurrence: &Recurrence<'_>) -> Result<Judgement> {
        if recurrence.sighting.subject == MISWIRED {
            return confirm_wiring(recurrence);
        }
        for way in recurrence.ways {
            if has_late_effect(way, recurrence.lab)? {
                return Ok(Judgement::Cleared);
            }
        }
        let Some(node) = recurrence.node() else { return Ok(Judgement::Lead) };

        // A message that carries what was given is meant to be acted on, and `Ignore` is not.
        let (offers, is_carried): (Vec<Action>, _) = match recurrence.steps.last() {
            Some(Action::Type(..)) if is_empty_input(node) => {
                (KEYS.map(|key| Action::Type(by_id(node), key.into())).into(), "\"")
            }
            Some(Action::Select(..)) => {
                let select = |option: &String| Action::Select(by_id(node), option.into());
                (node.options.iter().take(KEYS.len()).map(select).collect(), "(")
            }
            _ => return Ok(Judgement::Lead),
        };
        let replay = recurrence.replay_with(&[&offers[..], &[ANIMATION]].concat())?;
        let later = &replay.moments[recurrence.steps.len().min(replay.moments.len())..];
        if later
            .iter()
            .any(|moment| moment.screen.get(&node.id).is_some_and(|now| now.value != node.value))
        {
            return Ok(Judgement::Cleared);
        }
        let mut messages = recurrence.outcome.messages.iter();
        Ok(Judgement::proof_if(replay.is_through && messages.any(|text| text.contains(is_carried))))
    }
}

/// Suspects a field that stays as it is while one other like it changes.
fn watch_wiring(field: &Node, step: &Transition<'_>, found: &mut Sightings) {
    let now = step.screen().get(&field.id).filter(|_| is_field(field) && field.role != Role::Radio);
    let (Some(now), key) = (now, (MISWIRED, &field.id)) else { return };

    // One that changes several others, as "Select all" does, is not a copy of any.
    if field_state(now) != field_state(field)
        || changed_fields(step.before, step.screen()).nth(1).is_some()
    {
        found.clear(key);
    } else if let Some(other) =
        only_changed(step.before, step.screen()).filter(|other| other.role == field.role)
    {
        let title = format!("{} changes {} instead of itself", describe(field), describe(other));
        let sighting = Sighting::new(key, title).at(now, step.screen()).about(MISWIRED);
        found.add(Sighting { group: hash((MISWIRED, site(field))), ..sighting });
    }
}

/// It is proven if to use that other field instead leads to the same screen.
fn confirm_wiring(recurrence: &Recurrence<'_>) -> Result<Judgement> {
    let (seen, steps) = (recurrence.replay_with(&[ANIMATION])?, recurrence.steps);
    let ([.., before, after, later], [earlier @ .., last]) = (&seen.moments[..], steps) else {
        return Ok(Judgement::Lead);
    };
    let Some(other) = only_changed(&before.screen, &later.screen) else {
        return Ok(Judgement::Cleared);
    };

    let direct =
        recurrence.lab.replay(&[earlier, &[last.clone().aimed_at(by_id(other))]].concat())?;
    // An input that is given each key by itself keeps only the last, so the two may hold other texts.
    let is_same = only_changed(&before.screen, direct.screen())
        .is_some_and(|changed| changed.id == other.id)
        && (other.role.takes_text() || texts(direct.screen()) == texts(&after.screen));
    Ok(Judgement::proof_if(direct.is_through && is_same))
}

fn only_changed<'a>(before: &'a Screen, after: &'a Screen) -> Option<&'a Node> {
    let mut changed = changed_fields(before, after);
    changed.next().filter(|_| changed.next().is_none())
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

/// Whether an effect shows later, as that of an Apply does on another page: the same steps then
/// lead to other screens with the control than without it.
fn has_late_effect(Way { steps, length }: &Way, lab: &dyn Lab) -> Result<bool> {
    let all = actions(steps);
    let ([before @ .., tried], after) = all.split_at(*length) else { return Ok(false) };
    // Pointing at it scrolls as a click does, and leaves the click as the only difference.
    let Some(hover) = tried.target().cloned().map(Action::Hover) else { return Ok(false) };

    let screens = |middle: &Action| -> Result<Vec<Screen>> {
        let later = after.iter().filter(|action| *action != tried);
        let steps: Vec<Action> =
            before.iter().chain([middle, &ANIMATION]).chain(later).cloned().collect();
        let moments = lab.replay(&steps)?.moments.into_iter().skip(*length + 1);
        Ok(moments.map(|moment| moment.screen).collect())
    };
    let differ = |ours: &[Screen], theirs: &[Screen]| {
        ours.iter().zip(theirs).any(|(a, b)| a.changes_since(b).iter().any(Change::is_effect))
    };

    // An app that shows the time or random numbers differs from itself as well.
    let without = screens(&hover)?;
    Ok(differ(&without, &screens(tried)?) && !differ(&without, &screens(&hover)?))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::monitor::Judgement::{Cleared, Lead, Proof};
    use crate::monitors::bench::{Bench, button, count, input, shows, text, typed, widget};

    #[test]
    fn a_button_with_no_effect_is_a_lead_in_any_language() {
        for name in ["Sort", "Sortieren"] {
            let steps = format!("click #{}", name.to_lowercase());
            assert_eq!(Bench::showing::<DeadControl>([button(name)]).judge(&steps), Some(Lead));
        }
    }

    #[test]
    fn one_effect_that_no_screen_shows_clears_it() {
        let bench = Bench::new::<DeadControl>(|actions| {
            let mut outcome = shows([button("Copy")]);
            outcome.has_unseen_effect = actions.len() == 1;
            outcome
        });
        assert_eq!(bench.judge("click #copy; click #copy"), Some(Cleared));
    }

    #[test]
    fn an_effect_that_shows_later_clears_it() {
        let bench = Bench::new::<DeadControl>(|actions| {
            let is_applied = count(actions, "click #apply") > 0 && actions.len() > 1;
            shows([button("Apply"), text(if is_applied { "On" } else { "Off" })])
        });
        assert_eq!(bench.judge("click #apply"), Some(Cleared));
    }

    #[test]
    fn a_checkbox_that_only_ticks_another_is_proven_dead() {
        let judge = |ticks_itself: bool| {
            let bench = Bench::new::<DeadControl>(|actions| {
                let is_used = !actions.is_empty();
                let checkbox =
                    |name, is_on| widget(Role::Checkbox, name, |node| node.checked = Some(is_on));
                let mut outcome =
                    shows([checkbox("Basil", is_used), checkbox("Chili", is_used && ticks_itself)]);
                outcome.has_unseen_effect = true;
                outcome
            });
            bench.judge("check #chili")
        };

        assert_eq!(judge(false), Some(Proof));
        assert_eq!(judge(true), None);
    }

    #[test]
    fn the_current_tab_and_an_editor_need_not_react() {
        let tab = widget(Role::Button, "Home", |node| node.checked = Some(true));
        let editor = widget(Role::Textbox, "Log", |node| node.multiline = true);
        let bench = Bench::showing::<DeadControl>([tab, editor]);

        assert_eq!(bench.judge("click #home"), None);
        assert_eq!(bench.judge(r#"type #log "a""#), None);
    }

    #[test]
    fn an_empty_input_is_proven_dead_if_it_sends_each_key_and_takes_none() {
        let judge = |message: &str, takes: fn(&str) -> bool| {
            let bench = Bench::new::<DeadControl>(|actions| {
                let value = Some(typed(actions, "code")).filter(|value| takes(value));
                let mut outcome = shows([input("Code", &value.unwrap_or_default())]);
                outcome.messages = vec![message.into()];
                outcome
            });
            bench.judge(r#"type #code "z""#)
        };

        assert_eq!(judge(r#"Code("z")"#, |_| false), Some(Proof));
        assert_eq!(judge("Ignore", |_| false), Some(Lead));
        assert_eq!(judge(r#"Code("z")"#, |value| value == "#"), Some(Cleared));
    }
}

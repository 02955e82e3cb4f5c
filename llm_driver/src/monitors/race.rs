//! The result depends on when a task finishes.
//!
//! A launch in which results were held back is compared with a twin that takes the same steps and
//! gets each result promptly. A status line or the order of a list may rightly differ between them.
//!
//! To hold a result back makes up a delay that the app may never meet, so a difference is a lead.
//! It is a proof if a user who is quick enough sees it too, with the app's own timing.

use std::num::NonZeroUsize;

use fastrand::Rng;
use llm_schema::{Action, Node, NoteKind, Outcome, Role, Screen, message};
use rustc_hash::FxHashSet;

use crate::error::Result;
use crate::fingerprint::site;
use crate::monitor::difference::{changed_fields, switched, texts};
use crate::monitor::widget::{by_id, describe, field_state};
use crate::monitor::{
    About, Cue, Halt, Judgement, Lab, Moment, Monitor, Needs, PAUSE, Probe, REST, Recurrence,
    Reference, Sighting, Sightings, Transition, Use,
};
use crate::record::actions;

/// How far into a launch results may be held, as its twin takes all those steps too.
const LATEST_HOLD: usize = 60;

#[derive(Default)]
pub struct Race;

impl Monitor for Race {
    fn about() -> About {
        About {
            needs: Needs { virtual_clock: true, fresh_launches: true, ..Needs::NOTHING },
            watches_delays: true,
            ..About::relation("The result is the same whenever a task finishes.")
        }
    }

    fn observe(&mut self, step: &Transition<'_>, found: &mut Sightings) {
        let Some(late) = since_hold(step.past) else { return };
        let all = actions(step.steps);
        let (before, held) = all.split_at(late[0].steps - 1);
        let prompt = [before, &without_holding(held)].concat();

        match step.lab.replay(&prompt) {
            Ok(twin) if twin.is_through => {
                let Some((node, fault)) = compare(late, &twin.moments[before.len() + 1..]) else {
                    return;
                };
                let sighting =
                    step.differs(&late[0], node, format_args!("{} {fault}", describe(node)));
                let reference = Some(Reference::new(prompt, twin.screen(), step.screen()));
                found.add(Sighting { reference, ..sighting.lead() });
            }
            Ok(_) => {}
            Err(error) => found.doubt = Some(format!("a race could not be checked: {error}")),
        }
    }

    fn provoke(&mut self, cue: Cue<'_>, probe: &mut Probe<'_>) -> Result<(), Halt> {
        match cue {
            Cue::Start if probe.is_free() => hold_at_start(probe),
            Cue::Used(used) if probe.is_free() => hold_result(used, probe),
            _ => Ok(()),
        }
    }

    fn may_prove(&self, _: &Sighting) -> bool {
        true
    }

    fn confirm(&self, recurrence: &Recurrence<'_>) -> Result<Judgement> {
        let hold = recurrence.steps.iter().rposition(|step| *step == Action::Hold);
        let (Some(hold), Some(node)) = (hold, recurrence.node()) else {
            return Ok(Judgement::Lead);
        };
        let (before, held) = recurrence.steps.split_at(hold);
        let mut uses = without_holding(held);
        uses.retain(|step| !matches!(step, Action::Wait(_)));

        let lab = recurrence.lab;
        let twin = recurrence.sighting.reference.as_ref();
        let Some(due) = twin.and_then(|twin| twin.screen.get(&node.id)) else {
            return Ok(Judgement::Lead);
        };
        if due.disabled == node.disabled && field_state(due) == field_state(node) {
            return Ok(Judgement::proof_if(is_overtaken(before, &uses, lab)?));
        }

        let hasty = [before, &uses, &[REST]].concat();
        let state = |screen: &Screen| {
            screen.get(&node.id).map(|now| (now.disabled, field_state(now) == field_state(node)))
        };
        let quick = lab.replay(&hasty)?;
        if !quick.is_through || state(quick.screen()) != Some((node.disabled, true)) {
            return Ok(Judgement::Lead);
        }
        if field_state(due) != field_state(node) {
            return Ok(Judgement::Proof);
        }

        // A click may mean something else before a result than after it, as one on Cancel does. But
        // to enter the same values again tells the app nothing, so it must switch no control.
        uses.retain(|step| matches!(step, Action::Type(..) | Action::Select(..) | Action::Set(..)));
        let again = lab.replay(&[&hasty[..], &uses].concat())?;
        Ok(Judgement::proof_if(
            texts(again.screen()) == texts(quick.screen())
                && state(again.screen()) == Some((due.disabled, true)),
        ))
    }
}

/// Uses the app before what it loads at its start has arrived.
fn hold_at_start(probe: &mut Probe<'_>) -> Result<(), Halt> {
    let first = &probe.subject.last().outcome;
    let has_tasks = !first.messages.is_empty() || !first.busy.is_empty();
    if !(has_tasks && probe.random.u8(..4) > 0 && probe.is_due("start", 8)) {
        return Ok(());
    }
    probe.subject.end_launch();
    probe.take([Action::Hold, Action::Reopen, PAUSE])?;
    let steps = probe.random.usize(..=2);
    probe.roam(steps)?;
    probe.subject.fill()?;
    probe.take([PAUSE, Action::Release(None), REST])
}

/// Lets the result of what a control starts arrive after that of a second use, or after other steps.
fn hold_result(Use { action, node, outcome, .. }: &Use, probe: &mut Probe<'_>) -> Result<(), Halt> {
    if !(has_result(outcome)
        && probe.subject.steps().len() <= LATEST_HOLD
        && probe.random.bool()
        && probe.is_due(("hold", site(node)), 3)
        && probe.is_due("hold", 12))
    {
        return Ok(());
    }
    probe.subject.end_launch();
    probe.take([PAUSE, Action::Hold])?;
    match two_uses(node, &outcome.screen, probe.random).filter(|_| probe.random.u8(..3) > 0) {
        Some([first, second]) => {
            probe.take([
                first,
                PAUSE,
                second,
                PAUSE,
                Action::Release(NonZeroUsize::new(2)),
                PAUSE,
            ])?;
        }
        None => {
            probe.take([action.clone(), PAUSE])?;
            let steps = probe.random.usize(1..=3);
            probe.roam(steps)?;
        }
    }
    probe.take([PAUSE, Action::Release(None), REST])
}

/// Whether the step has started a task that has, or will have, a message for the app.
fn has_result(outcome: &Outcome) -> bool {
    let mut kinds = outcome.messages.iter().map(|text| message::kind(text));
    let first = kinds.next();
    outcome.has_unseen_effect
        && (kinds.any(|kind| Some(kind) != first)
            || outcome.busy.iter().any(|note| note.kind == NoteKind::Task))
}

/// Two ways to use `node`, or its like in other rows, each of which sends one message.
fn two_uses(node: &Node, screen: &Screen, random: &mut Rng) -> Option<[Action; 2]> {
    let node = screen.get(&node.id)?;
    match node.role {
        Role::Textbox => {
            let keys = random.choice([["a", "o"], ["e", "m"], ["1", "2"]])?;
            Some(keys.map(|key| Action::Type(by_id(node), key.into())))
        }
        Role::Select => {
            let others = node.options.iter().filter(|option| Some(*option) != node.value.as_ref());
            let mut options =
                others.chain(&node.value).map(|option| Action::Select(by_id(node), option.into()));
            Some([options.next()?, options.next()?])
        }
        _ => {
            let mut rows =
                screen.nodes().iter().filter(|row| site(row) == site(node) && row.is_reachable());
            Some([rows.next()?, rows.next_back()?].map(|row| Action::Click(by_id(row))))
        }
    }
}

fn without_holding(steps: &[Action]) -> Vec<Action> {
    let is_kept = |step: &&Action| !matches!(step, Action::Hold | Action::Release(_));
    steps.iter().filter(is_kept).cloned().collect()
}

/// The moments from the last `hold` on, if the results that it held have just been delivered.
fn since_hold(past: &[Moment]) -> Option<&[Moment]> {
    let is_release = |moment: &Moment| moment.action == Some(Action::Release(None));
    let is_over = match past {
        [.., last] if is_release(last) => last.busy.is_empty(),
        [.., before, last] => is_release(before) && !before.busy.is_empty() && last.is_wait(),
        _ => false,
    };
    let hold = past.iter().rposition(|moment| is_over && moment.action == Some(Action::Hold))?;
    // The answer to a file dialog is the user's own doing, and comes as soon as it is given.
    let is_answer = |moment: &Moment| matches!(moment.action, Some(Action::Choose(_)));
    Some(&past[hold..]).filter(|late| !late.iter().any(is_answer))
}

/// The widget in which the `late` moments end otherwise than the `prompt` ones, and how.
fn compare<'a>(late: &'a [Moment], prompt: &'a [Moment]) -> Option<(&'a Node, &'static str)> {
    let (last, twin) = (late.last()?, prompt.last()?);
    if last.busy != twin.busy {
        return None;
    }

    if let Some(field) = changed_fields(&twin.screen, &last.screen).next() {
        let entered = late
            .iter()
            .rfind(|moment| moment.edited().is_some_and(|edited| edited.id == field.id))?;
        let [entered, kept] =
            [entered, twin].map(|moment| moment.screen.get(&field.id).map(field_state));
        // `Task::done` is never late. A task at the start is nearly always one that loads something.
        let is_instant =
            late.iter().any(|moment| moment.busy.contains(&NoteKind::HeldInstantResult));
        let is_loading = prompt[0].action == Some(Action::Reopen) && !is_instant;
        return (is_loading && entered == kept)
            .then_some((field, "loses what was entered if the app is still loading"));
    }
    if texts(&last.screen) == texts(&twin.screen) {
        return switched(&twin.screen, &last.screen).next().map(|control| match control.disabled {
            true => (control, "is disabled only if a task finishes late"),
            false => (control, "is enabled only if a task finishes late"),
        });
    }

    let mut requests = prompt
        .iter()
        .enumerate()
        .filter_map(|(place, moment)| Some((place, moment.target.as_ref()?)));
    let ((_, asked), (place, asked_again), None) =
        (requests.next()?, requests.next()?, requests.next())
    else {
        return None;
    };
    let is_reordered =
        late.iter().any(|moment| matches!(moment.action, Some(Action::Release(Some(_)))));
    (is_reordered
        && asked.source == asked_again.source
        && is_stale(&last.screen, &prompt[place - 1].screen, &twin.screen))
    .then_some((asked_again, "ends with the answer to an earlier request, if that arrives last"))
}

/// Whether `shown` has a text of the `first` answer that the `second` should have replaced.
fn is_stale(shown: &Screen, first: &Screen, second: &Screen) -> bool {
    let [first, second] = [first, second].map(|screen| FxHashSet::from_iter(texts(screen)));
    texts(shown).iter().any(|text| first.contains(text) && !second.contains(text))
}

/// Whether, of two quick edits of one field, the answer to the first is the one that stays. Two
/// clicks prove nothing, as they may start two jobs of which the app tells the last to end.
fn is_overtaken(before: &[Action], uses: &[Action], lab: &dyn Lab) -> Result<bool> {
    let [.., one, other] = uses else { return Ok(false) };
    let longer = match other {
        _ if one.target() != other.target() => return Ok(false),
        Action::Type(target, text) => Some(Action::Append(target.clone(), text.clone())),
        Action::Select(..) => None,
        _ => return Ok(false),
    };

    for (first, second) in
        [(one, other), (other, one)].into_iter().chain(longer.iter().map(|longer| (one, longer)))
    {
        let calm = lab.replay(&[before, &[first.clone(), REST, second.clone(), REST]].concat())?;
        let quick = lab.replay(&[before, &[first.clone(), second.clone(), REST]].concat())?;
        if let (true, [.., answered, _, _]) =
            (calm.is_through && quick.is_through, &calm.moments[..])
            && is_stale(quick.screen(), &answered.screen, calm.screen())
        {
            return Ok(true);
        }
    }
    Ok(false)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::monitor::Judgement::{Lead, Proof};
    use crate::monitors::bench::{Bench, button, count, input, row, shows, typed, widget};

    /// Whether a result that is due after `delay` waits arrives only after the last use of a control.
    fn is_late(actions: &[Action], delay: usize) -> bool {
        let used = actions.iter().rposition(|action| action.target().is_some());
        used.is_some_and(|used| {
            let earlier = &actions[..used];
            let waits = earlier.iter().filter(|action| matches!(action, Action::Wait(_))).count();
            count(earlier, "hold") > count(earlier, "release") || waits < delay
        })
    }

    #[test]
    fn a_control_that_a_late_load_leaves_stale_is_proven_if_the_load_does_take_time() {
        let judge = |delay| {
            let bench = Bench::new::<Race>(|actions| {
                let next =
                    widget(Role::Button, "Next", |node| node.disabled = is_late(actions, delay));
                shows([input("Amount", &typed(actions, "amount")), next])
            });
            bench.judge(r#"hold; reopen; wait 5s; type #amount "2"; release"#)
        };

        assert_eq!(judge(1), Some(Proof));
        assert_eq!(judge(0), Some(Lead));
    }

    #[test]
    fn a_job_that_is_cancelled_in_time_rightly_has_no_result() {
        let bench = Bench::new::<Race>(|actions| {
            let open = widget(Role::Button, "Open", |node| node.disabled = is_late(actions, 1));
            shows([button("Convert"), button("Cancel"), open])
        });
        assert_eq!(
            bench.judge("hold; click #convert; wait 5s; click #cancel; release"),
            Some(Lead)
        );
    }

    #[test]
    fn a_stale_answer_is_proven_if_the_shorter_query_does_take_longer() {
        let judge = |is_slower: bool| {
            let bench = Bench::new::<Race>(|actions| {
                let is_overtaken = count(actions, "release 2") > 0
                    || is_slower && matches!(actions, [Action::Type(..), Action::Append(..), _]);
                let query = typed(actions, "town");
                shows([
                    input("Town", &query),
                    row(&format!("Found {}", if is_overtaken { "a" } else { &query })),
                ])
            });
            bench.judge(r#"hold; type #town "a"; wait 5s; type #town "o"; release 2; release"#)
        };

        assert_eq!(judge(true), Some(Proof));
        assert_eq!(judge(false), Some(Lead));
    }
}

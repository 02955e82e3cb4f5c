//! Typed text lands in another input or in none, or is wiped while it is typed.
//!
//! An input that is full may pass the focus on, as the boxes of a code do. So an input that has lost
//! the focus counts only once it has shown that it had room for more. One that passes the focus on
//! after several characters, as the day of a date may, is a lead.
//!
//! An app may empty an input that has been left alone, so that is a lead. It is a proof if it happens
//! between two keys of a user who never pauses.

use std::time::Duration;

use llm_schema::{Action, Node, Role, Screen};

use crate::error::Result;
use crate::fingerprint::site;
use crate::monitor::difference::texts;
use crate::monitor::widget::{by_id, describe, is_empty_input};
use crate::monitor::{
    About, Cue, Halt, Judgement, Moment, Monitor, Probe, REST, Recurrence, Sighting, Sightings,
    Transition, Use,
};

/// The time between two keys of a steady typist.
const KEY_GAP: Duration = Duration::from_millis(200);

#[derive(Default)]
pub struct LostInput;

impl Monitor for LostInput {
    fn about() -> About {
        About::relation("All that is typed into an input lands there.")
    }

    fn observe(&mut self, step: &Transition<'_>, found: &mut Sightings) {
        found.add(lost_focus(step).or_else(|| wiped(step)));
    }

    /// Types the rest again, to learn whether the input has room for it. Or lets time pass.
    fn provoke(&mut self, cue: Cue<'_>, probe: &mut Probe<'_>) -> Result<(), Halt> {
        let Cue::Used(Use { action: action @ Action::Type(..), node, outcome, .. }) = cue else {
            return Ok(());
        };

        if let Some(rest) = lost_rest(action, node, &outcome.screen) {
            if probe.is_due(("append", site(node)), 4) {
                probe.take([Action::Append(by_id(node), rest.into())])?;
            }
        } else if probe.is_free()
            && probe.subject.host().capabilities.virtual_clock
            && probe.is_due(("rest", site(node), &node.name), 2)
        {
            probe.take([REST])?;
        }
        Ok(())
    }

    fn may_prove(&self, _: &Sighting) -> bool {
        true
    }

    fn confirm(&self, recurrence: &Recurrence<'_>) -> Result<Judgement> {
        let ([before @ .., Action::Wait(time)], Some(field)) =
            (recurrence.steps, recurrence.node())
        else {
            return Ok(recurrence.as_seen());
        };
        let keys = (0..=time.div_duration_f32(KEY_GAP) as usize)
            .flat_map(|_| [Action::Append(by_id(field), "1".into()), Action::Wait(KEY_GAP)]);
        let typing =
            recurrence.lab.replay(&before.iter().cloned().chain(keys).collect::<Vec<_>>())?;

        let is_wiped = |[typed, waited]: &[Moment; 2]| {
            waited.is_wait()
                && is_set_back(field, typed, waited)
                && texts(&typed.screen) == texts(&waited.screen)
        };
        Ok(Judgement::proof_if(typing.moments[before.len()..].array_windows().any(is_wiped)))
    }
}

/// Time has taken back what was just typed, and the app shows no sign of having used it.
fn wiped(step: &Transition<'_>) -> Option<Sighting> {
    let [.., before, typed, waited] = step.past else { return None };
    let field = typed.edited().filter(|field| field.role == Role::Textbox && waited.is_wait())?;
    let now = waited
        .screen
        .get(&field.id)
        .filter(|now| now.value == field.value || is_empty_input(now))?;

    (is_set_back(field, typed, waited) && texts(&before.screen) == texts(&waited.screen)).then(
        || {
            let title = format_args!("{} loses its text as time passes", describe(field));
            step.differs(typed, now, title).lead()
        },
    )
}

/// Whether `field` has the focus, and less `later` than it had `earlier`.
fn is_set_back(field: &Node, earlier: &Moment, later: &Moment) -> bool {
    let held =
        |moment: &Moment| moment.screen.get(&field.id).filter(|now| now.focused)?.value.clone();
    held(earlier).zip(held(later)).is_some_and(|(earlier, later)| !later.contains(earlier.trim()))
}

fn lost_focus(step: &Transition<'_>) -> Option<Sighting> {
    let (before, cut, next) = match step.past {
        [.., before, cut, next] if matches!(next.action, Some(Action::Append(..))) => {
            (before, cut, Some(next))
        }
        [.., before, cut] => (before, cut, None),
        _ => return None,
    };
    let field = cut.edited()?;
    let rest = lost_rest(cut.action.as_ref()?, field, &cut.screen)?;
    let held =
        |moment: &Moment| Some(moment.screen.get(&field.id)?.value.as_ref()?.chars().count());

    let taker = cut.screen.nodes().iter().find(|node| {
        let was = before.screen.get(&node.id).and_then(|old| old.value.as_ref());
        node.focused
            && node.value.as_ref().is_some_and(|value| Some(value) != was && value.contains(rest))
    });
    let is_lost = match next {
        Some(next) => next.edited()?.id == field.id && held(next) > held(cut),
        None => taker.is_some() && held(cut) == Some(0),
    };

    let title = match taker {
        Some(taker) if taker.source == field.source => return None,
        Some(taker) => format!("text typed into {} lands in {}", describe(field), describe(taker)),
        None => format!("{} loses the focus while it is typed into", describe(field)),
    };
    let is_passed_on = cut.screen.nodes().iter().any(|node| node.focused && node.role.takes_text());
    is_lost.then(|| step.differs(before, field, title).lead_if(is_passed_on && held(cut) > Some(1)))
}

/// The end of what `action` typed into `field`, if the field lost the focus before it got that.
fn lost_rest<'a>(action: &'a Action, field: &Node, after: &Screen) -> Option<&'a str> {
    let typed = action.typed().filter(|_| matches!(action, Action::Type(..)))?;
    let now = after.get(&field.id).filter(|now| now.role == Role::Textbox && !now.secure)?;
    let rest = typed.strip_prefix(now.value.as_deref()?)?;
    (!now.focused && !now.disabled && now.is_reachable() && !rest.trim().is_empty()).then_some(rest)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::monitor::Judgement::{Lead, Proof};
    use crate::monitors::bench::{Bench, input, shows, typed};

    /// The first input holds each of `values` in turn, and the second takes the rest.
    fn judge(values: [&str; 3]) -> Option<Judgement> {
        let bench = Bench::new::<LostInput>(|actions| {
            let mut other =
                input("Month", if actions.is_empty() { "" } else { &"1234"[values[1].len()..] });
            other.focused = !actions.is_empty();
            shows([input("Day", values[actions.len()]), other])
        });
        bench.judge(r#"type #day "1234"; append #day "234""#)
    }

    #[test]
    fn time_may_empty_an_input_that_is_left_alone_but_not_one_that_is_typed_into() {
        let judge = |is_idle_only: bool| {
            let bench = Bench::new::<LostInput>(|actions| {
                let wipes = |action: &Action| matches!(action, Action::Wait(time) if !is_idle_only || *time > KEY_GAP);
                let since = actions.iter().rposition(wipes).unwrap_or(0);
                let mut status = input("Status", &typed(&actions[since..], "status"));
                status.focused = true;
                shows([status])
            });
            bench.judge(r#"type #status "Away"; wait 5s"#)
        };

        assert_eq!(judge(false), Some(Proof));
        assert_eq!(judge(true), Some(Lead));
    }

    #[test]
    fn an_input_with_room_for_more_must_keep_the_focus() {
        assert_eq!(judge(["", "1", "12"]), Some(Proof));
    }

    #[test]
    fn an_input_that_is_full_may_pass_the_focus_on_and_one_that_is_complete_is_a_lead() {
        assert_eq!(judge(["", "1", "1"]), None);
        assert_eq!(judge(["", "12", "122"]), Some(Lead));
    }
}

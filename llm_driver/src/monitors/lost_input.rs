//! Typed text lands in another input, or in none.
//!
//! An input that is full may pass the focus on, as the boxes of a code do. So an input that has lost
//! the focus counts only once it has shown that it had room for more. One that passes the focus on
//! after several characters, as the day of a date may, is a lead.

use llm_schema::{Action, Node, Role, Screen};

use crate::fingerprint::site;
use crate::monitor::widget::{by_id, describe};
use crate::monitor::{
    About, Cue, Halt, Moment, Monitor, Probe, Sighting, Sightings, Transition, Use,
};

#[derive(Default)]
pub struct LostInput;

impl Monitor for LostInput {
    fn about() -> About {
        About::relation("All that is typed into an input lands there.")
    }

    fn observe(&mut self, step: &Transition<'_>, found: &mut Sightings) {
        found.add(check(step));
    }

    /// Types the rest again, to learn whether the input has room for it.
    fn provoke(&mut self, cue: Cue<'_>, probe: &mut Probe<'_>) -> Result<(), Halt> {
        if let Cue::Used(Use { action, node, outcome, .. }) = cue
            && let Some(rest) = lost_rest(action, node, &outcome.screen)
            && probe.is_due(("append", site(node)), 4)
        {
            probe.take([Action::Append(by_id(node), rest.into())])?;
        }
        Ok(())
    }
}

fn check(step: &Transition<'_>) -> Option<Sighting> {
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
    use crate::monitor::Judgement::{self, Lead, Proof};
    use crate::monitors::bench::{Bench, input, shows};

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
    fn an_input_with_room_for_more_must_keep_the_focus() {
        assert_eq!(judge(["", "1", "12"]), Some(Proof));
    }

    #[test]
    fn an_input_that_is_full_may_pass_the_focus_on_and_one_that_is_complete_is_a_lead() {
        assert_eq!(judge(["", "1", "1"]), None);
        assert_eq!(judge(["", "12", "122"]), Some(Lead));
    }
}

//! Has a request that is known to follow from a step get a bad reply, and takes that step.

use std::sync::Arc;
use std::time::Duration;

use llm_schema::Action;

use super::offer::Offer;
use crate::error::Result;
use crate::monitor::Subject;
use crate::search::inputs::replies::Fault;
use crate::search::knowledge::Trigger;
use crate::search::moves::Move;
use crate::search::walker::Walker;

/// Longer than most timeouts. It comes in parts, so that a retry's timeout passes too.
const WAITS: [Duration; 2] = [Duration::from_secs(35), Duration::from_secs(100)];

pub fn offer(walker: &Walker<'_>, offers: &mut Vec<Offer>) {
    let app = &walker.player.session.app;
    // A recording is to hold what the servers say.
    if app.launch.network.recorder.is_some() || !app.can_replay() {
        return;
    }
    for trigger in &walker.known.triggers {
        let action = match &trigger.step {
            Some(step) if step.place != Some(walker.choices.place) => None,
            Some(step) => step.adapted(walker.screen(), &app.options.avoid),
            None => Some(Action::Reopen),
        };
        let Some(action) = action else { continue };

        for &fault in trigger.sample.faults() {
            // Other statuses and other fields are other cases, so these have more to show.
            let is_varied = matches!(fault, Fault::Status | Fault::MissingField | Fault::OtherType);
            let step =
                Move::new(("spoil", trigger.key), if is_varied { 0.9 } else { 0.5 }).member(fault);
            let (trigger, action) = (Arc::clone(trigger), action.clone());
            offers.push(Offer::sequence(step, move |walker| {
                spoil(walker, &trigger, fault, step, action)
            }));
        }
    }
}

fn spoil(
    walker: &mut Walker<'_>,
    trigger: &Trigger,
    fault: Fault,
    step: Move,
    action: Action,
) -> Result<()> {
    let turn = walker.known.moves.tries(step) as usize;
    let spoiling = trigger.sample.spoil(fault, turn, &mut walker.random);
    // An app can only lose data that it has.
    if walker.random.bool() {
        walker.fill()?;
    }
    // A step that opens a launch is in force from its start, which may be the only one that asks.
    let is_opening = walker.player.steps.iter().all(|step| step.action.shapes_network());

    walker.spoil();
    walker.follow_through(spoiling)?;
    if trigger.step.is_some() || !is_opening {
        walker.follow_through(action)?;
    }
    let rest = match fault {
        Fault::Timeout => Vec::from(WAITS.map(Action::Wait)),
        Fault::Offline => vec![Action::Online],
        _ => Vec::new(),
    };
    rest.into_iter().try_for_each(|action| walker.follow_through(action))
}

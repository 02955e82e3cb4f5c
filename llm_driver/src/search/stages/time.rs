//! Lets time pass.

use std::time::Duration;

use llm_schema::Action;

use super::offer::Offer;
use crate::error::Result;
use crate::record::Author;
use crate::search::moves::Move;
use crate::search::walker::Walker;

const SHORT_SECONDS: [u64; 4] = [1, 5, 5, 30];
/// Each is at most twenty times the one before, and the last crosses midnight.
const LONGER_SECONDS: [u64; 5] = [10, 120, 1800, 4 * 3600, 25 * 3600];
/// An app that has had more messages in one wait is ticking, and would take too long for the next.
const MOST_MESSAGES: usize = 2;

pub fn offer(walker: &Walker<'_>, offers: &mut Vec<Offer>) {
    let is_busy = !walker.player.last.outcome.busy.is_empty() || !walker.choices.has_controls();
    offers.push(Offer::plain(
        Move::new("wait", if is_busy { 1.0 } else { 0.3 }),
        |walker, step| {
            let seconds = SHORT_SECONDS[walker.random.usize(..SHORT_SECONDS.len())];
            walker.play(step, Action::Wait(Duration::from_secs(seconds)))
        },
    ));
    if walker.player.session.capabilities().virtual_clock && walker.choices.has_controls() {
        offers.push(Offer::sequence(Move::new("long wait", 0.25).costly(), wait_long));
    }
}

fn wait_long(walker: &mut Walker<'_>) -> Result<()> {
    for seconds in LONGER_SECONDS {
        walker.follow(Action::Wait(Duration::from_secs(seconds)), Author::Explorer)?;
        if walker.player.last.outcome.messages.len() > MOST_MESSAGES || !walker.goes_on() {
            break;
        }
    }
    Ok(())
}

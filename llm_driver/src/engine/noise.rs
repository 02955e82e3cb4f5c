//! Tells a difference from the base from what differs between any two launches.

use super::{Log, Player, Rules, Suspicion};
use crate::app::App;
use crate::error::Result;
use crate::monitor::Judgement;
use crate::monitors::Kind;
use crate::record::{Author, Step, actions};

/// How many more launches must show a difference alike, and how many of the app beside itself must
/// not. What a thread's timing decides would pass that once in a thousand times.
const REPLAYS: usize = 3;
const REPLAYS_ALONE: usize = 2;

/// What another launch must show too.
pub(super) fn likeness(difference: &Suspicion) -> Option<u64> {
    Some(difference.sighting.reference.as_ref()?.contrast.as_ref()?.likeness)
}

/// Whether the difference that `steps` have just shown is in each launch, and is not the launch's own.
pub(super) fn weigh(seen: &Suspicion, steps: &[Step], app: &App) -> Result<Judgement> {
    let replay = |app: &App| -> Result<Option<u64>> {
        let mut player =
            Player::start(app, &Rules::default().with([Kind::Difference]), Log::default())?;
        player.play_all(actions(steps), Author::Explorer)?;
        let find = |player: &Player| {
            player.raised.iter().find(|again| again.cause() == seen.cause()).and_then(likeness)
        };
        if find(&player).is_none() {
            player.await_work()?;
        }
        Ok(find(&player))
    };
    let alone = app.beside_itself();
    let launches =
        [(app, likeness(seen)); REPLAYS].into_iter().chain([(&alone, None); REPLAYS_ALONE]);

    for (app, expected) in launches {
        if replay(app)? != expected {
            app.cutoff.check()?;
            return Ok(Judgement::Cleared);
        }
    }
    Ok(Judgement::Proof)
}

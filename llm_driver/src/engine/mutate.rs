//! Replays steps while the app ignores one of them, to learn whether any check would notice.

use super::{Author, Class, Player, Step};
use crate::error::Result;
use crate::monitor::Origin;

/// How a replay showed that a step had no effect.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Noticed {
    ByCheck,
    /// A later action could not be taken, as when the step was to open its page.
    ByAction,
    Never,
}

/// Takes `steps` on the fresh `player`, and drops the messages of the one at `index`. That tells
/// nothing if an earlier step does not go through. After each later step, `objects` may stand in for a check.
pub fn without_messages(
    player: &mut Player,
    steps: &[Step],
    index: usize,
    objects: impl Fn(&Player) -> bool,
) -> Result<Option<Noticed>> {
    for (place, Step { action, .. }) in steps.iter().enumerate() {
        player.session.app.options.drops_messages = place == index;
        player.play_all([action], Author::Borrowed)?;
        player.session.app.options.drops_messages = false;

        let is_ok = player.last.class.is_ok();
        let breaks_invariant = player.raised.iter().any(|it| it.origin == Origin::Invariant);
        match player.last.class {
            _ if place < index && !is_ok => return Ok(None),
            _ if place < index => {}
            Class::Refused | Class::Crashed => return Ok(Some(Noticed::ByAction)),
            _ if !is_ok || breaks_invariant || objects(player) => {
                return Ok(Some(Noticed::ByCheck));
            }
            _ => {}
        }
    }
    Ok(Some(Noticed::Never))
}

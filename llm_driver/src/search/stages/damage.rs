//! Changes one part of a file that the app has saved, as an editor or a full disk may, and reopens it.

use llm_schema::Action;

use super::offer::Offer;
use crate::error::Result;
use crate::monitor::Subject;
use crate::search::inputs::files;
use crate::search::moves::Move;
use crate::search::walker::Walker;

pub fn offer(walker: &Walker<'_>, offers: &mut Vec<Offer>) {
    // Only counters tell whether the app has made anything of the file.
    if walker.player.session.app.map().is_some() && walker.choices.has_controls() {
        offers.push(Offer::sequence(Move::new("damage", 0.3).costly(), damage));
    }
}

fn damage(walker: &mut Walker<'_>) -> Result<()> {
    // The monitors rest from here on, so no other launch starts from this one.
    walker.end_launch();
    // Many apps save only as they close.
    walker.follow_through(Action::Close)?;
    let write = files::damaged(walker.player.session.files(), &mut walker.random);
    write.into_iter().chain([Action::Reopen]).try_for_each(|action| walker.follow_through(action))
}

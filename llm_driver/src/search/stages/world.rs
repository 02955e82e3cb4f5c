//! What a user does around the app: reopens it, drops a file on it, and copies in another program.

use llm_schema::Action;

use super::offer::Offer;
use crate::error::Result;
use crate::record::Author;
use crate::search::choices::point;
use crate::search::inputs::stock;
use crate::search::moves::Move;
use crate::search::walker::Walker;

pub fn offer(walker: &Walker<'_>, offers: &mut Vec<Offer>) {
    let source = &walker.project.source;
    if !walker.choices.has_controls() || !walker.player.session.app.can_replay() {
        return;
    }
    offers.push(Offer::plain(Move::new("reopen", 0.3).costly(), |walker, step| {
        walker.play(step, Action::Reopen)
    }));
    if source.takes_dropped_files {
        offers.push(Offer::sequence(Move::new("drop", 0.7), drop_file));
    }
    if source.reads_clipboard {
        offers.push(Offer::plain(Move::new("copy", 0.3), |walker, step| {
            let random = &mut walker.random;
            let text = if random.bool() { stock::odd(random) } else { stock::word(random) };
            walker.play(step, Action::Copy(text.into()))
        }));
    }
}

fn drop_file(walker: &mut Walker<'_>) -> Result<()> {
    let offer =
        walker.project.samples.offer(None, walker.player.session.files(), &mut walker.random);
    let drop = Action::Drop(offer.path, point(&walker.player.screen()[0], &mut walker.random));
    offer
        .making
        .into_iter()
        .chain([drop])
        .try_for_each(|action| walker.follow(action, Author::Explorer))
}

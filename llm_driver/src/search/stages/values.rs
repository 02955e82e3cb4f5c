//! Fuzzes one field: types odd texts into it, each followed by the step that makes the app read it.

use rustc_hash::FxHashSet;

use super::offer::Offer;
use crate::error::Result;
use crate::record::Author;
use crate::search::choices::Verb;
use crate::search::inputs::Style;
use crate::search::moves::Move;
use crate::search::walker::Walker;

const TEXTS: usize = 5;

pub fn offer(walker: &Walker<'_>, offers: &mut Vec<Offer>) {
    let mut seen = FxHashSet::default();
    let fields = walker.choices.all.iter().filter(|choice| choice.verb == Verb::Type);
    for choice in fields.filter(|choice| seen.insert(choice.control)) {
        // A field whose text decides nothing has run new code once.
        let accepted = walker.known.fields.accepted(choice.control);
        let promise = 0.3 + 0.1 * accepted.len().min(5) as f32;
        let id = walker.screen()[choice.rows[0]].id.clone();
        let step =
            Move::new(("values", choice.control.family), promise).member(choice.control.name);
        offers.push(Offer::sequence(step, move |walker| fuzz(walker, &id)));
    }
}

fn fuzz(walker: &mut Walker<'_>, id: &str) -> Result<()> {
    for _ in 0..TEXTS {
        let field =
            walker.choices.by_id(walker.screen(), id, Verb::Type).filter(|_| walker.goes_on());
        let Some((index, choice)) = field else { break };
        walker.operate(&choice, index, Style::Odd)?;

        let triggers =
            walker.known.fields.accepted(choice.control).iter().flat_map(|typed| &typed.trigger);
        let trigger = walker.random.choice(Vec::from_iter(triggers));
        let avoid = &walker.player.session.app.options.avoid;
        if let Some(action) = trigger.and_then(|step| step.adapted(walker.screen(), avoid)) {
            walker.follow(action, Author::Explorer)?;
        } else if let Some((index, submit)) =
            walker.choices.by_id(walker.screen(), id, Verb::Submit)
        {
            walker.operate(&submit, index, Style::Sane)?;
        }
    }
    Ok(())
}

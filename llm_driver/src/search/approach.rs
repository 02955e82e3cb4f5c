//! Takes the steps of a way again, at times with another value in one of them.

use llm_schema::Action;

use super::choices::Verb;
use super::corpus::Way;
use super::walker::Walker;
use crate::error::Result;
use crate::record::{Author, is_avoided, target_index};

/// One way in so many has a value changed.
const MUTATION_ODDS: u8 = 3;

/// Steps that no longer fit the app are left out.
pub fn follow(walker: &mut Walker<'_>, way: &Way, author: Author, may_mutate: bool) -> Result<()> {
    let with_values = (0..way.len()).filter(|&index| verb(&way[index].action).is_some());
    let mutated = walker.random.choice(Vec::from_iter(with_values));
    let mutated = mutated.filter(|_| may_mutate && walker.random.u8(..MUTATION_ODDS) == 0);

    for (index, step) in way.iter().enumerate() {
        if !matches!(step.action, Action::Write(..) | Action::Choose(_)) {
            walker.answer_dialog()?;
        }
        if !walker.goes_on() {
            break;
        }
        let (screen, avoid) = (walker.screen(), &walker.player.session.app.options.avoid);
        let adapted =
            step.adapted(screen, avoid).filter(|action| !is_avoided(action, screen, avoid));
        let Some(action) = adapted else { continue };

        let node = target_index(&action, screen).filter(|_| mutated == Some(index));
        let choice = node.zip(verb(&action)).and_then(|(node, verb)| walker.choices.of(node, verb));
        match node.zip(choice.cloned()) {
            Some((node, choice)) => {
                let style = walker.any_style();
                walker.operate(&choice, node, style)?;
            }
            None => walker.follow(action, author)?,
        }
    }
    Ok(())
}

/// The verb of an action that has a value.
fn verb(action: &Action) -> Option<Verb> {
    match action {
        Action::Type(..) => Some(Verb::Type),
        Action::Select(..) => Some(Verb::Select),
        Action::Set(..) => Some(Verb::Set),
        _ => None,
    }
}

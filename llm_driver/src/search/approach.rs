//! Takes the steps of a way again, at times with one value changed or one more set on the way.

use llm_schema::Action;

use super::choices::{Choice, Verb};
use super::scheduler::Start;
use super::walker::Walker;
use crate::error::Result;
use crate::monitor::Cue;
use crate::record::{Author, is_avoided, target_index};

#[derive(Clone, Copy, PartialEq)]
enum Mutation {
    None,
    /// The step with this index enters another value.
    Change(usize),
    /// A setting is changed before some step, wherever there is one.
    Insert,
}

/// Steps that no longer fit the app are left out.
pub fn follow(walker: &mut Walker<'_>, start: &Start) -> Result<()> {
    let Start { way, is_written, may_mutate, .. } = start;
    let author = if *is_written { Author::Borrowed } else { Author::Explorer };
    walker.is_free = way.is_empty();
    walker.cue(Cue::Start)?;
    walker.is_free = false;

    let with_values = (0..way.len()).filter(|&index| verb(&way[index].action).is_some());
    let mut mutation =
        match (walker.random.u8(..3), walker.random.choice(Vec::from_iter(with_values))) {
            _ if !may_mutate => Mutation::None,
            (0, _) => Mutation::None,
            (1, Some(index)) => Mutation::Change(index),
            _ => Mutation::Insert,
        };

    for (index, step) in way.iter().enumerate() {
        if !matches!(step.action, Action::Write(..) | Action::Choose(_)) {
            walker.answer_dialog()?;
        }
        if !walker.goes_on() {
            break;
        }
        if mutation == Mutation::Insert && walker.random.u8(..3) == 0 && change_a_setting(walker)? {
            mutation = Mutation::None;
        }
        let (screen, avoid) = (walker.screen(), &walker.player.session.app.options.avoid);
        let adapted =
            step.adapted(screen, avoid).filter(|action| !is_avoided(action, screen, avoid));
        let Some(action) = adapted else { continue };

        let node = target_index(&action, screen).filter(|_| mutation == Mutation::Change(index));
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

/// Tells whether the screen has one.
fn change_a_setting(walker: &mut Walker<'_>) -> Result<bool> {
    let is_setting =
        |choice: &&Choice| matches!(choice.verb, Verb::Select | Verb::Toggle | Verb::Set);
    let settings = Vec::from_iter(walker.choices.all.iter().filter(is_setting).cloned());
    let Some((index, _)) = walker.pick(settings.iter().map(|choice| choice.step)) else {
        return Ok(false);
    };
    walker.operate_any(&settings[index]).map(|()| true)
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

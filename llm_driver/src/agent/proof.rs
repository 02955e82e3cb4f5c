//! Whether the checks that a model has made prove its goal, or would hold in a broken app too.

use llm_schema::{Action, Check, Evaluation, Target, World, has_words};

use crate::engine::{Class, Noticed, Player, Record, without_messages};
use crate::error::Result;

#[derive(PartialEq)]
pub enum Proof {
    /// A check of the app's own output was false on an earlier screen, and has held.
    Proven,
    /// Nothing was changed, and the checks say what is there. Only a judge can tell if that is enough.
    Unproven,
    /// The model must do better, as this tells it.
    Lacking(&'static str),
}

/// Whether the steps from `start` on in the player's history prove anything by themselves.
pub fn is_proven(player: &Player, start: usize) -> bool {
    assess(player, start) == Proof::Proven
}

/// Assesses the steps from `start` on in the player's history.
pub fn assess(player: &Player, start: usize) -> Proof {
    let (history, variables) = (&player.history[..], &player.session.variables);
    let held = |from: usize| {
        let records =
            history.iter().enumerate().skip(from).filter(|(_, it)| it.class == Class::Held);
        records.filter_map(|(index, record)| Some((index, record.action.as_ref()?.check()?)))
    };
    // No screen tells what a file held before, so finding something there after an action counts.
    let is_news = |index: usize, check: &Check| {
        matches!(check, Check::World(_, true))
            && history[start..index]
                .iter()
                .any(|it| it.action.as_ref().is_some_and(|it| !it.is_passive()))
    };
    let was_false = |(index, check): &(usize, &Check)| {
        is_news(*index, check)
            || history[..*index].iter().any(|past| {
                matches!(variables.evaluate(check, &past.outcome.screen), Evaluation::Fails(_))
            })
    };
    let acted = history.iter().rposition(|it| {
        let is_action = it.action.as_ref().is_some_and(|it| !matches!(it, Action::Let(..)));
        is_action && matches!(it.class, Class::Done | Class::Quit)
    });
    let fresh = || held(acted.unwrap_or(0).max(start));
    let holds_now = |(_, check): (usize, &Check)| {
        matches!(check, Check::World(..))
            || history
                .last()
                .is_some_and(|now| variables.evaluate(check, &now.outcome.screen).holds())
    };

    if fresh().next().is_none() || !fresh().all(holds_now) {
        Proof::Lacking(
            "no check holds since the last action; first `expect` the result that the goal asks for",
        )
    } else if held(start).filter(was_false).any(|(_, check)| !is_echo(check, history)) {
        Proof::Proven
    } else if held(start).any(|it| was_false(&it)) {
        Proof::Lacking(
            "these checks only find what you typed; `expect` what the app made of it, or else `judge`",
        )
    } else if history[start..].iter().flat_map(|it| &it.outcome.changes).any(|it| it.is_effect()) {
        Proof::Lacking(
            "these checks held before your actions too; `expect` what the actions changed",
        )
    } else if held(start).all(|(_, check)| check.is_negative()) {
        Proof::Lacking(
            "these checks would hold on any screen; `expect` something that is there as well",
        )
    } else {
        Proof::Unproven
    }
}

/// Whether the checks would notice if the app ignored one of the steps after the first `earlier`,
/// whose records `start` there.
pub fn by_mutation(player: &Player, start: usize, earlier: usize) -> Result<Proof> {
    let mut is_ignorable = false;
    for index in (earlier..player.steps.len()).rev().filter(|&it| player.steps[it].can_be_ignored())
    {
        match without_messages(&mut player.scratch()?, &player.steps, index, |_| false)? {
            Some(Noticed::ByCheck) => return Ok(Proof::Proven),
            noticed => is_ignorable |= noticed == Some(Noticed::Never),
        }
    }
    let mut changes = player.history[start..].iter().flat_map(|it| &it.outcome.changes);
    Ok(if !is_ignorable {
        Proof::Proven
    } else if changes.any(|it| it.is_effect()) {
        Proof::Lacking(
            "these checks hold even if the app ignores your actions; `expect` what the actions changed",
        )
    } else {
        Proof::Unproven
    })
}

/// All that the tester has typed, and what inputs have held right after it had.
fn inputs(history: &[Record]) -> Vec<String> {
    let mut texts = Vec::new();
    for Record { action, outcome, .. } in history {
        match action.as_ref().map(Action::base) {
            Some(Action::Type(_, text) | Action::Append(_, text) | Action::Copy(text)) => {
                texts.push(text.shown())
            }
            Some(Action::Press(chord)) if chord.key() != "enter" => {}
            _ => continue,
        }
        let focused =
            outcome.screen.nodes().iter().filter(|node| node.focused && node.role.takes_text());
        texts.extend(focused.filter_map(|node| node.value.clone()));
    }
    texts
}

/// Whether `check` looks for nothing but what the tester has put into the app.
fn is_echo(check: &Check, history: &[Record]) -> bool {
    let mut actions = history.iter().filter_map(|it| it.action.as_ref().map(Action::base));
    match check {
        Check::World(World::File(path) | World::FileText(_, path), _) => {
            return actions.any(|it| matches!(it, Action::Write(own, text) if own == path && check.texts().iter().all(|it| has_words(&text.shown(), &it.shown()))));
        }
        Check::World(World::ClipboardText(words), _) => {
            return actions.any(
                |it| matches!(it, Action::Copy(text) if has_words(&text.shown(), &words.shown())),
            );
        }
        // It reads nothing but inputs, or it names a typed text and no number.
        Check::That(text) => {
            let reads = |functions: &[&str]| functions.iter().any(|it| text.contains(it));
            let mut strings = text.split(['"', '\'']).skip(1).step_by(2);
            return !reads(&["text", "row", "count", "widget"])
                || !reads(&["number", "sum"])
                    && strings.any(|it| !it.is_empty() && is_typed(it, history));
        }
        _ => {}
    }
    match (check.texts(), check.target().map(Target::parts).as_deref()) {
        ([], Some([Target::Name(name), ..])) => is_typed(name, history),
        ([], _) => false,
        (texts, _) => texts.iter().all(|text| is_typed(&text.shown(), history)),
    }
}

/// Whether `text` is, or is a part of, something that the tester has typed.
pub fn is_typed(text: &str, history: &[Record]) -> bool {
    inputs(history)
        .iter()
        .any(|typed| typed == text || has_words(&typed.to_lowercase(), &text.to_lowercase()))
}

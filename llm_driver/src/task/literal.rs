//! Follows a goal that spells its steps out, with no model.

mod grammar;
#[cfg(test)]
mod tests;
mod words;

use std::collections::VecDeque;
use std::iter;

use llm_schema::wire::Redactor;
use llm_schema::{Action, Check, Node, Refusal, Role, Screen, State, Target, quote};

use self::grammar::Grammar;
use crate::agent::Budget;
use crate::engine::{Author, Class, Input, Player, Tester};
use crate::error::Result;

/// How to get past what this module cannot do.
pub(super) const NAME_A_MODEL: &str = "For a goal that needs thought, name a model with \
    --model PROVIDER:NAME or LLM_DRIVER_MODEL, or play it yourself with --model manual.";

const MOST_REPEATS: usize = 1000;

/// The steps of a goal that are still to be taken.
pub(super) struct Literal<'a> {
    goal: String,
    budget: &'a Budget,
    steps: VecDeque<Step>,
}

/// One action, whose labels the screen has yet to settle.
#[derive(Clone)]
struct Step {
    action: Action,
    /// The reading in which all the words after the verb are a label.
    verbatim: Option<Action>,
    /// Whether it was written as an action string, which means what it says on any screen.
    is_exact: bool,
    /// The word for a key that may as well be a button's label, as in `press Delete`.
    key: Option<String>,
}

impl<'a> Literal<'a> {
    /// Reads the whole goal, so that nothing is done to an app unless all of it can be.
    ///
    /// The error is the first clause that is not literal.
    pub fn parse(goal: &str, budget: &'a Budget) -> Result<Self, String> {
        let mut earlier = Vec::new();
        let mut steps = VecDeque::new();

        for clause in words::clauses(goal) {
            let not_literal = || words::join(&clause);
            let (words, times) = grammar::repetition(&clause);
            let read = |verbatim| Grammar { earlier: &earlier, verbatim }.action(words);
            let action = read(false).ok_or_else(not_literal)?;

            // `expect Done twice` counts texts; it does not ask to look two times.
            let counts = matches!(action, Action::Expect(_)) && words.len() < clause.len();
            if counts || !(1..=MOST_REPEATS).contains(&times) {
                return Err(not_literal());
            }

            let key = match (&action, words.last()) {
                (Action::Press(_), Some(last)) if !last.is("key") => {
                    Some(last.quoted().unwrap_or_else(|| last.0.to_owned()))
                }
                _ => None,
            };
            let is_exact = grammar::action_string(words).is_some();
            let step = Step { action: action.clone(), verbatim: read(true), is_exact, key };
            steps.extend(iter::repeat_n(step, times));
            earlier.push(action);
        }

        if steps.is_empty() {
            Err(goal.to_owned())
        } else {
            Ok(Self { goal: goal.to_owned(), budget, steps })
        }
    }

    /// The goal, without what it has yet to type into inputs that are not known to be plain.
    pub fn goal(&self, screen: &Screen) -> String {
        let mut redactor = Redactor::default();
        for (target, text) in
            self.steps.iter().filter_map(|it| it.action.target().zip(it.action.typed()))
        {
            if !target.resolve(screen).is_ok_and(|index| !screen[index].secure) {
                redactor.hide(text);
            }
        }
        redactor.text(&self.goal)
    }

    /// What `step` means on `screen`, unless that would be a guess.
    fn settle(&self, step: Step, screen: &Screen) -> Result<Action, Refusal> {
        if let Some(key) = step.key
            && let Ok(index) = Target::Name(key.clone()).resolve(screen)
            && screen[index].role == Role::Button
        {
            return Err(Refusal::new(format!("{} is both a key and a button", quote(&key)))
                .with_choices([format!("press the {key} key"), format!("click {}", quote(&key))]));
        }
        if let Action::Choose(Some(label)) = &step.action
            && Target::Name(label.clone())
                .resolve(screen)
                .is_ok_and(|it| screen[it].role.is_toggle())
        {
            return Ok(Action::Check(Target::Name(label.clone())));
        }
        if step.is_exact {
            return Ok(step.action);
        }

        let is_there =
            |action: &Action| subject(action).is_some_and(|it| !it.matches(screen).is_empty());
        let action = step.verbatim.filter(is_there).unwrap_or(step.action);
        let Some(target) = subject(&action) else {
            return Ok(action);
        };
        if let Some(node) = self.cut_short(target, screen) {
            return Err(Refusal::new(format!("the goal may mean {node}: put the label in quotes")));
        }

        let found = || target.resolve(screen).map(|index| &screen[index]);
        let role = found().map(|node| node.role).unwrap_or_default();
        Ok(match action.clone() {
            Action::Expect(Check::State(_, State::Absent)) => action,
            // In `expect the total to be 2`, a missing "total" is our failure and not the app's.
            Action::Expect(_) => match found()? {
                node if node.role.is_control() || node.value.is_some() => action,
                node => return Err(Refusal::new(format!("{node} has no state or value to check"))),
            },
            Action::Type(slider, number) if role == Role::Slider => {
                format!("set {slider} {}", number.shown()).parse()?
            }
            Action::Type(list, option) if role == Role::Select => Action::Select(list, option),
            action => action,
        })
    }

    /// A control such as "Save and close", which the goal names, and which was read as two steps.
    fn cut_short<'s>(&self, target: &Target, screen: &'s Screen) -> Option<&'s Node> {
        let Target::Name(label) = target else {
            return None;
        };
        screen.nodes().iter().filter(|node| node.role.is_control()).find(|node| {
            let name = node.name.to_lowercase();
            let rest = name.strip_prefix(&label.to_lowercase()).unwrap_or_default();
            [" and ", " then ", ", "].iter().any(|joiner| rest.starts_with(joiner))
                && self.goal.to_lowercase().contains(&name)
        })
    }
}

/// The widget that `action` acts on or checks.
fn subject(action: &Action) -> Option<&Target> {
    match action {
        Action::Expect(Check::State(target, _) | Check::Value(target, _)) => Some(target),
        _ => action.target(),
    }
}

impl Tester for Literal<'_> {
    fn next(&mut self, player: &mut Player) -> Result<Option<(Input, Author)>> {
        let Some(step) = self.steps.front().cloned() else { return Ok(None) };
        if let Some(reason) = self.budget.spent(&player.log) {
            player.stop(reason);
            return Ok(None);
        }
        match self.settle(step, player.screen()) {
            Ok(action) => Ok(Some((action.into(), Author::Trace))),
            Err(refusal) => {
                player
                    .stop(format!("a step cannot be taken as written: {refusal}\n{NAME_A_MODEL}"));
                Ok(None)
            }
        }
    }

    fn observe(&mut self, player: &mut Player) -> Result<()> {
        if player.last.class == Class::Refused {
            player.run.advise(NAME_A_MODEL);
        } else {
            self.steps.pop_front();
        }
        player.save_progress();
        Ok(())
    }
}

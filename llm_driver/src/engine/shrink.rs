//! Shortens the way to a bug until no step can be dropped, and its texts are short.

use std::borrow::Borrow;
use std::time::Duration;

use llm_schema::{Action, Text};

use super::Step;
use super::trials::Trials;
use crate::error::Result;

/// The last of `steps`, after only those that first led to its screen, each with the values that were
/// entered just before it. Many bugs need no more, and on a slow app this saves most of the replays.
pub fn without_detours<Taken: Borrow<Step> + Clone>(steps: &[Taken]) -> Vec<Taken> {
    let enters_value = |step: &Taken| {
        let action = &step.borrow().action;
        matches!(
            action,
            Action::Type(..) | Action::Check(_) | Action::Select(..) | Action::Write(..)
        ) || action.shapes_network()
    };
    let (mut direct, mut before) = (Vec::new(), steps);
    while let [earlier @ .., last] = before {
        direct.push(last.clone());
        let place = last.borrow().place;
        let is_there = |step: &Taken| place.is_some() && step.borrow().place == place;
        let is_entered = |step: &Taken| {
            let is_again =
                |later: &Taken| later.borrow().action.target() == step.borrow().action.target();
            enters_value(step) && !direct.iter().any(|later| enters_value(later) && is_again(later))
        };
        let first_visit =
            earlier.iter().position(is_there).filter(|_| !earlier.last().is_some_and(is_entered));
        before = &earlier[..first_visit.unwrap_or(earlier.len())];
    }
    direct.reverse();
    direct
}

/// `steps` must show the bug, and so does the result.
pub(super) fn shrink(mut steps: Vec<Step>, trials: &mut Trials<'_>) -> Result<Vec<Step>> {
    loop {
        steps = drop_steps(steps, trials)?;
        let dropped = steps.clone();

        // A shorter text may make a step needless, as when it no longer has to be corrected.
        steps = simplify_steps(steps, trials)?;
        if steps == dropped {
            return Ok(steps);
        }
    }
}

/// Drops ever smaller runs of steps, until no single one, and no two in a row, can go.
fn drop_steps(mut steps: Vec<Step>, trials: &mut Trials<'_>) -> Result<Vec<Step>> {
    let mut size = steps.len().div_ceil(2);

    while size > 0 {
        let (before, mut start) = (steps.len(), 0);
        // Opening a page and leaving it again can only go together, wherever they stand.
        let stride = if size == 2 { 1 } else { size };

        loop {
            let without = |at: usize| [&steps[..at], &steps[steps.len().min(at + size)..]].concat();
            let candidates = (start..steps.len()).step_by(stride).map(|at| (at, without(at)));
            let Some(shorter) = trials.first(candidates)? else { break };
            (start, steps) = shorter;
        }

        size = match size {
            1 if steps.len() < before => 2,
            3 => 2,
            _ => (size / 2).min(steps.len()),
        };
    }
    Ok(steps)
}

fn simplify_steps(mut steps: Vec<Step>, trials: &mut Trials<'_>) -> Result<Vec<Step>> {
    let mut start = 0;
    loop {
        let with = |at: usize, action| {
            let mut candidate = steps.clone();
            candidate[at].action = action;
            (at, candidate)
        };
        let candidates = (start..steps.len())
            .flat_map(|at| simpler(&steps[at].action).into_iter().map(move |it| with(at, it)));

        match trials.first(candidates)? {
            Some(simpler) => (start, steps) = simpler,
            None => return Ok(steps),
        }
    }
}

/// Actions like `action` but simpler, the simplest first.
fn simpler(action: &Action) -> Vec<Action> {
    match action {
        Action::Type(target, Text::Literal(text)) => shorter(text)
            .into_iter()
            .map(|text| Action::Type(target.clone(), text.into()))
            .collect(),
        Action::Wait(duration) => {
            let waits =
                [1, 5].map(Duration::from_secs).into_iter().filter(|shorter| shorter < duration);
            waits.map(Action::Wait).collect()
        }
        _ => Vec::new(),
    }
}

/// Where length is what matters, cutting a quarter at a time stops well before the threshold, so
/// that the bug is still plain to see.
fn shorter(text: &str) -> Vec<String> {
    let chars: Vec<char> = text.chars().collect();
    let length = chars.len();

    let odd = chars.iter().find(|c| !c.is_ascii()).map(char::to_string);
    let runs = [0..1, 0..length / 2, length / 2..length, 0..length * 3 / 4];
    let runs = runs.into_iter().filter_map(|run| chars.get(run)).map(String::from_iter);

    let mut texts: Vec<String> =
        ["a".to_owned(), "1".to_owned()].into_iter().chain(odd).chain(runs).collect();
    texts.retain(|shorter| (1..length).contains(&shorter.chars().count()));
    texts.dedup();
    texts
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_way_loses_the_steps_that_only_lead_back_to_a_screen() {
        let way = [(1, "help"), (2, "back"), (1, "settings"), (3, "theme"), (3, "export")];
        let step = |(place, id)| {
            let mut step = Step::of(format!("click #{id}").parse().unwrap());
            step.place = Some(place);
            step
        };
        assert_eq!(without_detours(&way.map(step)), [way[2], way[4]].map(step));
    }

    #[test]
    fn a_way_keeps_the_last_value_of_each_field_that_was_filled_in_for_a_step() {
        let way = ["click #help", "type #a \"1\"", "type #a \"2\"", "check #b", "click #send"].map(
            |text| {
                let mut step = Step::of(text.parse().unwrap());
                step.place = Some(1);
                step
            },
        );
        assert_eq!(without_detours(&way), way[2..]);
    }
}

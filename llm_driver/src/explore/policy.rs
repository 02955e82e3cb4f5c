//! Picks each step: mostly what has been tried least, at times a whole form or the same again.

use std::collections::BTreeMap;

use fastrand::Rng;
use llm_schema::{Action, Ending, Screen, Status};

use super::choices::{Choice, Choices, Verb};
use super::draw::draw;
use super::form::Forms;
use super::map::{Map, Move};
use super::shortcuts::Shortcuts;
use crate::engine::{Class, Record};

pub(super) struct Policy {
    random: Rng,
    is_uniform: bool,
    map: Map,
    forms: Forms,
    shortcuts: Shortcuts,
    /// The screen and the move of the last step.
    last: Option<(u64, Move)>,
    /// A move to repeat, and how often: to empty a list, or to page to its end.
    burst: Option<(Move, u32)>,
}

impl Policy {
    pub fn new(random: Rng, is_uniform: bool) -> Self {
        Self {
            random,
            is_uniform,
            map: Map::default(),
            forms: Forms::default(),
            shortcuts: Shortcuts::default(),
            last: None,
            burst: None,
        }
    }

    /// Forgets the plans that were made for the launch before.
    pub fn begin(&mut self) {
        self.last = None;
        self.burst = None;
        self.forms.abandon();
    }

    /// Whether other steps may come between, as it is in the middle of no form and no burst.
    pub fn is_free(&self) -> bool {
        !self.forms.is_under_way() && self.burst.is_none_or(|(_, left)| left == 0)
    }

    /// Learns that the next screen does not follow from its last step.
    pub fn skip(&mut self) {
        self.last = None;
    }

    pub fn pick(&mut self, screen: &Screen, choices: &Choices) -> Action {
        if self.is_uniform {
            let single: Vec<_> =
                choices.all.iter().filter(|choice| choice.verb != Verb::Form).collect();
            let choice = *single[self.random.usize(..single.len())];
            return self.action(choice, screen);
        }

        // The rows of a list are one move, or a long list would crowd out all else.
        let mut moves: BTreeMap<Move, Vec<Choice>> = BTreeMap::new();
        for choice in &choices.all {
            moves.entry(self.map.step(screen, choice)).or_default().push(*choice);
        }
        if let Some((from, step)) = self.last {
            self.map.arrive(from, step, choices.place);
        }

        loop {
            if let Some((choice, action)) = self.forms.next(screen, choices, &mut self.random) {
                let step = self.map.step(screen, &choice);
                if self.map.is_harmful(step) {
                    continue;
                }
                self.take(choices.place, step);
                return action;
            }

            let step = self.repeat(&moves).unwrap_or_else(|| self.weigh(choices.place, &moves));
            self.take(choices.place, step);

            match self.row(&moves[&step]) {
                Choice { verb: Verb::Form, .. } => {
                    self.forms.plan(screen, choices, &mut self.random)
                }
                choice => return self.action(choice, screen),
            }
        }
    }

    fn action(&mut self, choice: Choice, screen: &Screen) -> Action {
        match choice.verb {
            Verb::Shortcut => Action::Press(self.shortcuts.pick(screen, &mut self.random)),
            _ => choice.action(screen, self.random.bool(), &mut self.random),
        }
    }

    /// Learns what came of the last step.
    pub fn learn(&mut self, Record { action, outcome, class, .. }: &Record) {
        if let Some(Action::Press(chord)) = action {
            self.shortcuts.learn(chord, outcome);
        }
        let Some((_, step)) = self.last else { return };

        match class {
            // Each hang costs the whole timeout. No other duration counts, so that a seed gives the
            // same steps on a busy machine.
            _ if matches!(outcome.status, Status::Ended(Ending::Hung { .. })) => {
                self.map.punish(step, 20)
            }
            Class::Crashed => self.map.punish(step, 1),
            Class::Quit => self.map.punish(step, 10),
            Class::Done if !outcome.changes.is_empty() => return,
            _ => {}
        }
        self.burst = None;
    }

    fn take(&mut self, place: u64, step: Move) {
        self.map.take(place, step);
        self.last = Some((place, step));
    }

    fn repeat(&mut self, moves: &BTreeMap<Move, Vec<Choice>>) -> Option<Move> {
        let (step, left) =
            self.burst.take().filter(|(step, left)| *left > 0 && moves.contains_key(step))?;
        self.burst = Some((step, left - 1));
        Some(step)
    }

    fn weigh(&mut self, place: u64, moves: &BTreeMap<Move, Vec<Choice>>) -> Move {
        let appeal = |(&step, rows): (_, &Vec<Choice>)| {
            (step, self.map.appeal(place, step, rows[0].promise))
        };
        let appeals: Vec<(Move, f32)> = moves.iter().map(appeal).collect();
        self.map.rate(place, appeals.iter().fold(0.0, |best, (_, appeal)| appeal.max(best)));

        let weights = appeals.iter().map(|&(step, appeal)| (step, appeal.powi(3)));
        let step = draw(weights, &mut self.random);
        let step = step.expect("waiting is always a choice");

        if matches!(moves[&step][0].verb, Verb::Click | Verb::Form) && self.random.u8(..8) == 0 {
            self.burst = Some((step, [2, 2, 3, 3, 7, 7, 24, 60][self.random.usize(..8)]));
        }
        step
    }

    /// One of the rows that offer a move. The first and the last are where indices go wrong.
    /// A burst goes through them all.
    fn row(&mut self, rows: &[Choice]) -> Choice {
        if let Some((_, left)) = self.burst {
            return rows[left as usize % rows.len()];
        }
        rows[[0, rows.len() - 1, self.random.usize(..rows.len())][self.random.usize(..3)]]
    }
}

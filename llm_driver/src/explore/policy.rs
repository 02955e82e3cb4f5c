//! Picks each step: mostly what has been tried least, at times a whole form or the same again.

use std::collections::BTreeMap;

use fastrand::Rng;
use llm_schema::{Action, Ending, Outcome, Screen, Status};

use super::choices::{Choice, Choices, Verb};
use super::form::Forms;
use super::map::{Deed, Map};

pub(super) struct Policy {
    random: Rng,
    is_uniform: bool,
    map: Map,
    forms: Forms,
    /// The screen and the deed of the last step.
    last: Option<(u64, Deed)>,
    /// A deed to repeat, and how often: to empty a list, or to page to its end.
    burst: Option<(Deed, u32)>,
}

impl Policy {
    pub fn new(random: Rng, is_uniform: bool) -> Self {
        Self {
            random,
            is_uniform,
            map: Map::default(),
            forms: Forms::default(),
            last: None,
            burst: None,
        }
    }

    /// Forgets the plans that were made for the launch before.
    pub fn begin(&mut self) {
        (self.last, self.burst) = (None, None);
        self.forms.abandon();
    }

    /// The next action, and the node that it is on.
    pub fn pick(&mut self, screen: &Screen, choices: &Choices) -> (Action, Option<usize>) {
        if self.is_uniform {
            let single: Vec<_> =
                choices.all.iter().filter(|choice| choice.verb != Verb::Form).collect();
            let choice = single[self.random.usize(..single.len())];
            return (choice.action(screen, self.random.bool(), &mut self.random), choice.node);
        }

        // The rows of a list are one deed, or a long list would crowd out all else.
        let mut deeds: BTreeMap<Deed, Vec<Choice>> = BTreeMap::new();
        for choice in &choices.all {
            deeds.entry(self.map.deed(screen, choice)).or_default().push(*choice);
        }
        if let Some((from, deed)) = self.last {
            self.map.arrive(from, deed, choices.place);
        }

        loop {
            if let Some((choice, action)) = self.forms.next(screen, choices, &mut self.random) {
                let deed = self.map.deed(screen, &choice);
                if self.map.is_harmful(deed) {
                    continue;
                }
                self.take(choices.place, deed);
                return (action, choice.node);
            }

            let deed = self.repeat(&deeds).unwrap_or_else(|| self.weigh(choices.place, &deeds));
            self.take(choices.place, deed);

            match self.row(&deeds[&deed]) {
                Choice { verb: Verb::Form, .. } => {
                    self.forms.plan(screen, choices, &mut self.random)
                }
                choice => {
                    return (
                        choice.action(screen, self.random.bool(), &mut self.random),
                        choice.node,
                    );
                }
            }
        }
    }

    /// Learns what came of the last step.
    pub fn learn(&mut self, outcome: &Outcome) {
        let Some((_, deed)) = self.last else { return };

        match outcome.status {
            Status::Ended(Ending::Hung { .. }) => self.map.punish(deed, 20),
            Status::Ended(Ending::Exited { .. }) => self.map.punish(deed, 10),
            Status::Ended(_) => self.map.punish(deed, 1),
            Status::Done if !outcome.changes.is_empty() => {}
            _ => self.burst = None,
        }
    }

    fn take(&mut self, place: u64, deed: Deed) {
        self.map.take(place, deed);
        self.last = Some((place, deed));
    }

    fn repeat(&mut self, deeds: &BTreeMap<Deed, Vec<Choice>>) -> Option<Deed> {
        let (deed, left) =
            self.burst.take().filter(|(deed, left)| *left > 0 && deeds.contains_key(deed))?;
        self.burst = Some((deed, left - 1));
        Some(deed)
    }

    fn weigh(&mut self, place: u64, deeds: &BTreeMap<Deed, Vec<Choice>>) -> Deed {
        let appeal = |(&deed, rows): (_, &Vec<Choice>)| {
            (deed, self.map.appeal(place, deed, rows[0].promise))
        };
        let appeals: Vec<(Deed, f32)> = deeds.iter().map(appeal).collect();
        self.map.rate(place, appeals.iter().fold(0.0, |best, (_, appeal)| appeal.max(best)));

        let weights = appeals.iter().map(|&(deed, appeal)| (deed, appeal.powi(3)));
        let deed = draw(weights, &mut self.random);
        let deed = deed.expect("waiting is always a choice");

        if matches!(deeds[&deed][0].verb, Verb::Click | Verb::Form) && self.random.u8(..8) == 0 {
            self.burst = Some((deed, [2, 3, 7, 24][self.random.usize(..4)]));
        }
        deed
    }

    /// One of the rows that offer a deed. The first and the last are where indices go wrong.
    /// A burst goes through them all.
    fn row(&mut self, rows: &[Choice]) -> Choice {
        if let Some((_, left)) = self.burst {
            return rows[left as usize % rows.len()];
        }
        rows[[0, rows.len() - 1, self.random.usize(..rows.len())][self.random.usize(..3)]]
    }
}

/// One of `items`, each as likely as its weight says.
pub(super) fn draw<T>(items: impl Iterator<Item = (T, f32)>, random: &mut Rng) -> Option<T> {
    let (mut drawn, mut total) = (None, 0.0);

    for (item, weight) in items {
        total += weight;
        if random.f32() * total <= weight {
            drawn = Some(item);
        }
    }
    drawn
}

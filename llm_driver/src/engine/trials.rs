//! Replays candidates for a shorter way to a bug, on as many copies of the app as cores are free.

use rustc_hash::FxHashSet;

use super::Step;
use crate::cutoff::Cutoff;
use crate::error::Result;
use crate::fingerprint::hash;
use crate::parallel;

/// What came of replaying some steps.
pub(super) struct Replayed {
    /// If the bug showed, the steps that were carried out up to then.
    pub steps: Option<Vec<Step>>,
    /// What that took, in the units of the budget.
    pub effort: u64,
}

pub(super) struct Trials<'a> {
    replay: &'a (dyn Fn(&[Step]) -> Result<Replayed> + Sync),
    budget: u64,
    cutoff: Cutoff,
    /// How many candidates are replayed at once.
    width: usize,
    /// A hash of each candidate that has not shown the bug.
    failed: FxHashSet<u64>,
}

impl<'a> Trials<'a> {
    pub fn new(budget: u64, replay: &'a (dyn Fn(&[Step]) -> Result<Replayed> + Sync)) -> Self {
        let (cutoff, failed) = Default::default();
        Self { replay, budget, cutoff, width: parallel::width(), failed }
    }

    /// Ends them at `cutoff`, if there is one. They then take one copy of the app, as the time of
    /// the others is given to other work.
    pub fn until(self, cutoff: Option<&Cutoff>) -> Self {
        match cutoff {
            Some(cutoff) => Self { cutoff: cutoff.clone(), width: 1, ..self },
            None => self,
        }
    }

    /// The first of `candidates` that shows the bug: its label, and the steps that it took.
    ///
    /// Some after it may have been replayed too. Nothing is learnt from those and nothing is charged
    /// for them, so that the result does not depend on the count of cores.
    pub fn first<Label: Copy + Sync>(
        &mut self,
        candidates: impl IntoIterator<Item = (Label, Vec<Step>)>,
    ) -> Result<Option<(Label, Vec<Step>)>> {
        let mut candidates = candidates.into_iter().map(|(label, steps)| {
            let actions: Vec<String> = steps.iter().map(|step| step.action.to_string()).collect();
            (label, hash(actions), steps)
        });

        while self.budget > 0 && !self.cutoff.has_passed() {
            let untried = candidates.by_ref().filter(|(_, hash, _)| !self.failed.contains(hash));
            let batch: Vec<_> = untried.take(self.width).collect();
            if batch.is_empty() {
                break;
            }
            let is_last =
                |result: &Result<Replayed>| !matches!(result, Ok(it) if it.steps.is_none());
            let results = parallel::until(&batch, |(.., steps)| (self.replay)(steps), is_last);

            for ((label, hash, _), result) in batch.iter().zip(results) {
                if self.budget == 0 || self.failed.contains(hash) {
                    continue;
                }
                let Replayed { steps, effort } = match result {
                    Err(_) if self.cutoff.has_passed() => return Ok(None),
                    result => result?,
                };
                self.budget = self.budget.saturating_sub(effort);
                match steps {
                    Some(steps) => return Ok(Some((*label, steps))),
                    None => self.failed.insert(*hash),
                };
            }
        }
        Ok(None)
    }
}

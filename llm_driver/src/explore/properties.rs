//! Picks the states in which to try each property, and says how each has fared.

use fastrand::Rng;
use llm_schema::{Action, Check};
use rustc_hash::FxHashSet;

use super::scripts::Scripts;
use crate::engine::{Player, Run, Trial, Verified};
use crate::error::Result;
use crate::files::scenario::Scenario;
use crate::report::{Case, Severity, Verdict};
use crate::rules::Property;
use crate::text::count;

/// After this many counterexamples a walk leaves a property alone.
const ENOUGH_FAILURES: usize = 2;
/// One step in so many starts a property on a screen where it has been tried before.
const RETRY_ODDS: u8 = 12;

/// What came of the tries of one property.
#[derive(Debug, Clone, Default)]
pub(super) struct Tally {
    held: usize,
    broken: usize,
    /// Why a try could not be carried through, the first time.
    refusal: Option<String>,
    unknown: Option<String>,
}

/// The properties of one walk.
pub(super) struct Checker<'a> {
    scripts: &'a Scripts,
    pub tallies: Vec<Tally>,
    /// Each property with steps, and each screen that it has been tried on.
    tried: FxHashSet<(usize, u64)>,
    random: Rng,
}

impl<'a> Checker<'a> {
    pub fn new(scripts: &'a Scripts, random: Rng) -> Self {
        let tallies = vec![Tally::default(); scripts.properties.len()];
        Self { scripts, tallies, tried: FxHashSet::default(), random }
    }

    /// Checks each invariant on the screen `place`, and at times one other property if it `may_act`.
    pub fn check(&mut self, player: &mut Player, place: u64, may_act: bool) -> Result<()> {
        let outcome = &player.last.outcome;
        let is_new_state = !outcome.changes.is_empty() || player.last.action.is_none();
        let (may_try, may_retry) = (self.random.bool(), self.random.u8(..RETRY_ODDS) == 0);
        let mut candidates = Vec::new();

        for (index, (property, _)) in self.scripts.properties.iter().enumerate() {
            if property.when.is_empty() || self.tallies[index].broken >= ENOUGH_FAILURES {
                continue;
            }
            if !is_invariant(property) {
                let is_due = may_retry || may_try && !self.tried.contains(&(index, place));
                if may_act && is_due && player.meets(&property.when)? {
                    candidates.push(index);
                }
            } else if is_new_state && player.meets(&property.when)? {
                // Nearly always it holds, which takes no step to see.
                let holds = property.steps.iter().all(|it| it.check().is_some())
                    && player.meets(property.steps.iter().filter_map(Action::check))?;
                self.tallies[index].add(if holds {
                    Trial::Held
                } else {
                    player.try_property(property)?
                });
            }
        }
        if let Some(index) = self.random.choice(candidates) {
            self.tried.insert((index, place));
            self.tallies[index].add(player.try_property(&self.scripts.properties[index].0)?);
        }
        Ok(())
    }
}

/// Whether it only reads the screen.
pub(super) fn is_invariant(property: &Property) -> bool {
    let only_reads = |step: &Action| {
        matches!(step, Action::Let(..))
            || step.check().is_some_and(|it| !matches!(it, Check::World(..)))
    };
    property.steps.iter().all(only_reads)
}

impl Tally {
    pub fn add(&mut self, trial: Trial) {
        match trial {
            Trial::NotApplicable => {}
            Trial::Held => self.held += 1,
            Trial::Broken => self.broken += 1,
            Trial::Refused(why) => _ = self.refusal.get_or_insert(why),
            Trial::Unknown(why) => _ = self.unknown.get_or_insert(why),
        }
    }

    pub fn merge(&mut self, other: Self) {
        self.held += other.held;
        self.broken += other.broken;
        self.refusal = self.refusal.take().or(other.refusal);
        self.unknown = self.unknown.take().or(other.unknown);
    }

    /// The verdict on a property with no finding, and the reason.
    fn verdict(&self) -> (Verdict, String) {
        match self {
            Self { unknown: Some(why), .. } => {
                (Verdict::Undecided, format!("a check could not be evaluated: {why}"))
            }
            Self { held: 0, refusal: Some(why), .. } => {
                (Verdict::Undecided, format!("untested, as its steps never went through: {why}"))
            }
            Self { held: 0, .. } => {
                (Verdict::Undecided, "untested, as its `when:` never held".into())
            }
            Self { held, .. } => (Verdict::Passed, format!("it held in {}", count(*held, "state"))),
        }
    }
}

/// A case for each property, given the `findings` that break some.
pub(super) fn cases(
    scripts: &Scripts,
    tallies: &[Tally],
    findings: &[(Option<String>, Verified)],
    fail_on: Severity,
) -> Vec<Case> {
    let case = |(index, (property, scenario)): (usize, &(Property, Scenario))| {
        let title = &property.title;
        let case = match findings.iter().find(|(broken, _)| broken.as_ref() == Some(title)) {
            Some((_, verified)) if verified.finding.is_rejected() => {
                Case::new(title, Verdict::Undecided, "a review found it mistaken")
            }
            Some((_, verified)) => {
                match Run::default().case(title, std::slice::from_ref(verified), fail_on) {
                    Case { status: Verdict::Passed, .. } => Case::new(
                        title,
                        Verdict::Passed,
                        format!("this fails no run: {}", verified.finding.title),
                    ),
                    case => case,
                }
            }
            None => {
                let (verdict, reason) = tallies.get(index).cloned().unwrap_or_default().verdict();
                Case::new(title, verdict, reason)
            }
        };
        Case { source: Some(scenario.source()), tags: scenario.tags.clone(), ..case }
    };
    scripts.properties.iter().enumerate().map(case).collect()
}

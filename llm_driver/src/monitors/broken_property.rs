//! A property does not hold in a state in which it applies.
//!
//! A check that fails is a proof. An action that is refused is a lead, since the `when` may only be
//! too wide, and the property is then neither kept nor broken.

use llm_schema::{Action, Screen};
use rustc_hash::FxHashSet;

use crate::error::Result;
use crate::monitor::widget::has_popup;
use crate::monitor::{
    About, Cue, Halt, Monitor, Origin, Probe, Property, Sighting, Sightings, Subject, Transition,
};
use crate::record::{Author, Class};
use crate::text::brief;

/// After this many counterexamples a walk leaves a property alone.
const ENOUGH_FAILURES: usize = 2;
/// One step in so many starts a property on a screen where it has been tried before.
const RETRY_ODDS: u8 = 12;

#[derive(Default)]
pub struct BrokenProperty {
    properties: Vec<Property>,
    /// One for each property.
    pub tallies: Vec<Tally>,
    /// Each property with steps, and each screen that it has been tried on.
    tried: FxHashSet<(usize, u64)>,
}

/// What came of trying a property in one state.
#[derive(Debug, Clone, PartialEq)]
pub enum Trial {
    /// Its `when` does not hold, or something lies over the control that it starts with.
    NotApplicable,
    Held,
    Broken,
    /// One of its steps crashed or hung the app, which is a finding of its own.
    Crashed(String),
    /// An action could not be taken, for this reason.
    Refused(String),
    /// A check could not be evaluated, for this reason.
    Unknown(String),
}

/// What came of all the tries of one property. Each reason is that of the first such try.
#[derive(Debug, Clone, Default)]
pub struct Tally {
    pub held: usize,
    pub broken: usize,
    pub crash: Option<String>,
    pub refusal: Option<String>,
    pub unknown: Option<String>,
}

impl BrokenProperty {
    pub fn add(&mut self, property: Property) {
        self.properties.push(property);
        self.tallies.push(Tally::default());
    }
}

impl Monitor for BrokenProperty {
    fn about() -> About {
        About::invariant("A property holds wherever it applies.")
    }

    /// A property shows only in its own steps.
    fn observe(&mut self, _: &Transition<'_>, _: &mut Sightings) {}

    /// Checks each invariant on a screen that has changed, and at times runs one other property.
    fn provoke(&mut self, cue: Cue<'_>, probe: &mut Probe<'_>) -> Result<(), Halt> {
        let (Cue::Screen(screen), false) = (cue, self.properties.is_empty()) else { return Ok(()) };
        let last = probe.subject.last();
        let is_new_state = !last.outcome.changes.is_empty() || last.action.is_none();
        let (may_try, may_retry) = (probe.random.bool(), probe.random.u8(..RETRY_ODDS) == 0);
        let mut candidates = Vec::new();

        for (index, property) in self.properties.iter().enumerate() {
            let tally = &mut self.tallies[index];
            if property.when.is_empty() || tally.broken >= ENOUGH_FAILURES {
                continue;
            }
            if !property.is_invariant() {
                let is_due = may_retry || may_try && !self.tried.contains(&(index, screen));
                if probe.is_free() && is_due && applies(property, probe.subject)? {
                    candidates.push(index);
                }
            } else if is_new_state && applies(property, probe.subject)? {
                // Nearly always it holds, which takes no step to see.
                let holds = all_hold(&property.steps, probe.subject)?;
                tally.add(if holds { Trial::Held } else { run(property, probe.subject)? });
            }
        }
        if let Some(index) = probe.random.choice(candidates) {
            self.tried.insert((index, screen));
            self.tallies[index].add(run(&self.properties[index], probe.subject)?);
        }
        Ok(())
    }
}

/// Runs `property` from here if it applies, and reports it if it does not go through.
pub fn run(property: &Property, subject: &mut dyn Subject) -> Result<Trial> {
    // A check waits for the app's work, after which the `when` may no longer hold.
    if !subject.last().outcome.busy.is_empty() {
        subject.await_work()?;
    }
    if !applies(property, subject)? || is_in_the_way(property, &subject.last().outcome.screen) {
        return Ok(Trial::NotApplicable);
    }

    for (index, action) in property.steps.iter().enumerate() {
        let Some(class) = subject.take(action, Author::Borrowed)? else {
            let action = action.without_input();
            return Ok(Trial::Refused(format!("{action} is on a control to avoid")));
        };
        if class.is_ok() {
            continue;
        }
        let outcome = &subject.last().outcome;
        let told = brief(format_args!("{} {}", outcome.action, outcome.status));
        let sighting = |verdict: &str| Sighting {
            which: Some(told.clone()),
            property: Some(
                Property { steps: property.steps[..=index].to_vec(), ..property.clone() }.into(),
            ),
            ..Sighting::new(&property.title, format_args!("{verdict}: {}", property.title))
                .about(&property.title)
        };

        return Ok(match class {
            Class::Failed if action.check().is_some() => {
                subject.report(sighting("Does not hold"));
                Trial::Broken
            }
            Class::Crashed => Trial::Crashed(told),
            Class::Unknown => Trial::Unknown(told),
            _ => {
                // A model's `when` is a guess, so nobody need hear of a state that it did not mean.
                if class == Class::Refused && property.origin == Origin::Invariant {
                    subject.report(sighting("Cannot be carried out").lead());
                }
                Trial::Refused(told)
            }
        });
    }
    Ok(Trial::Held)
}

fn applies(property: &Property, subject: &mut dyn Subject) -> Result<bool> {
    for check in &property.when {
        if !subject.holds(check)? {
            return Ok(false);
        }
    }
    Ok(subject.last().class != Class::Crashed)
}

/// Whether each of `steps` is a check that holds now.
fn all_hold(steps: &[Action], subject: &mut dyn Subject) -> Result<bool> {
    for step in steps {
        if step.check().map(|check| subject.holds(check)).transpose()? != Some(true) {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Whether a person would close a menu or a dialog before the property's first action.
fn is_in_the_way(property: &Property, screen: &Screen) -> bool {
    let first = property.steps.iter().find(|step| !step.is_passive());
    let matches = first.and_then(Action::target).map(|target| target.matches(screen));
    match matches.as_deref() {
        None => false,
        Some([]) => has_popup(screen),
        Some(matches) => matches.iter().all(|&index| screen[index].covered),
    }
}

impl Trial {
    pub fn is_failure(&self) -> bool {
        matches!(self, Self::Broken | Self::Crashed(_))
    }
}

impl Tally {
    pub fn add(&mut self, trial: Trial) {
        match trial {
            Trial::NotApplicable => {}
            Trial::Held => self.held += 1,
            Trial::Broken => self.broken += 1,
            Trial::Crashed(why) => {
                self.broken += 1;
                self.crash.get_or_insert(why);
            }
            Trial::Refused(why) => _ = self.refusal.get_or_insert(why),
            Trial::Unknown(why) => _ = self.unknown.get_or_insert(why),
        }
    }

    pub fn merge(&mut self, other: Self) {
        self.held += other.held;
        self.broken += other.broken;
        self.crash = self.crash.take().or(other.crash);
        self.refusal = self.refusal.take().or(other.refusal);
        self.unknown = self.unknown.take().or(other.unknown);
    }
}

//! How a monitor takes steps of its own.

use std::hash::Hash;
use std::time::Duration;

use fastrand::Rng;
use llm_schema::{Action, Check, Node, Outcome, Screen};
use rustc_hash::FxHashMap;

use super::{Host, Sighting};
use crate::error::{Error, Result};
use crate::fingerprint::hash;
use crate::record::{Author, Class, Record, Step};

/// Long enough for a debounce or a short task.
pub const PAUSE: Action = Action::Wait(Duration::from_secs(5));
/// Long enough for a notice to go away.
pub const REST: Action = Action::Wait(Duration::from_secs(30));

/// A running app, and whatever is picking its steps.
pub trait Subject {
    fn host(&self) -> Host;

    /// The last step or look.
    fn last(&self) -> &Record;

    /// The steps of this launch that have gone through.
    fn steps(&self) -> &[Step];

    /// Takes a step, unless it is on a control to avoid or no more steps can be taken.
    fn take(&mut self, action: &Action, author: Author) -> Result<Option<Class>>;

    /// Whether `check` holds now. That takes no step.
    fn holds(&mut self, check: &Check) -> Result<bool>;

    /// Looks once the app's work is done.
    fn await_work(&mut self) -> Result<()>;

    /// Reports a broken property.
    fn report(&mut self, sighting: Sighting);

    /// Takes a step of the explorer's choosing. A script has no explorer, and takes none.
    fn roam(&mut self) -> Result<()> {
        Ok(())
    }

    /// Has the explorer type likely values into the first few empty inputs.
    fn fill(&mut self) -> Result<()> {
        Ok(())
    }

    /// Has the explorer start the app afresh once the monitor has taken its steps.
    fn end_launch(&mut self) {}
}

/// An occasion for a monitor to take steps.
#[derive(Clone, Copy)]
pub enum Cue<'a> {
    /// The app has just been launched.
    Start,
    /// Another step is about to be picked, on the screen with this fingerprint.
    Screen(u64),
    /// A widget has just been used.
    Used(&'a Use),
}

/// An action on a widget that was carried out, and that no monitor had asked for.
pub struct Use {
    pub action: Action,
    /// The widget as it was before.
    pub node: Node,
    pub before: Screen,
    pub outcome: Outcome,
}

/// Why a monitor's steps end early.
#[derive(Debug)]
pub enum Halt {
    /// A step did not go through, so the rest would show nothing.
    Refused,
    Error(Error),
}

/// How often each experiment has been made.
#[derive(Clone, Default)]
pub struct Tries {
    earlier: FxHashMap<u64, u32>,
    /// The tries of this copy.
    new: FxHashMap<u64, u32>,
}

/// Lets monitors take steps on one cue. Once one of them has, nothing is due for the others.
pub struct Probe<'a> {
    pub subject: &'a mut dyn Subject,
    pub random: &'a mut Rng,
    tries: &'a mut Tries,
    /// It is off while the explorer is in the middle of something, such as a form.
    pub may_interrupt: bool,
    /// How many steps had gone through at the cue.
    steps: usize,
}

impl<'a> Probe<'a> {
    pub fn new(
        subject: &'a mut dyn Subject,
        random: &'a mut Rng,
        tries: &'a mut Tries,
        may_interrupt: bool,
    ) -> Self {
        Self { steps: subject.steps().len(), subject, random, tries, may_interrupt }
    }

    pub fn screen(&self) -> Screen {
        self.subject.last().outcome.screen.clone()
    }

    /// Whether steps would interrupt nothing.
    pub fn is_free(&self) -> bool {
        self.may_interrupt && !self.has_acted()
    }

    fn has_acted(&self) -> bool {
        self.subject.steps().len() > self.steps
    }

    /// Counts a try of `experiment`, and tells whether it is one of the first `most`.
    pub fn is_due(&mut self, experiment: impl Hash, most: u32) -> bool {
        if self.has_acted() {
            return false;
        }
        let (key, Tries { earlier, new }) = (hash(experiment), &mut *self.tries);
        let is_due = [earlier.get(&key), new.get(&key)].into_iter().flatten().sum::<u32>() < most;
        if is_due {
            *new.entry(key).or_default() += 1;
        }
        is_due
    }

    /// Takes steps, up to one that is not carried out.
    pub fn take(&mut self, actions: impl IntoIterator<Item = Action>) -> Result<(), Halt> {
        for action in actions {
            if self.subject.take(&action, Author::Explorer)? != Some(Class::Done) {
                return Err(Halt::Refused);
            }
        }
        Ok(())
    }

    /// Takes this many steps of the explorer's choosing.
    pub fn roam(&mut self, steps: usize) -> Result<()> {
        (0..steps).try_for_each(|_| self.subject.roam())
    }
}

impl Tries {
    /// Takes in the tries that a `copy` has made.
    pub fn add(&mut self, copy: &Self) {
        for (experiment, count) in &copy.new {
            *self.earlier.entry(*experiment).or_default() += count;
        }
    }

    /// Makes each experiment due once more.
    pub fn allow_one_more(&mut self) {
        self.earlier.retain(|_, count| {
            *count -= 1;
            *count > 0
        });
    }
}

impl Halt {
    /// Keeps the error of `provoked`, if it has one.
    pub fn error(provoked: Result<(), Self>) -> Result<()> {
        match provoked {
            Ok(()) | Err(Self::Refused) => Ok(()),
            Err(Self::Error(error)) => Err(error),
        }
    }
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Error(error)
    }
}

//! What the launches so far have taught.

use std::sync::Arc;

use llm_schema::{Action, Chord};

use super::corpus::{Corpus, Entry, Feature};
use super::inputs::replies::Sample;
use super::inputs::{Fields, Typed};
use super::moves::{Move, Moves, Trial};
use crate::coverage::RegionId;
use crate::fingerprint::ControlKey;
use crate::monitor::Tries;
use crate::record::Step;

/// An app that asks for each of its items by another address has no end of them.
const MOST_TRIGGERS: usize = 256;

#[derive(Clone, Default)]
pub struct Knowledge {
    pub corpus: Corpus,
    /// The ways that a model is shown. No launch starts from them.
    pub sights: Corpus,
    pub moves: Moves,
    pub fields: Fields,
    /// The common shortcuts that have done something in this app.
    pub chords: Vec<Chord>,
    /// The actions that have hung the app.
    pub hangs: Vec<Action>,
    /// How often the monitors have made each of their experiments.
    pub tries: Tries,
    pub triggers: Vec<Arc<Trigger>>,
}

/// A step that has led to a request with a good reply.
pub struct Trigger {
    /// Equal for the same kind of request from the same screen.
    pub key: u64,
    /// There is none for a request at the app's start.
    pub step: Option<Step>,
    pub sample: Sample,
}

/// One thing that a launch has shown. It learns that at once, and the search when it has ended.
pub enum Lesson {
    Reached(Arc<Entry>),
    Sighted(Arc<Entry>),
    /// A step has reached these, and ended the app.
    Ended(Vec<Feature>),
    Tried(Trial),
    Rated {
        place: u64,
        moves: Arc<[Move]>,
        appeal: f32,
    },
    /// This text has reached new code, or got through its form.
    Accepted(Typed),
    /// These regions have run in answer to the text in a field.
    Read {
        field: ControlKey,
        regions: Vec<RegionId>,
    },
    Worked(Chord),
    Hung(Action),
    Requested(Arc<Trigger>),
}

impl Knowledge {
    pub fn wants_trigger(&self, key: u64) -> bool {
        self.triggers.len() < MOST_TRIGGERS && self.triggers.iter().all(|known| known.key != key)
    }

    pub fn learn(&mut self, lesson: &Lesson) {
        match lesson {
            Lesson::Reached(entry) => self.corpus.add(entry),
            Lesson::Sighted(entry) => self.sights.add(entry),
            Lesson::Ended(features) => self.corpus.note(features),
            Lesson::Tried(trial) => self.moves.learn(trial),
            Lesson::Rated { place, moves, appeal } => self.moves.rate(*place, moves, *appeal),
            Lesson::Accepted(typed) => self.fields.accept(typed),
            Lesson::Read { field, regions } => self.fields.add_readers(*field, regions),
            Lesson::Hung(action) => self.hangs.push(action.clone()),
            Lesson::Requested(trigger) => {
                self.triggers.extend(self.wants_trigger(trigger.key).then(|| trigger.clone()));
            }
            Lesson::Worked(chord) if self.chords.contains(chord) => {}
            Lesson::Worked(chord) => self.chords.push(chord.clone()),
        }
    }
}

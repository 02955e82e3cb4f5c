//! Where the explorer has been, and so what is worth trying next.

use llm_schema::Screen;
use rustc_hash::{FxHashMap, FxHashSet};

use super::choices::Choice;
use crate::fingerprint::{hash, text_hash};

/// How much of a screen's appeal rubs off on a choice that leads to it.
const REACH: f32 = 0.8;
/// How many names one line of code gets credit for. Beyond that they are rows of data.
const MOST_NAMES: usize = 16;

/// A kind of step, whichever row it is taken in.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Move(u64);

#[derive(Default)]
pub(super) struct Map {
    names: FxHashMap<u64, FxHashSet<u64>>,
    moves: FxHashMap<Move, Usage>,
    edges: FxHashMap<(u64, Move), Edge>,
    /// For each screen, the appeal of its best choice when it was last seen.
    appeals: FxHashMap<u64, f32>,
}

#[derive(Default)]
struct Usage {
    tries: u32,
    /// How much of its appeal it has lost by ending the app.
    harm: u32,
}

#[derive(Default)]
struct Edge {
    tries: u32,
    leads_to: Option<u64>,
}

impl Map {
    pub fn step(&mut self, screen: &Screen, choice: &Choice) -> Move {
        let name = choice.node.map(|index| text_hash(&screen[index].name)).filter(|name| {
            let known = self.names.entry(choice.site).or_default();
            known.contains(name) || known.len() < MOST_NAMES && known.insert(*name)
        });
        Move(hash((choice.verb, choice.site, name)))
    }

    /// How much there is to learn from `move` on the screen `place`, there or further on.
    pub fn appeal(&self, place: u64, step: Move, promise: f32) -> f32 {
        let (tries, harm) = self.moves.get(&step).map_or((0, 0), |usage| (usage.tries, usage.harm));
        let edge = self.edges.get(&(place, step));

        let here = 1.0 / (1 + edge.map_or(0, |edge| edge.tries)) as f32;
        let anywhere = 3.0 / (1 + tries) as f32;
        let beyond =
            edge.and_then(|edge| self.appeals.get(&edge.leads_to.filter(|&next| next != place)?));

        (promise * (here.sqrt() + anywhere)).max(REACH * beyond.unwrap_or(&0.0)) / (1 + harm) as f32
    }

    pub fn rate(&mut self, place: u64, appeal: f32) {
        self.appeals.insert(place, appeal);
    }

    pub fn take(&mut self, place: u64, step: Move) {
        self.moves.entry(step).or_default().tries += 1;
        self.edges.entry((place, step)).or_default().tries += 1;
    }

    pub fn arrive(&mut self, from: u64, step: Move, at: u64) {
        self.edges.entry((from, step)).or_default().leads_to = Some(at);
    }

    pub fn punish(&mut self, step: Move, harm: u32) {
        self.moves.entry(step).or_default().harm += harm;
    }

    /// Whether a plan should leave `move` out, because it keeps ending the app.
    pub fn is_harmful(&self, step: Move) -> bool {
        self.moves.get(&step).is_some_and(|usage| usage.harm >= 20)
    }
}

//! Where the explorer has been, and so what is worth trying next.

use llm_schema::Screen;
use rustc_hash::{FxHashMap, FxHashSet};

use super::choices::Choice;
use crate::rules::{digest, letters};

/// How much of a screen's appeal rubs off on a choice that leads to it.
const REACH: f32 = 0.8;
/// How many names one line of code gets credit for. Beyond that they are rows of data.
const MOST_NAMES: usize = 16;

/// A kind of step, whichever row it is taken in.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Deed(u64);

#[derive(Default)]
pub(super) struct Map {
    names: FxHashMap<u64, FxHashSet<u64>>,
    deeds: FxHashMap<Deed, Record>,
    edges: FxHashMap<(u64, Deed), Edge>,
    /// For each screen, the appeal of its best choice when it was last seen.
    appeals: FxHashMap<u64, f32>,
}

#[derive(Default)]
struct Record {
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
    pub fn deed(&mut self, screen: &Screen, choice: &Choice) -> Deed {
        let name = choice.node.map(|index| letters(&screen[index].name)).filter(|name| {
            let known = self.names.entry(choice.site).or_default();
            known.contains(name) || known.len() < MOST_NAMES && known.insert(*name)
        });
        Deed(digest((choice.verb, choice.site, name)))
    }

    /// How much there is to learn from `deed` on the screen `place`, there or further on.
    pub fn appeal(&self, place: u64, deed: Deed, promise: f32) -> f32 {
        let (tries, harm) =
            self.deeds.get(&deed).map_or((0, 0), |record| (record.tries, record.harm));
        let edge = self.edges.get(&(place, deed));

        let here = 1.0 / (1 + edge.map_or(0, |edge| edge.tries)) as f32;
        let anywhere = 3.0 / (1 + tries) as f32;
        let beyond =
            edge.and_then(|edge| self.appeals.get(&edge.leads_to.filter(|&next| next != place)?));

        (promise * (here.sqrt() + anywhere)).max(REACH * beyond.unwrap_or(&0.0)) / (1 + harm) as f32
    }

    pub fn rate(&mut self, place: u64, appeal: f32) {
        self.appeals.insert(place, appeal);
    }

    pub fn take(&mut self, place: u64, deed: Deed) {
        self.deeds.entry(deed).or_default().tries += 1;
        self.edges.entry((place, deed)).or_default().tries += 1;
    }

    pub fn arrive(&mut self, from: u64, deed: Deed, at: u64) {
        self.edges.entry((from, deed)).or_default().leads_to = Some(at);
    }

    pub fn punish(&mut self, deed: Deed, harm: u32) {
        self.deeds.entry(deed).or_default().harm += harm;
    }

    /// Whether a plan should leave `deed` out, because it keeps ending the app.
    pub fn is_harmful(&self, deed: Deed) -> bool {
        self.deeds.get(&deed).is_some_and(|record| record.harm >= 20)
    }
}

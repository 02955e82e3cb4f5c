//! What has come of each kind of step, and so which is worth trying next.

use std::hash::Hash;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::fingerprint::hash;

/// How much of a screen's appeal rubs off on a move that leads to it.
const REACH: f32 = 0.8;
/// After this many tries with no find, a move has lost half of its weight.
const BARREN_TRIES: f32 = 12.0;
/// The promise of a move that should always do something.
const SURE: f32 = 0.8;
/// How many usual steps a costly move counts as at least.
const COSTLY: f32 = 10.0;
/// The harm from which on a stage leaves a move out.
const GRAVE_HARM: u32 = 20;
/// Limits that keep memory level. Past them, moves and screens count as untried again.
const MOST_EDGES: usize = 100_000;
const MOST_USAGES: usize = 20_000;
const MOST_PLACES: usize = 4096;

/// A kind of step, on whichever screen it is taken.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Move {
    id: u64,
    /// What it shares with its like, as with the same button in another row.
    family: u64,
    /// How likely it is to do anything, beside a click on a button.
    pub promise: f32,
    /// Whether it is slow even where time does not count, and makes each way that it is in slow.
    is_costly: bool,
}

/// One try of a move.
pub struct Trial {
    pub taken: Move,
    /// The screens before and after it.
    pub from: u64,
    pub to: u64,
    pub gain: Gain,
    /// How bad it is that it ended the app, if it did.
    pub harm: u32,
    /// What it took: seconds where time counts, and else steps.
    pub cost: f32,
}

/// The most that a try has led to.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Gain {
    #[default]
    Nothing,
    /// `update` has received a message.
    Heard,
    Effect,
    NewScreen,
    NewCode,
}

#[derive(Clone, Default)]
pub struct Moves {
    usages: FxHashMap<u64, Usage>,
    families: FxHashMap<u64, Family>,
    edges: FxHashMap<(u64, u64), Edge>,
    places: FxHashMap<u64, Place>,
    /// A running estimate of the median cost of a step.
    usual_cost: f32,
}

#[derive(Clone, Copy, Default)]
struct Usage {
    tries: u32,
    /// How many of them had an effect. One that the app only heard of counts half.
    effects: f32,
    /// The tries since its last find.
    barren: u32,
    /// From 0 to 1, how much of its last tries has reached new code.
    luck: f32,
    harm: u32,
    cost: f32,
    leads_to: Option<u64>,
}

#[derive(Clone, Copy, Default)]
struct Family {
    /// How many of its moves have been tried, and how many of those found something at once.
    tried: u32,
    fruitful: u32,
}

#[derive(Clone, Copy, Default)]
struct Edge {
    tries: u32,
    leads_to: Option<u64>,
}

#[derive(Clone)]
struct Place {
    moves: Arc<[Move]>,
    /// That of its best move when it was last seen.
    appeal: f32,
}

impl Move {
    pub fn new(kind: impl Hash, promise: f32) -> Self {
        let id = hash(kind);
        Self { id, family: id, promise, is_costly: false }
    }

    pub fn costly(self) -> Self {
        Self { is_costly: true, ..self }
    }

    /// One of the like moves that this one stands for.
    pub fn member(self, which: impl Hash) -> Self {
        Self { id: hash((self.family, which)), ..self }
    }
}

impl Moves {
    /// How much there is to learn from `step` on the screen `place`, there or further on.
    pub fn appeal(&self, place: u64, step: Move) -> f32 {
        let (usage, edge) = (self.usage(step), self.edges.get(&(place, step.id)));
        let tries_here = edge.map_or(0, |edge| edge.tries);
        let here = (1.0 + tries_here as f32) * (1.0 + usage.barren as f32 / BARREN_TRIES);

        // A move that seemed unlikely to do anything is believed once it has.
        let promise = if usage.effects >= 1.0 { step.promise.max(0.4) } else { step.promise };
        // A control that does nothing needs several tries to be reported.
        let doubt = if step.promise >= SURE { 6.0 } else { 1.0 };
        let liveliness = (usage.effects + doubt) / (usage.tries as f32 + doubt);
        let liveliness = if edge.is_some() { liveliness } else { liveliness.sqrt() };
        let own = promise * (liveliness * (here.sqrt().recip() + self.novelty(step)) + usage.luck);

        let next = edge.map_or(usage.leads_to, |edge| edge.leads_to).filter(|&next| next != place);
        let beyond = next.and_then(|next| self.places.get(&next)).map_or(0.0, |next| next.appeal);
        let slowness = (usage.cost / (2.0 * self.usual_cost).max(f32::EPSILON)).max(1.0);
        let slowness = if step.is_costly { slowness.max(COSTLY) } else { slowness };
        own.max(REACH * beyond) / (1 + usage.harm) as f32 / slowness.cbrt()
    }

    /// How much the moves of `place` have left to show, if a move has ever been picked there.
    pub fn worth(&self, place: u64) -> Option<f32> {
        let worth = |step: &Move| {
            let is_untried_here = !self.edges.contains_key(&(place, step.id));
            let here = if is_untried_here { 0.05 } else { 0.0 };
            step.promise
                * ((self.novelty(*step) / 3.0).powi(2) + here + self.usage(*step).luck / 2.0)
        };
        Some(self.places.get(&place)?.moves.iter().map(worth).sum())
    }

    pub fn tries(&self, step: Move) -> u32 {
        self.usage(step).tries
    }

    /// Whether `step` keeps ending the app.
    pub fn is_harmful(&self, step: Move) -> bool {
        self.usage(step).harm >= GRAVE_HARM
    }

    /// The moves that were listed for `place` when it was first rated.
    pub fn at(&self, place: u64) -> Option<Arc<[Move]>> {
        self.places.get(&place).map(|place| place.moves.clone())
    }

    pub fn rate(&mut self, place: u64, moves: &Arc<[Move]>, appeal: f32) {
        if self.places.len() >= MOST_PLACES {
            self.places.clear();
        }
        self.places.insert(place, Place { moves: moves.clone(), appeal });
    }

    pub fn learn(&mut self, &Trial { taken, from, to, gain, harm, cost }: &Trial) {
        let (usage, is_find) = (self.usages.entry(taken.id).or_default(), gain > Gain::Effect);
        if usage.tries == 0 {
            let family = self.families.entry(taken.family).or_default();
            family.tried += 1;
            family.fruitful += u32::from(is_find);
        }
        usage.tries += 1;
        usage.effects += match gain {
            Gain::Nothing => 0.0,
            Gain::Heard => 0.5,
            _ => 1.0,
        };
        usage.barren = if is_find { 0 } else { usage.barren + 1 };
        usage.luck = 0.6 * usage.luck + if gain == Gain::NewCode { 0.4 } else { 0.0 };
        usage.harm += harm;
        usage.leads_to = Some(to).filter(|_| to != from);

        usage.cost += (cost - usage.cost) / usage.tries.min(4) as f32;
        self.usual_cost = match self.usual_cost {
            0.0 => cost,
            usual if cost > usual => usual * 1.05,
            usual => usual / 1.05,
        };

        if self.edges.len() >= MOST_EDGES {
            self.edges.clear();
        }
        if self.usages.len() >= MOST_USAGES {
            self.usages.retain(|_, usage| usage.harm > 0);
        }
        let edge = self.edges.entry((from, taken.id)).or_default();
        *edge = Edge { tries: edge.tries + 1, leads_to: Some(to) };
    }

    fn usage(&self, step: Move) -> Usage {
        self.usages.get(&step.id).copied().unwrap_or_default()
    }

    /// From 3 for a move that is untried, down to 0. The rows of a list lose it together, while each
    /// tab of a bar keeps its own for as long as the others lead somewhere new.
    fn novelty(&self, step: Move) -> f32 {
        let Family { tried, fruitful } =
            self.families.get(&step.family).copied().unwrap_or_default();
        let trust = ((fruitful + 2) as f32 / (tried + 1) as f32).min(1.0);
        3.0 * trust / (1 + self.usage(step).tries) as f32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn after(trials: impl IntoIterator<Item = (Move, Gain)>) -> Moves {
        let mut moves = Moves::default();
        for (taken, gain) in trials {
            moves.learn(&Trial { taken, from: 0, to: 0, gain, harm: 0, cost: 1.0 });
        }
        moves
    }

    #[test]
    fn a_move_appeals_by_what_it_has_gained() {
        let gains = [Gain::Nothing, Gain::Heard, Gain::Effect, Gain::NewScreen, Gain::NewCode];
        let all = gains.map(|gain| (Move::new(gain as u8, 1.0), gain));
        let moves = after(all.into_iter().cycle().take(25));

        let appeals = all.map(|(step, _)| moves.appeal(0, step));
        assert!(appeals.is_sorted_by(|less, more| less < more), "{appeals:?}");
    }

    #[test]
    fn an_untried_tab_appeals_more_than_an_untried_row() {
        let (tab, row) = (Move::new("tab", 1.0), Move::new("row", 1.0));
        let tabs = (0..8).map(|index| (tab.member(index), Gain::NewScreen));
        let moves = after(tabs.chain((0..8).map(|index| (row.member(index), Gain::Effect))));

        assert!(moves.appeal(0, tab.member(8)) > 2.0 * moves.appeal(0, row.member(8)));
    }
}

//! Decides where each launch starts, and how long it may go without a find.

use std::collections::VecDeque;
use std::sync::Arc;

use fastrand::Rng;
use llm_schema::Action;

use super::corpus::{Entry, Feature, Way};
use super::draw::draw;
use super::knowledge::Knowledge;
use crate::coverage::{Lines, Map};
use crate::engine::without_detours;
use crate::files::corpus::StoredEntry;
use crate::record::Step;

/// How many steps with no find end a launch. Short launches keep the ways short, and long ones
/// build up state.
const PATIENCES: [usize; 7] = [20, 20, 60, 20, 20, 20, LONGEST_PATIENCE];
const LONGEST_PATIENCE: usize = 120;
const SEED_PATIENCE: usize = 8;
/// After this many launches with no find, only more state can help, and the long ones last longer.
const LAUNCHES_A_STRETCH: usize = 4;
const MOST_STRETCH: usize = 4;
/// The chance of going on from new code, where there is any, rather than from a new screen.
const CODE_SHARE: f32 = 0.7;
/// The length of a way that halves its entry's weight.
const LONG_WAY: f32 = 15.0;
const SPLICE_ODDS: u8 = 6;
/// How many of a way's last steps its second try keeps.
const LAST_STEPS: usize = 10;

/// Steps from outside this search, which are taken once.
pub enum Seed {
    Path(Vec<Action>),
    /// An entry of the stored corpus, with its index there.
    Stored(usize, StoredEntry),
}

#[derive(Default)]
pub struct Start {
    pub way: Way,
    /// Whether a person or a model wrote those steps.
    pub is_written: bool,
    /// Whether a value in them may be changed.
    pub may_mutate: bool,
    /// The index of the stored entry that they are.
    pub stored: Option<usize>,
    /// How many steps with no find end the launch.
    pub patience: usize,
}

#[derive(Default)]
pub struct Scheduler {
    seeds: VecDeque<Seed>,
    /// The changed lines.
    aim: Lines,
    launches: usize,
    /// The launches since the last find.
    barren: usize,
}

impl Scheduler {
    /// Paths go before stored entries.
    pub fn add_seed(&mut self, seed: Seed) {
        let is_path = |seed: &Seed| matches!(seed, Seed::Path(_));
        let place =
            if is_path(&seed) { self.seeds.partition_point(is_path) } else { self.seeds.len() };
        self.seeds.insert(place, seed);
    }

    pub fn aim_at(&mut self, lines: Lines) {
        self.seeds.make_contiguous().sort_by_cached_key(|seed| match seed {
            Seed::Path(_) => None,
            Seed::Stored(_, entry) => Some(entry.lines.distance(&lines).unwrap_or(u32::MAX)),
        });
        self.aim = lines;
    }

    pub fn note_launch(&mut self, has_found: bool) {
        self.barren = if has_found { 0 } else { self.barren + 1 };
    }

    pub fn next(
        &mut self,
        known: &mut Knowledge,
        map: Option<&Map>,
        is_uniform: bool,
        random: &mut Rng,
    ) -> Start {
        let (turn, stretch) =
            (self.launches, MOST_STRETCH.min(1 + self.barren / LAUNCHES_A_STRETCH));
        let patience = match PATIENCES[turn % PATIENCES.len()] {
            LONGEST_PATIENCE => LONGEST_PATIENCE * stretch,
            patience => patience,
        };
        self.launches += 1;

        // A start with no way gives the monitors their turn on a fresh app.
        if is_uniform || turn % 5 == 0 && (turn > 0 || self.seeds.is_empty()) {
            return Start { patience, ..Start::default() };
        }
        let steps =
            |actions: Vec<Action>| actions.into_iter().map(Step::of).map(Arc::new).collect();
        match self.seeds.pop_front() {
            Some(Seed::Path(actions)) => {
                Start { way: steps(actions), is_written: true, patience, ..Start::default() }
            }
            Some(Seed::Stored(index, entry)) => Start {
                way: steps(entry.actions().collect()),
                stored: Some(index),
                patience: SEED_PATIENCE,
                ..Start::default()
            },
            None => {
                let (mut way, picks) = self.pick(known, map, random);
                // One entry's steps are taken in the state that another has left.
                if picks > 0 && random.u8(..SPLICE_ODDS) == 0 {
                    way.extend(self.pick(known, map, random).0);
                }
                Start { way, may_mutate: picks > 0, patience, ..Start::default() }
            }
        }
    }

    /// The way of an entry, and how often that has been picked before.
    fn pick(&self, known: &mut Knowledge, map: Option<&Map>, random: &mut Rng) -> (Way, u32) {
        let picked = self.draw(known, map, random).and_then(|id| known.corpus.pick(id));
        picked.map(|(entry, picks)| (trimmed(&entry.way, picks, random), picks)).unwrap_or_default()
    }

    /// The id of an entry. It favours those that are short, seldom picked, and near what is unreached.
    fn draw(&self, known: &Knowledge, map: Option<&Map>, random: &mut Rng) -> Option<usize> {
        let wants_code = map.is_some() && random.f32() < CODE_SHARE;
        let candidates = known.corpus.candidates();
        let candidates =
            candidates.filter(|(_, entry, _)| !wants_code || entry.regions().next().is_some());

        let weigh = |(id, entry, picks): (usize, &Entry, u32)| {
            let untried = known.moves.worth(entry.place).unwrap_or(2.0).min(6.0);
            let is_frontier = |region: &usize| known.corpus.is_new(Feature::Region(region + 1));
            let frontier = entry.regions().filter(is_frontier).take(8).count() as f32 / 4.0;
            let distance = map.filter(|_| !self.aim.is_empty());
            let distance = distance.and_then(|map| map.lines(entry.regions()).distance(&self.aim));
            let nearness = distance.map_or(0.0, |lines| 400.0 / (10 + lines) as f32);

            // The first try leaves the detours out.
            let length = entry.way.len() as f32;
            let cost = 1.0 + if picks == 0 { length.min(LONG_WAY) } else { length } / LONG_WAY;
            (id, (0.3 + untried + frontier).powi(2) * (1.0 + nearness) / (1 + picks) as f32 / cost)
        };
        draw(candidates.map(weigh), random)
    }
}

/// `way`, or a guess at a shorter one, when it has had this many `picks`. A guess that reaches as much
/// replaces the entry, and one that does not is still somewhere to search from.
fn trimmed(way: &[Arc<Step>], picks: u32, random: &mut Rng) -> Way {
    let (earlier, last) = way.split_at(way.len().saturating_sub(LAST_STEPS));
    match picks {
        0 => without_detours(way),
        1 if !earlier.is_empty() => [&without_detours(&way[..=earlier.len()]), &last[1..]].concat(),
        3.. if way.len() > 2 && random.u8(..3) == 0 => {
            let start = random.usize(..way.len() - 1);
            [&way[..start], &way[random.usize(start + 1..way.len())..]].concat()
        }
        _ => way.to_vec(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_stored_entry_nearest_to_a_change_is_replayed_first() {
        let mut scheduler = Scheduler::default();
        for (id, file, line) in [("help", "a.rs", 50), ("cart", "b.rs", 5), ("pay", "b.rs", 45)] {
            let action = format!("click #{id}").parse().unwrap();
            let lines = Lines::from_iter([(file, line..=line)]);
            scheduler.add_seed(Seed::Stored(0, StoredEntry::new([&action], lines)));
        }
        scheduler.aim_at(Lines::from_iter([("b.rs", 50..=52)]));

        let mut next = || scheduler.next(&mut Knowledge::default(), None, false, &mut Rng::new());
        let firsts = [(); 3].map(|()| next().way[0].action.to_string());
        assert_eq!(firsts, ["click #pay", "click #cart", "click #help"]);
    }
}

//! Picks a few screens that between them show all that the explorer has seen.

use std::collections::{BTreeMap, BTreeSet};

use llm_schema::{Role, Screen};

use crate::agent::draft::Sample;
use crate::app::App;
use crate::engine::{Step, shortest_way};
use crate::error::Result;
use crate::explore::choices::place_in_code;
use crate::parallel;
use crate::rules::{hash, text_hash};

const MOST_SEEN: usize = 500;
const MOST_SAMPLES: usize = 12;

/// The shortest way that was taken to each screen.
#[derive(Default)]
pub struct Survey(BTreeMap<u64, Seen>);

struct Seen {
    parts: BTreeSet<u64>,
    way: Vec<Step>,
}

impl Survey {
    pub fn see(&mut self, place: u64, screen: &Screen, way: &[Step]) {
        if self.0.get(&place).map_or(self.0.len() < MOST_SEEN, |seen| way.len() < seen.way.len()) {
            self.0.insert(place, Seen { parts: parts(screen), way: way.to_vec() });
        }
    }

    pub fn merge(&mut self, other: Self) {
        for (place, theirs) in other.0 {
            if self.0.get(&place).is_none_or(|ours| theirs.way.len() < ours.way.len()) {
                self.0.insert(place, theirs);
            }
        }
    }

    /// The first screen, and then each time the one with most that is new, nearest first.
    pub fn samples(self, app: &App, jobs: usize) -> Result<Vec<Sample>> {
        let (mut chosen, mut shown) = (Vec::new(), BTreeSet::new());
        let mut next = self.0.values().min_by_key(|seen| seen.way.len());

        while let Some(seen) = next.filter(|_| chosen.len() < MOST_SAMPLES) {
            let news = &seen.parts - &shown;
            shown.extend(&news);
            chosen.push((news, &seen.way));

            let worth =
                |seen: &&Seen| (seen.parts.difference(&shown).count(), usize::MAX - seen.way.len());
            next = self.0.values().max_by_key(worth).filter(|seen| worth(seen).0 > 0);
        }

        let ways = parallel::map(&chosen, jobs, |_, (news, way)| {
            shortest_way(app, way, |it| parts(it).is_superset(news))
        })?;
        let mut samples: Vec<_> =
            ways.into_iter().flatten().map(|(way, screen)| Sample { way, screen }).collect();
        samples.sort_by_key(|sample| sample.way.len());
        Ok(samples)
    }
}

/// The code that built each widget. Rows of data are all alike in that.
fn parts(screen: &Screen) -> BTreeSet<u64> {
    let nodes = screen
        .nodes()
        .iter()
        .enumerate()
        .filter(|(_, it)| it.is_reachable() && !it.role.is_layout());
    let part = |(index, node): (usize, &llm_schema::Node)| {
        hash((
            place_in_code(screen, index),
            (node.role == Role::Button).then(|| text_hash(&node.name)),
        ))
    };
    nodes.map(part).collect()
}

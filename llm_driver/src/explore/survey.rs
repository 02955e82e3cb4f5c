//! Picks a few screens that between them show all that the explorer has seen.

use std::collections::{BTreeMap, BTreeSet};

use crate::agent::draft::Sample;
use crate::app::App;
use crate::cutoff::Cutoff;
use crate::engine::{Step, shortest_way};
use crate::error::Result;
use crate::fingerprint::Fingerprint;
use crate::parallel;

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
    pub fn see(&mut self, fingerprint: &Fingerprint, way: &[Step]) {
        let place = fingerprint.key();
        if self.0.get(&place).map_or(self.0.len() < MOST_SEEN, |seen| way.len() < seen.way.len()) {
            self.0.insert(place, Seen { parts: parts(fingerprint), way: way.to_vec() });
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
    pub fn samples(
        self,
        app: &App,
        jobs: usize,
        shrinking: Option<&Cutoff>,
    ) -> Result<Vec<Sample>> {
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

        let app = &app.clone().with_messages();
        let ways = parallel::map(&chosen, jobs, |_, (news, way)| {
            shortest_way(app, way, shrinking, |screen| {
                parts(&Fingerprint::of(screen)).is_superset(news)
            })
        })?;
        let mut samples: Vec<_> =
            ways.into_iter().flatten().map(|(way, screen)| Sample { way, screen }).collect();
        samples.sort_by_key(|sample| sample.way.len());
        Ok(samples)
    }
}

fn parts(fingerprint: &Fingerprint) -> BTreeSet<u64> {
    fingerprint.widgets().collect()
}

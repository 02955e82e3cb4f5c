//! Picks the ways of the search that a model has not been shown, and takes them again.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::desk::{Desk, Played};
use crate::agent::story::Seen;
use crate::engine::{Author, Record, Step, without_detours};
use crate::error::Result;
use crate::fingerprint::{Fingerprint, outcome_kind};
use crate::monitor::Subject;
use crate::search::{Entry, Feature, Search};

/// How many ways are picked at a time.
const BATCH: usize = 4;
/// What a kind of widget or outcome is worth, beside the root of the count of new regions.
const SIGHT_WORTH: f32 = 1.5;
/// The length of a way that halves its worth.
const LONG_WAY: f32 = 4.0;
/// A way that is worth less takes more tokens than it tells, as one of 30 steps to one new outcome does.
const LEAST_WORTH: f32 = 0.045;

#[derive(Default)]
pub(super) struct Tour {
    visited: FxHashSet<Feature>,
    /// Where the ways of this prompt have been. Another way there needs no screen of its own.
    places: FxHashSet<u64>,
}

impl Tour {
    pub fn begin_prompt(&mut self) {
        self.places.clear();
    }

    /// The few ways that show the most for their length, beyond what has been `seen`.
    pub fn next<'a>(&mut self, search: &'a Search, seen: &Seen) -> Vec<&'a Entry> {
        let pick = |_| {
            let rated = search.sights().map(|entry| (self.worth(entry, seen), entry));
            let (_, best) = rated
                .filter(|(worth, _)| *worth >= LEAST_WORTH)
                .max_by(|a, b| a.0.total_cmp(&b.0))?;
            self.visited.extend(&best.features);
            self.places.insert(best.place);
            Some(best)
        };
        (0..BATCH).map_while(pick).collect()
    }

    fn worth(&self, entry: &Entry, seen: &Seen) -> f32 {
        let (mut regions, mut sights) = (0.0_f32, 0.0_f32);
        for feature in entry.features.iter().filter(|feature| !self.visited.contains(feature)) {
            match feature {
                Feature::Region(_) => regions += 1.0,
                Feature::Sight(kind) if !seen.contains(kind) => sights += 1.0,
                _ => {}
            }
        }
        let starts = entry.way.last().and_then(|step| step.place);
        let is_near = starts.into_iter().chain([entry.place]).any(|at| self.places.contains(&at));
        let nearness = if is_near { 2.0 } else { 1.0 };
        (regions.sqrt() + SIGHT_WORTH * sights.sqrt()) * nearness
            / (LONG_WAY + entry.way.len() as f32)
    }
}

/// Takes the way of each entry again, without its detours if that reaches as much.
pub(super) fn replay(desk: &Desk<'_>, entries: &[&Entry]) -> Result<Vec<Played>> {
    let take = |way: &[Arc<Step>]| {
        desk.launch(&desk.app, |player| {
            for step in way {
                if let Some(action) = step.adapted(player.screen(), &desk.app.options.avoid) {
                    player.take(&action, Author::Explorer)?;
                }
            }
            Ok(())
        })
    };
    let launches = desk.each(entries, |entry| {
        let direct = without_detours(&entry.way);
        let shorter = if direct.len() < entry.way.len() { take(&direct)? } else { None };
        match shorter.filter(|(played, ())| reaches(played, entry)) {
            None => take(&entry.way),
            shorter => Ok(shorter),
        }
    })?;
    Ok(launches.into_iter().flatten().map(|(played, ())| played).collect())
}

fn reaches(played: &Played, entry: &Entry) -> bool {
    let Some(Record { outcome, .. }) = played.history.last() else { return false };
    let kinds =
        Seen::from_iter(Fingerprint::of(&outcome.screen).widgets().chain([outcome_kind(outcome)]));
    entry.features.iter().all(|feature| match feature {
        Feature::Region(id) => played.regions.contains(*id),
        Feature::Sight(kind) | Feature::Screen(kind) => kinds.contains(kind),
    })
}

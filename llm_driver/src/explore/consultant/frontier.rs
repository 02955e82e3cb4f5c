//! Shows a model where the search is stuck, and takes the steps that it answers with.

use rustc_hash::FxHashSet;

use super::desk::{Desk, LONGEST_MEMO, State};
use super::{source, tour};
use crate::agent::frontier::{self, Answer, Excerpt, Round};
use crate::agent::story::{Detail, Seen, Story};
use crate::coverage::{Gap, LineTable, Lines, Map};
use crate::error::Result;
use crate::search::Entry;
use crate::text::{clip, count};

/// The search is stuck if it has added less than this share to its lines since the last pause.
const LEAST_GROWTH: f64 = 0.1;
/// The second call mends the tries of the first.
const CALLS_A_PAUSE: usize = 2;
/// Branches that were not taken: how many a prompt has, and how many lines of each and before it.
const MOST_BRANCHES: usize = 24;
const BRANCH_LINES: u32 = 7;
const LINES_BEFORE: u32 = 2;
const MOST_UNENTERED: usize = 12;
const MOST_UNUSED: usize = 12;
const STORY_SIZE: usize = 8_000;
const MOST_WAYS: usize = 6;
// What one reply may ask for.
const MOST_TRIES: usize = 20;
const MOST_READS: usize = 4;
const READ_LINES: u32 = 50;

#[derive(Default)]
pub(super) struct Frontier {
    /// How many lines had run at the last pause.
    covered: usize,
    /// The file and the first line of each gap that has been shown.
    shown: FxHashSet<(String, u32)>,
    memo: String,
    // What the next prompt has to tell.
    story: Story,
    seen: Seen,
    results: Vec<String>,
    reads: Vec<String>,
}

impl Frontier {
    /// Asks for steps, if the search is stuck when this `share` of it is done.
    pub fn push(
        &mut self,
        share: f64,
        desk: &mut Desk<'_>,
        state: &mut State<'_, '_>,
    ) -> Result<()> {
        let app = desk.app.clone();
        let Some(map) = app.map().filter(|_| frontier::is_allowed(desk.client)) else {
            return Ok(());
        };
        let table = |state: &State<'_, '_>| map.table(&state.walked.reached.regions);
        let is_stuck = (table(state).covered() as f64) < self.covered as f64 * (1.0 + LEAST_GROWTH);

        for _ in 0..if is_stuck { CALLS_A_PAUSE } else { 0 } {
            if !desk.may_ask(share) || !self.call(map, &table(state), desk, state)? {
                break;
            }
        }
        self.covered = table(state).covered();
        Ok(())
    }

    /// Makes one call and acts on the reply. It tells whether another is worth making.
    fn call(
        &mut self,
        map: &Map,
        table: &LineTable,
        desk: &mut Desk<'_>,
        state: &mut State<'_, '_>,
    ) -> Result<bool> {
        let entered = map.entered(&state.walked.reached.regions);
        let (mut branches, unentered): (Vec<_>, Vec<_>) =
            table.gaps().into_iter().partition(|gap| entered.contains(&first_line(gap)));
        branches.retain(|gap| !self.shown.contains(&(gap.file.to_owned(), *gap.lines.start())));
        branches.truncate(MOST_BRANCHES / (1 + self.reads.len()));
        if branches.is_empty() && self.results.is_empty() && self.reads.is_empty() {
            return Ok(false);
        }
        self.shown.extend(branches.iter().map(|gap| (gap.file.to_owned(), *gap.lines.start())));
        self.add_nearest_ways(map, &branches, desk, state)?;

        let read = |place: &String| {
            let (file, line) = place.trim().rsplit_once(':')?;
            let line: u32 = line.split('-').next()?.parse().ok()?;
            source::excerpt(map, table, file, line..=line.saturating_add(READ_LINES))
        };
        let branch = |Gap { file, lines, .. }: &Gap<'_>| {
            let (first, last) = (*lines.start(), *lines.end());
            source::excerpt(
                map,
                table,
                file,
                first.saturating_sub(LINES_BEFORE)..=last.min(first + BRANCH_LINES),
            )
        };
        let heading = |gap: &Gap<'_>| {
            let Excerpt { place, text } =
                source::excerpt(map, table, gap.file, *gap.lines.start()..=*gap.lines.start())?;
            Some(Excerpt { place: format!("{place} ({})", count(gap.count, "line")), text })
        };
        let controls = state.walked.reached.coverage(&[]).controls.into_iter();
        let round = Round {
            excerpts: self
                .reads
                .iter()
                .filter_map(read)
                .chain(branches.iter().filter_map(branch))
                .collect(),
            unentered: unentered.iter().filter_map(heading).take(MOST_UNENTERED).collect(),
            unused: controls
                .filter(|control| control.uses == 0)
                .map(|control| control.example)
                .take(MOST_UNUSED)
                .collect(),
            screens: &self.story.passages,
            results: &self.results,
            memo: &self.memo,
        };
        let briefing = desk.briefing();
        let answer = frontier::ask(desk.client, &briefing, &round, &mut desk.log)?;

        (self.story, self.seen, self.results, self.reads) = Default::default();
        match desk.count_miss(answer)? {
            Some(answer) => self.act_on(answer, desk, state),
            None => Ok(false),
        }
    }

    /// Tells of the first screen, and of the ways that have come nearest to these `gaps`.
    fn add_nearest_ways(
        &mut self,
        map: &Map,
        gaps: &[Gap<'_>],
        desk: &mut Desk<'_>,
        state: &State<'_, '_>,
    ) -> Result<()> {
        let entries =
            Vec::from_iter(state.search.sights().map(|entry| (entry, map.lines(entry.regions()))));
        let mut nearest: Vec<&Entry> = Vec::new();
        for gap in gaps.iter().map(first_line) {
            let distances =
                entries.iter().filter_map(|(entry, lines)| Some((lines.distance(&gap)?, *entry)));
            let entry = distances.min_by_key(|(distance, entry)| (*distance, entry.way.len()));
            let is_elsewhere =
                |entry: &&Entry| nearest.iter().all(|other| other.place != entry.place);
            let entry = entry.map(|(_, entry)| entry).filter(is_elsewhere);
            nearest.extend(entry);
        }
        nearest.truncate(MOST_WAYS);

        let start = desk.launch(&desk.app, |_| Ok(()))?.map(|(played, ())| played);
        for (index, played) in start.into_iter().chain(tour::replay(desk, &nearest)?).enumerate() {
            if index == 0 || self.story.size() < STORY_SIZE {
                self.story.tell(
                    "",
                    &played.history,
                    Detail::News,
                    (&mut desk.marks, &mut self.seen),
                );
            }
        }
        Ok(())
    }

    fn act_on(
        &mut self,
        Answer { mut tries, read, memo }: Answer,
        desk: &mut Desk<'_>,
        state: &mut State<'_, '_>,
    ) -> Result<bool> {
        self.memo = clip(&memo, LONGEST_MEMO);
        self.reads = read.into_iter().take(MOST_READS).collect();
        tries.truncate(MOST_TRIES);

        for (number, attempt) in (1..).zip(desk.each(&tries, |steps| desk.attempt(steps))?) {
            let result = attempt.map(|mut played| {
                let lines = count(desk.absorb(&mut played, state), "new line");
                let Some(last) = played.history.last() else { return lines };
                // The screen on which a try has failed is the one to mend it on.
                if self.story.size() < STORY_SIZE / 2 && !last.class.is_ok() {
                    let known = (&mut desk.marks, &mut self.seen);
                    self.story.tell(
                        &format!("Your try {number}"),
                        &played.history,
                        Detail::News,
                        known,
                    );
                }
                clip(
                    &format!(
                        "{lines}; it ended with {}: {}",
                        last.outcome.action, last.outcome.status
                    ),
                    300,
                )
            });
            self.results.push(format!("Try {number}: {}", result.unwrap_or_else(|reason| reason)));
        }
        Ok(!(tries.is_empty() && self.reads.is_empty()))
    }
}

fn first_line(gap: &Gap<'_>) -> Lines {
    Lines::from_iter([(gap.file, *gap.lines.start()..=*gap.lines.start())])
}

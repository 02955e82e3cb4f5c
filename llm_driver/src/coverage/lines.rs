//! Some lines of an app's source.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

/// For each file, the first and the last line of each run, in order.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Lines(BTreeMap<String, Vec<(u32, u32)>>);

impl Lines {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn runs(&self) -> impl Iterator<Item = (&str, RangeInclusive<u32>)> {
        let files = self.0.iter();
        files
            .flat_map(|(file, runs)| runs.iter().map(move |&(first, last)| (&**file, first..=last)))
    }

    pub fn count(&self) -> usize {
        self.runs().map(|(_, lines)| lines.count()).sum()
    }

    /// How many lines lie between the nearest of these and of `other`, if they share a file.
    pub fn distance(&self, other: &Self) -> Option<u32> {
        let gaps = self.runs().flat_map(|(file, ours)| {
            other.0.get(file).into_iter().flatten().map(move |&(first, last)| {
                first.saturating_sub(*ours.end()).max(ours.start().saturating_sub(last))
            })
        });
        gaps.min()
    }

    /// Whether all of `other` is among these.
    pub fn contains(&self, other: &Self) -> bool {
        other.runs().all(|(file, theirs)| {
            let mut ours = self.0.get(file).into_iter().flatten();
            ours.any(|(first, last)| first <= theirs.start() && theirs.end() <= last)
        })
    }

    /// The lines that are among `other` too.
    #[must_use]
    pub fn common(&self, other: &Self) -> Self {
        let overlaps = self.runs().flat_map(|(file, ours)| {
            let theirs = other.0.get(file).into_iter().flatten();
            theirs
                .map(move |&(first, last)| (file, first.max(*ours.start())..=last.min(*ours.end())))
        });
        overlaps.filter(|(_, lines)| !lines.is_empty()).collect()
    }

    #[must_use]
    pub fn union(&self, other: &Self) -> Self {
        self.runs().chain(other.runs()).collect()
    }
}

impl<'a> FromIterator<(&'a str, RangeInclusive<u32>)> for Lines {
    fn from_iter<Runs: IntoIterator<Item = (&'a str, RangeInclusive<u32>)>>(runs: Runs) -> Self {
        let mut files: BTreeMap<&str, Vec<(u32, u32)>> = BTreeMap::new();
        for (file, lines) in runs {
            files.entry(file).or_default().push(lines.into_inner());
        }
        for runs in files.values_mut() {
            runs.sort_unstable();
            runs.dedup_by(|(first, last), (_, end)| {
                let is_joined = *first <= end.saturating_add(1);
                *end = if is_joined { *last.max(end) } else { *end };
                is_joined
            });
        }
        Self(files.into_iter().map(|(file, runs)| (file.to_owned(), runs)).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn runs_that_touch_are_joined() {
        let lines =
            Lines::from_iter([("a.rs", 9..=9), ("a.rs", 1..=5), ("a.rs", 2..=3), ("a.rs", 6..=7)]);
        assert_eq!(Vec::from_iter(lines.runs()), [("a.rs", 1..=7), ("a.rs", 9..=9)]);
        assert_eq!(lines.count(), 8);
    }

    #[test]
    fn only_lines_of_one_file_have_a_distance() {
        let ours = Lines::from_iter([("a.rs", 10..=20)]);
        let to = |file, lines| ours.distance(&Lines::from_iter([(file, lines)]));
        assert_eq!(
            [to("a.rs", 1..=7), to("a.rs", 15..=30), to("b.rs", 15..=15)],
            [Some(3), Some(0), None]
        );
    }
}

//! Which lines of code have run, and the LCOV format for that.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::ops::RangeInclusive;

/// For each line of each file that has code, whether it has run.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct LineTable(BTreeMap<String, BTreeMap<u32, bool>>);

/// Lines of code that have not run, with none between them that has.
#[derive(Debug, PartialEq)]
pub struct Gap<'a> {
    pub file: &'a str,
    pub lines: RangeInclusive<u32>,
    /// How many of them have code.
    pub count: usize,
}

impl LineTable {
    pub fn add(&mut self, file: &str, lines: RangeInclusive<u32>, has_run: bool) {
        if !self.0.contains_key(file) {
            self.0.insert(file.to_owned(), BTreeMap::new());
        }
        if let Some(known) = self.0.get_mut(file) {
            lines.for_each(|line| *known.entry(line).or_default() |= has_run);
        }
    }

    pub fn merge(&mut self, other: &Self) {
        for (file, lines) in &other.0 {
            lines.iter().for_each(|(&line, &has_run)| self.add(file, line..=line, has_run));
        }
    }

    /// Whether `line` has run, if it has code.
    pub fn has_run(&self, file: &str, line: u32) -> Option<bool> {
        self.0.get(file)?.get(&line).copied()
    }

    pub fn total(&self) -> usize {
        self.0.values().map(BTreeMap::len).sum()
    }

    pub fn covered(&self) -> usize {
        self.0.values().map(covered).sum()
    }

    /// How much has run, rounded down.
    pub fn percent(&self) -> usize {
        self.covered() * 100 / self.total().max(1)
    }

    /// The largest first.
    pub fn gaps(&self) -> Vec<Gap<'_>> {
        let mut gaps = Vec::new();
        for (file, lines) in &self.0 {
            let lines = Vec::from_iter(lines);
            for run in lines.split(|(_, has_run)| **has_run).filter(|run| !run.is_empty()) {
                gaps.push(Gap { file, lines: *run[0].0..=*run[run.len() - 1].0, count: run.len() });
            }
        }
        gaps.sort_by_key(|gap| std::cmp::Reverse(gap.count));
        gaps
    }

    /// A line that has run counts as having run once.
    pub fn to_lcov(&self) -> String {
        let mut text = String::new();
        for (file, lines) in &self.0 {
            let _ = writeln!(text, "SF:{file}");
            for (line, has_run) in lines {
                let _ = writeln!(text, "DA:{line},{}", u8::from(*has_run));
            }
            let _ = writeln!(text, "LF:{}\nLH:{}\nend_of_record", lines.len(), covered(lines));
        }
        text
    }

    /// Reads what [`to_lcov`](Self::to_lcov) has written, unless that is damaged.
    pub fn from_lcov(text: &str) -> Option<Self> {
        let (mut table, mut file) = (Self::default(), None);
        for record in text.lines() {
            match record.split_once(':') {
                Some(("SF", name)) => file = Some(name),
                Some(("DA", data)) => {
                    let (line, count) = data.split_once(',')?;
                    let (line, count): (u32, u64) = (line.parse().ok()?, count.parse().ok()?);
                    table.add(file?, line..=line, count > 0);
                }
                _ if record == "end_of_record" => file = None,
                _ => {}
            }
        }
        (file.is_none() && table.total() > 0).then_some(table)
    }
}

fn covered(lines: &BTreeMap<u32, bool>) -> usize {
    lines.values().filter(|has_run| **has_run).count()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn table() -> LineTable {
        let mut table = LineTable::default();
        for (lines, has_run) in [(1..=2, false), (2..=2, true), (4..=5, false), (9..=9, false)] {
            table.add("src/a.rs", lines, has_run);
        }
        table
    }

    #[test]
    fn a_gap_reaches_over_lines_with_no_code() {
        let gap = |lines, count| Gap { file: "src/a.rs", lines, count };
        assert_eq!(table().gaps(), [gap(4..=9, 3), gap(1..=1, 1)]);
    }

    #[test]
    fn lcov_is_read_back_unless_it_is_cut_short() {
        let text = table().to_lcov();
        assert!(text.starts_with("SF:src/a.rs\nDA:1,0\nDA:2,1\n") && text.contains("LF:5\nLH:1\n"));
        assert_eq!(LineTable::from_lcov(&text), Some(table()));
        assert_eq!(LineTable::from_lcov(&text[..26]), None);
    }
}

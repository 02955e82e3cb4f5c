//! Findings that one edit would mend are shown as one.
//!
//! Only what is written or printed is grouped. Each finding is confirmed, silenced and compared by
//! itself, so none can hide another.

use std::mem;

use super::finding::Standing;
use super::{Finding, Report};

impl Report {
    /// The same report, in which the first finding of each cause holds the others in its `also`, and
    /// the differences stand apart.
    pub(crate) fn grouped(mut self) -> Self {
        for finding in mem::take(&mut self.findings) {
            match self.findings.iter_mut().find(|first| first.shares_cause(&finding)) {
                Some(first) => first.also.push(finding),
                None => self.findings.push(finding),
            }
        }
        if let Some(differences) = &mut self.differences {
            differences.extend(
                self.findings.extract_if(.., |found| found.standing() == Standing::Difference),
            );
        }
        self
    }

    /// The same report with each finding by itself.
    pub(super) fn ungrouped(mut self) -> Self {
        let differences = self.differences.as_mut().map(mem::take).unwrap_or_default();
        for mut first in mem::take(&mut self.findings).into_iter().chain(differences) {
            let others = mem::take(&mut first.also);
            self.findings.push(first);
            self.findings.extend(others);
        }
        self
    }
}

impl Finding {
    fn shares_cause(&self, other: &Self) -> bool {
        self.cause.is_some()
            && self.cause == other.cause
            && (self.standing(), self.severity) == (other.standing(), other.severity)
            && (&self.cases, &self.silenced) == (&other.cases, &other.silenced)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::finding::tests::{crash, sighting};
    use crate::report::{Kind, Silence};

    fn icon(icon: &str, line: u32) -> Finding {
        sighting(Kind::Unlabelled, icon, icon, line).caused_by_line("")
    }

    /// How many findings each group has.
    fn sizes(findings: Vec<Finding>) -> Vec<usize> {
        let report = Report { findings, ..Report::default() }.grouped();
        report.findings.iter().map(|first| 1 + first.also.len()).collect()
    }

    #[test]
    fn the_buttons_of_one_helper_are_one_finding_and_those_of_another_are_not() {
        assert_eq!(sizes(vec![icon("a", 1), icon("b", 2), icon("c", 1)]), [2, 1]);
    }

    #[test]
    fn two_crashes_at_one_line_stay_two() {
        assert_eq!(sizes(vec![crash("no printer"), crash("no paper")]), [1, 1]);
    }

    #[test]
    fn a_silenced_finding_takes_no_other_with_it() {
        let silenced = Finding { silenced: Some("known".into()), ..icon("a", 1) };
        assert_eq!(sizes(vec![silenced, icon("b", 1), icon("c", 1)]), [1, 2]);
    }

    #[test]
    fn a_silence_names_one_finding_by_its_id_and_all_by_their_cause() {
        let all = [icon("a", 1), icon("b", 1), icon("c", 2)];
        let covered = |name: &str| {
            let silence = Silence { rule: None, finding: Some(name.into()), reason: String::new() };
            all.each_ref().map(|finding| silence.covers(finding))
        };
        assert_eq!(covered(&all[0].id), [true, false, false]);
        assert_eq!(covered(all[0].cause.as_ref().unwrap()), [true, true, false]);
    }

    #[test]
    fn a_report_that_is_read_has_each_finding_again() {
        let report = Report { findings: vec![icon("a", 1), icon("b", 1)], ..Report::default() };
        assert_eq!(report.clone().grouped().ungrouped(), report);
    }
}

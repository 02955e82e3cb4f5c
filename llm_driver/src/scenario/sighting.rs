//! Turns what the rules have seen in all the cases into findings, trying each cause once.

use std::collections::BTreeMap;

use super::player::Played;
use super::{Error, Suite};
use crate::hunt::Court;
use crate::parallel;
use crate::report::Finding;

impl Suite {
    /// Gives each case the findings that it showed, and fails it for those that are severe enough.
    pub(super) fn try_sightings(&self, played: &mut [Played], jobs: usize) -> Result<(), Error> {
        let mut witnesses: BTreeMap<u64, Vec<usize>> = BTreeMap::new();
        for (place, played) in played.iter().enumerate() {
            for cause in played.docket.causes() {
                witnesses.entry(cause).or_default().push(place);
            }
        }

        let witnesses: Vec<_> = witnesses.into_iter().collect();
        let findings = parallel::map(&witnesses, jobs, |_, (cause, places)| {
            let Played { app, rules, docket, .. } = &played[places[0]];
            let court = Court { app, rules, config: &self.config };
            court.try_cause(docket, *cause)
        })?;

        for ((_, places), finding) in witnesses.iter().zip(findings) {
            for (&place, finding) in places.iter().filter_map(|it| Some(it).zip(finding.as_ref())) {
                played[place].case.charge(finding, self.options.run.fail_on);
                played[place].findings.push(Finding { count: 1, ..finding.clone() });
            }
        }
        Ok(())
    }
}

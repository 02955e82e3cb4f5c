//! How a run differs from an earlier one.

use serde::{Deserialize, Serialize};

use super::{Finding, Report, Verdict};

/// How a run differs from an earlier one. Only confirmed findings that are not silenced count.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Comparison {
    /// The ids of the findings that the earlier run lacked.
    pub new: Vec<String>,
    /// The ids of the findings that both runs have.
    pub still_there: Vec<String>,
    /// The findings that are gone, and whose cases now get through.
    pub fixed: Vec<Gone>,
    /// The findings that are gone, but whose cases did not run, or did not get through.
    pub unproven: Vec<Gone>,
    /// How many cases the earlier run passed.
    pub passed_before: usize,
    /// How many cases it had.
    pub cases_before: usize,
}

/// A finding that only the earlier run has.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Gone {
    /// Its id.
    pub id: String,
    /// What was wrong.
    pub title: String,
}

impl Comparison {
    pub(crate) fn between(before: &Report, now: &Report) -> Self {
        let counts = |finding: &&Finding| finding.confirmed && finding.silenced.is_none();
        let has = |report: &Report, it: &Finding| {
            report.findings.iter().filter(counts).any(|own| own.is_still(it))
        };

        let (still_there, new): (Vec<_>, Vec<_>) =
            now.findings.iter().filter(counts).partition(|it| has(before, it));
        let ids = |findings: Vec<&Finding>| findings.iter().map(|it| it.id.clone()).collect();

        let gone = before.findings.iter().filter(counts).filter(|it| !has(now, it));
        let (fixed, unproven): (Vec<_>, Vec<_>) = gone.partition(|it| {
            !now.findings.iter().any(|own| own.is_still(it)) && was_retried(it, before, now)
        });
        let brief = |findings: Vec<&Finding>| {
            findings
                .iter()
                .map(|it| Gone { id: it.id.clone(), title: before.headline(it) })
                .collect()
        };

        Self {
            new: ids(new),
            still_there: ids(still_there),
            fixed: brief(fixed),
            unproven: brief(unproven),
            passed_before: before.count(Verdict::Passed),
            cases_before: before.cases.len(),
        }
    }
}

/// Whether each case that showed `finding` has got through again. A scenario stops at its first
/// failure, so one that still fails may never have come to the place.
fn was_retried(finding: &Finding, before: &Report, now: &Report) -> bool {
    before.cases.iter().filter(|case| finding.is_from(case)).all(|old| {
        now.cases.iter().filter(|case| case.name == old.name).any(|case| match now.coverage {
            // The explorer goes on past what it finds, but not if the app will not even start.
            Some(_) => {
                case.status != Verdict::Undecided
                    && !now.partial
                    && now.stats.steps >= before.stats.steps
            }
            // A rule may fail a case whose every bullet has held.
            None => {
                case.status == Verdict::Passed
                    || !case.bullets.is_empty()
                        && case.bullets.iter().all(|it| it.status == Verdict::Passed)
            }
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::{Bullet, Case, Kind};

    /// A run in which each of these cases has passed, or else has failed for the crash named.
    fn run(cases: &[(&str, Option<&str>)]) -> Report {
        let mut report = Report::default();
        for &(name, crash) in cases {
            let status = if crash.is_some() { Verdict::Failed } else { Verdict::Passed };
            report.cases.push(Case::new(name, status, ""));
            report.findings.extend(crash.map(|title| Finding {
                confirmed: true,
                cases: vec![name.into()],
                ..Finding::new(Kind::Crash, title, Vec::new())
            }));
        }
        report
    }

    #[test]
    fn a_finding_is_fixed_only_if_its_case_has_got_through_again() {
        let before = run(&[
            ("a", Some("index 3")),
            ("b", Some("mended")),
            ("c", Some("masked")),
            ("d", Some("skipped")),
        ]);
        let now = run(&[("a", Some("index 4")), ("b", None), ("c", Some("earlier"))]);
        let Comparison { new, still_there, fixed, unproven, .. } =
            Comparison::between(&before, &now);
        let titles = |gone: Vec<Gone>| gone.into_iter().map(|it| it.title).collect::<Vec<_>>();

        assert_eq!(
            [still_there, new].concat(),
            now.findings.iter().map(|it| &*it.id).collect::<Vec<_>>()
        );
        assert_eq!(titles(fixed), ["mended"]);
        assert_eq!(titles(unproven), ["masked", "skipped"]);
    }

    #[test]
    fn a_case_that_fails_for_another_reason_proves_a_fix_if_all_its_bullets_held() {
        let mut now = run(&[("a", Some("other"))]);
        let held = Bullet::new("x".into(), Verdict::Passed);
        now.cases[0].bullets.push(held);

        assert_eq!(Comparison::between(&run(&[("a", Some("old"))]), &now).fixed.len(), 1);
    }

    #[test]
    fn an_exploration_proves_a_fix_only_if_it_has_gone_as_far() {
        let explore = |crash, steps, partial| {
            let mut report = Report { partial, ..run(&[("explore", Some(crash))]) };
            report.coverage = Some(Default::default());
            report.stats.steps = steps;
            report
        };
        let fixed = |now| Comparison::between(&explore("old", 500, false), &now).fixed.len();

        assert_eq!(fixed(explore("other", 500, false)), 1);
        assert_eq!(fixed(explore("other", 10, false)), 0);
        assert_eq!(fixed(explore("other", 500, true)), 0);
    }
}

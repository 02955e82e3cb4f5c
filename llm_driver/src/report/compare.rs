//! Works out how a run differs from an earlier one.

use super::finding::Standing;
use super::{Case, Comparison, Finding, Gone, Kind, Report, Verdict};

impl Comparison {
    pub(super) fn between(before: &Report, now: &Report) -> Self {
        let mut comparison = Self {
            passed_before: before.count(Verdict::Passed),
            cases_before: before.cases.len(),
            ..Self::default()
        };

        let mut known = Vec::new();
        for bug in before.findings.iter().filter(|finding| before.is_bug(finding)) {
            let again = now.sightings_of(bug);
            let gone = Gone { id: bug.id.clone(), title: before.headline(bug) };
            if again.is_empty() && now.has_retried(bug, before) {
                comparison.fixed.push(gone);
            } else if !again.iter().any(|finding| now.is_bug(finding) || is_lead(finding)) {
                comparison.unproven.push(gone);
            }
            known.extend(again.into_iter().map(|finding| &finding.id));
        }

        for finding in &now.findings {
            let (id, is_bug, is_lead) = (&finding.id, now.is_bug(finding), is_lead(finding));
            if (is_bug || is_lead) && known.contains(&id) {
                comparison.still_there.push(id.clone());
            } else if is_bug {
                comparison.new.push(id.clone());
            } else if is_lead && !before.findings.iter().any(|old| old.is_still(finding)) {
                comparison.new_leads.push(id.clone());
            }
        }

        let has_new_bug = |case: &Case| {
            let mut new = now.findings.iter().filter(|bug| comparison.new.contains(&bug.id));
            new.any(|bug| now.is_failed_by(case, bug))
        };
        let cases = now.cases.iter().filter(|case| fails_anew(case, before) && !has_new_bug(case));
        comparison.new_failures = cases.map(|case| case.name.clone()).collect();
        comparison
    }
}

impl Report {
    /// Whether one of its findings is confirmed, or has failed a case all the same.
    fn is_bug(&self, finding: &Finding) -> bool {
        finding.standing() == Standing::Confirmed
            || self.cases.iter().any(|case| self.is_failed_by(case, finding))
    }

    /// Those of its findings that are the `earlier` one.
    fn sightings_of(&self, earlier: &Finding) -> Vec<&Finding> {
        let same: Vec<_> = self.findings.iter().filter(|own| own.is_still(earlier)).collect();
        if same.is_empty() && !self.retried.contains(&earlier.id) {
            return Vec::from_iter(self.findings.iter().find(|own| own.may_be(earlier)));
        }
        same
    }

    /// Whether this run has looked for a `finding` of the run `before` where that run saw it.
    fn has_retried(&self, finding: &Finding, before: &Self) -> bool {
        let is_repeated =
            |old: &Case| self.cases.iter().any(|case| self.repeats(case, old, finding.kind));
        let mut cases = before.cases.iter().filter(|case| finding.is_from(case)).peekable();

        self.retried.contains(&finding.id) || cases.peek().is_some() && cases.all(is_repeated)
    }

    /// Whether `case` got through all that `old` did, while it was watched for bugs of `kind`.
    fn repeats(&self, case: &Case, old: &Case, kind: Kind) -> bool {
        let is_watched = !self.off.contains(&kind)
            && case.unchecked.iter().all(|unchecked| unchecked.kind != kind)
            && (kind != Kind::ModelNote
                || case.stats.as_ref().unwrap_or(&self.stats).model_calls > 0);

        // A scenario stops at its first failure, and a rule may fail one whose every bullet has held.
        // An exploration takes other steps each time, so that it passes proves nothing.
        let is_through = match &case.bullets[..] {
            [] => case.status == Verdict::Passed && self.coverage.is_none(),
            bullets => {
                case.status == Verdict::Passed
                    || bullets.iter().all(|bullet| bullet.status == Verdict::Passed)
            }
        };
        let still_has = |text| case.bullets_with(Verdict::Passed).any(|held| held == text);

        case.name == old.name
            && is_watched
            && is_through
            && old.bullets_with(Verdict::Failed).all(still_has)
    }
}

fn is_lead(finding: &Finding) -> bool {
    finding.standing() == Standing::Lead
}

/// Whether `case` fails, and in the run `before` did not, or not at the same bullet.
fn fails_anew(case: &Case, before: &Report) -> bool {
    let earlier: Vec<_> = before.cases.iter().filter(|old| old.name == case.name).collect();
    let failed_alike = |old: &&Case| {
        let failed_too = |text| old.bullets_with(Verdict::Failed).any(|failed| failed == text);
        old.status == Verdict::Failed && case.bullets_with(Verdict::Failed).all(failed_too)
    };
    case.status == Verdict::Failed && !earlier.is_empty() && !earlier.iter().any(failed_alike)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::finding::tests::crash;
    use crate::report::{Bullet, Unchecked};

    /// A run in which each of these cases has passed, or else has failed for the crash named.
    fn run(cases: &[(&str, Option<&str>)]) -> Report {
        let mut report = Report::default();
        for &(name, crash) in cases {
            let status = if crash.is_some() { Verdict::Failed } else { Verdict::Passed };
            report.cases.push(Case::new(name, status, crash.unwrap_or_default()));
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
    fn an_exploration_proves_a_fix_only_by_retrying_the_finding() {
        let before = run(&[("explore", Some("old"))]);
        let mut now = Report { coverage: Some(Default::default()), ..run(&[("explore", None)]) };
        assert_eq!(Comparison::between(&before, &now).unproven.len(), 1);

        now.retried.push(before.findings[0].id.clone());
        assert_eq!(Comparison::between(&before, &now).fixed.len(), 1);
    }

    #[test]
    fn a_finding_that_nothing_looked_for_is_not_fixed() {
        let fixed = |kind, change: fn(&mut Report)| {
            let (mut before, mut now) = (run(&[("a", Some("old"))]), run(&[("a", None)]));
            before.findings[0].kind = kind;
            change(&mut now);
            Comparison::between(&before, &now).fixed.len()
        };
        let in_a_window = |now: &mut Report| {
            now.cases[0].unchecked.push(Unchecked { kind: Kind::Clipped, reason: String::new() });
        };

        assert_eq!(fixed(Kind::Clipped, in_a_window), 0);
        assert_eq!(fixed(Kind::Crash, in_a_window), 1);
        assert_eq!(fixed(Kind::Unnamed, |now| now.off.push(Kind::Unnamed)), 0);
        assert_eq!(fixed(Kind::ModelNote, |_| {}), 0);
        assert_eq!(fixed(Kind::ModelNote, |now| now.stats.model_calls = 1), 1);
    }

    #[test]
    fn deleting_the_bullet_that_failed_fixes_nothing() {
        let (mut before, mut now) = (run(&[("a", Some("old"))]), run(&[("a", None)]));
        before.cases[0].bullets.push(Bullet::new("Pay".into(), Verdict::Failed));
        assert_eq!(Comparison::between(&before, &now).unproven.len(), 1);

        now.cases[0].bullets.push(Bullet::new("Pay".into(), Verdict::Passed));
        assert_eq!(Comparison::between(&before, &now).fixed.len(), 1);
    }

    #[test]
    fn a_case_that_newly_fails_is_new_whatever_older_finding_it_has() {
        let new_failures = |before, now| Comparison::between(before, now).new_failures;
        let ending = |status| {
            let mut report = run(&[("a", Some("old")), ("b", None)]);
            report.cases[0].bullets.push(Bullet::new("Pay".into(), status));
            report
        };
        let (held, broken) = (ending(Verdict::Passed), ending(Verdict::Failed));
        let spread = run(&[("a", Some("old")), ("b", Some("old")), ("added", Some("old"))]);
        let other = run(&[("a", Some("old")), ("b", Some("other"))]);

        assert_eq!(new_failures(&held, &broken), ["a"]);
        assert_eq!(new_failures(&held, &spread), ["b"]);
        assert!(new_failures(&broken, &broken).is_empty());
        assert!(new_failures(&held, &other).is_empty(), "its finding is what is new");
    }

    #[test]
    fn a_crash_that_did_not_recur_is_new_if_it_fails_its_case() {
        let mut now = run(&[("a", Some("rare"))]);
        now.findings[0].confirmed = false;
        assert_eq!(Comparison::between(&run(&[("a", Some("old"))]), &now).new.len(), 1);
    }

    fn report_of(findings: &[&Finding]) -> Report {
        Report { findings: findings.iter().copied().cloned().collect(), ..Report::default() }
    }

    #[test]
    fn a_second_crash_at_one_line_is_new_even_beside_a_report_with_no_subjects() {
        let (print, save) = (crash("there is no printer"), crash("the document was lost"));
        let stored = Finding { id: print.aliases[0].clone(), aliases: Vec::new(), ..print.clone() };

        for earlier in [&print, &stored] {
            let comparison =
                Comparison::between(&report_of(&[earlier]), &report_of(&[&save, &print]));
            assert_eq!([comparison.new, comparison.still_there], [[&*save.id], [&*print.id]]);
        }
        let other_data = report_of(&[&crash("there is no printer called Tea")]);
        assert!(Comparison::between(&report_of(&[&stored]), &other_data).new.is_empty());
    }

    #[test]
    fn a_lead_is_never_a_new_bug_and_never_a_fix() {
        let bug = crash("boom");
        let lead = Finding { lead: true, confirmed: false, ..bug.clone() };
        let sizes = |before: &[&Finding], now: &[&Finding]| {
            let now = Report { retried: vec![bug.id.clone()], ..report_of(now) };
            let Comparison { new, new_leads, still_there, fixed, .. } =
                Comparison::between(&report_of(before), &now);
            [new.len(), new_leads.len(), still_there.len(), fixed.len()]
        };

        assert_eq!(sizes(&[], &[&lead]), [0, 1, 0, 0]);
        assert_eq!(sizes(&[&lead], &[&lead]), [0, 0, 0, 0]);
        assert_eq!(sizes(&[&lead], &[]), [0, 0, 0, 0]);
        assert_eq!(sizes(&[&lead], &[&bug]), [1, 0, 0, 0]);
        assert_eq!(sizes(&[&bug], &[&lead]), [0, 0, 1, 0]);
    }
}

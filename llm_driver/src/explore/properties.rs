//! Says how each property has fared.

use super::scripts::Scripts;
use crate::engine::{Run, Verified};
use crate::files::scenario::Scenario;
use crate::monitor::{Origin, Property};
use crate::monitors::broken_property::Tally;
use crate::report::{Case, Severity, Verdict};
use crate::text::count;

/// The verdict on a property that no finding breaks, and the reason.
fn verdict(property: &Property, tally: &Tally) -> (Verdict, String) {
    let reason = match tally {
        Tally { unknown: Some(why), .. } => format!("a check could not be evaluated: {why}"),
        Tally { crash: Some(why), .. } => format!("the app did not survive its steps: {why}"),
        Tally { held: 0, refusal: Some(why), .. } => {
            format!("untested, as its steps never went through: {why}")
        }
        // A model's `when` is a guess, so its draft counts wherever it does go through.
        Tally { refusal: Some(why), .. } if property.origin == Origin::Invariant => format!(
            "its steps did not go through in every state in which it applies: {why}\n\
             mend the app, or narrow the `when:`"
        ),
        Tally { held: 0, .. } => "untested, as its `when:` never held".into(),
        Tally { held, .. } => {
            return (Verdict::Passed, format!("it held in {}", count(*held, "state")));
        }
    };
    (Verdict::Undecided, reason)
}

/// A case for each property, given the `findings` that break some.
pub(super) fn cases(
    scripts: &Scripts,
    tallies: &[Tally],
    findings: &[(Option<String>, Verified)],
    fail_on: Severity,
) -> Vec<Case> {
    let case = |(index, (property, scenario)): (usize, &(Property, Scenario))| {
        let title = &property.title;
        let mut proofs = findings.iter().filter(|(_, verified)| !verified.finding.lead);
        let case = match proofs.find(|(broken, _)| broken.as_ref() == Some(title)) {
            Some((_, verified)) if verified.finding.is_rejected() => {
                Case::new(title, Verdict::Undecided, "a review found it mistaken")
            }
            Some((_, verified)) => {
                match Run::default().case(title, std::slice::from_ref(verified), fail_on) {
                    Case { status: Verdict::Passed, .. } => Case::new(
                        title,
                        Verdict::Passed,
                        format!("this fails no run: {}", verified.finding.title),
                    ),
                    case => case,
                }
            }
            None => {
                let (verdict, reason) =
                    verdict(property, &tallies.get(index).cloned().unwrap_or_default());
                Case::new(title, verdict, reason)
            }
        };
        Case { source: Some(scenario.source()), tags: scenario.tags.clone(), ..case }
    };
    scripts.properties.iter().enumerate().map(case).collect()
}

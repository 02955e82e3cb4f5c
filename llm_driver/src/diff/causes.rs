//! Makes one difference of those that have one cause.

use crate::report::{Finding, Kind, Report};

/// Keeps the differences that were confirmed, shortest first, and names their causes. It gives the
/// count of those that there was no time to replay, but for those that are likely to be the clock's.
pub(super) fn gather(report: &mut Report) -> usize {
    let is_difference = |finding: &mut Finding| finding.kind == Kind::Difference;
    let (mut confirmed, open): (Vec<_>, Vec<_>) =
        report.findings.extract_if(.., is_difference).partition(|finding| finding.confirmed);
    confirmed.sort_by_key(|finding| finding.steps.len());

    // Each starts as its own cause, and joins that of any other with which it shares a sign.
    let mut causes = Vec::from_iter(0..confirmed.len());
    for (ours, theirs) in
        (0..confirmed.len()).flat_map(|ours| (0..ours).map(move |theirs| (ours, theirs)))
    {
        if shares_a_sign(&confirmed[ours], &confirmed[theirs]) {
            let (first, second) =
                (causes[ours].min(causes[theirs]), causes[ours].max(causes[theirs]));
            causes.iter_mut().filter(|cause| **cause == second).for_each(|cause| *cause = first);
        }
    }
    for (index, cause) in causes.into_iter().enumerate() {
        confirmed[index].cause = Some(format!("{}-cause", confirmed[cause].id));
    }

    let is_new = |finding: &&Finding| !confirmed.iter().any(|known| shares_a_sign(known, finding));
    let unreplayed = open.iter().filter(|finding| !finding.lead).filter(is_new).count();
    report.findings.extend(confirmed);
    report.differences = Some(Vec::new());
    unreplayed
}

fn shares_a_sign(ours: &Finding, theirs: &Finding) -> bool {
    let baselines = ours.evidence.baseline.as_ref().zip(theirs.evidence.baseline.as_ref());
    baselines
        .is_some_and(|(ours, theirs)| ours.signs.iter().any(|sign| theirs.signs.contains(sign)))
}

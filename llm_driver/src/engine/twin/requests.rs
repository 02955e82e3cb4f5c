//! How two builds differ in what they send.

use llm_schema::quote;

use super::effects::first_edit;
use super::variance::{Aspect, Variance, portable_data, shape};
use crate::app::Session;
use crate::text::clip;

/// The most characters of a request's first line in a title.
const LONGEST: usize = 100;

/// The requests of the last step that only one build has sent. Their order does not count.
pub(super) fn compare(sessions: [&Session; 2]) -> Vec<Variance> {
    let [mut theirs, mut ours] = sessions.map(|session| {
        let sent = session.network().into_iter().flat_map(|network| network.latest());
        // How many tries fit in a step is up to the machine.
        let sent = sent.filter(|exchange| exchange.failures == 0);
        let mut sent = Vec::from_iter(sent.map(|one| portable_data(&one.lines().join("\n"))));
        sent.sort();
        sent
    });
    ours.retain(|own| {
        let same = theirs.iter().position(|other| other == own);
        same.map(|index| theirs.remove(index)).is_none()
    });

    let mut all = Vec::new();
    for own in ours {
        let alike = theirs.iter().position(|other| subject(other) == subject(&own));
        all.extend(match alike.map(|index| theirs.remove(index)) {
            Some(other) => {
                first_edit(&other, &own).map(|sides| variance(&own, "has changed", sides))
            }
            None => Some(variance(&own, "is now sent", [String::new(), first_line(&own)])),
        });
    }
    let gone =
        |other: &String| variance(other, "is no longer sent", [first_line(other), String::new()]);
    all.into_iter().chain(theirs.iter().map(gone)).collect()
}

fn variance(request: &str, change: &str, sides: [String; 2]) -> Variance {
    let subject = subject(request);
    let title = format!("the request {} {change}", quote(&clip(subject, LONGEST)));
    Variance::new(Aspect::Request, (shape(subject), change), title, sides)
}

fn first_line(request: &str) -> String {
    request.lines().next().unwrap_or_default().to_owned()
}

/// Its method, and its address without the query.
fn subject(request: &str) -> &str {
    request.split(['?', '\n']).next().unwrap_or(request)
}

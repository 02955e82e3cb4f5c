//! Lets the build whose threads or child processes were slower catch up, before the two are compared.

use std::collections::BTreeSet;
use std::mem;

use llm_schema::{Outcome, Status};
use rustc_hash::FxHashSet;

use super::variance::reading;
use crate::app::Session;
use crate::error::Result;
use crate::fingerprint::{hash, text_hash};

/// The gaps between the two builds that have been waited for in this launch. One that has lasted is
/// no lag, and must not slow each later step.
#[derive(Default)]
pub(super) struct Lags(FxHashSet<u64>);

impl Lags {
    /// Gives both builds time for their work, if that may be why the outcomes of a step differ.
    pub fn even_out(&mut self, sides: [(&mut Session, &mut Outcome); 2]) -> Result<()> {
        if sides.iter().all(|(_, outcome)| outcome.busy.is_empty()) {
            return Ok(());
        }
        let [theirs, ours] = sides.each_ref().map(|(session, outcome)| {
            let texts = outcome.screen.nodes().iter().map(|node| text_hash(&reading(node)));
            BTreeSet::from_iter(texts.filter(|_| session.is_running()))
        });
        if theirs == ours || !self.0.insert(hash(&theirs ^ &ours)) {
            return Ok(());
        }
        let mut running = sides.into_iter().filter(|(session, _)| session.is_running());
        running.try_for_each(|(session, outcome)| finish(session, outcome))
    }
}

/// Makes the rest of the app's work a part of the step that has this `outcome`.
fn finish(session: &mut Session, outcome: &mut Outcome) -> Result<()> {
    let was_quick = mem::take(&mut session.app.options.is_quick);
    let rest = session.await_work();
    session.app.options.is_quick = was_quick;

    let mut rest = rest?;
    if matches!(rest.status, Status::Ended(_)) {
        outcome.status = rest.status;
    }
    outcome.changes.append(&mut rest.changes);
    outcome.messages.append(&mut rest.messages);
    outcome.notes.append(&mut rest.notes);
    outcome.has_unseen_effect |= rest.has_unseen_effect;
    (outcome.busy, outcome.screen) = (rest.busy, rest.screen);
    Ok(())
}

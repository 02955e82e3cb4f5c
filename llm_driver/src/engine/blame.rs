//! Tells a failure that the sandbox may have caused from one of the app's own.

use std::collections::BTreeSet;

use llm_schema::{Action, NoteKind, Outcome};

use super::Suspicion;
use crate::monitor::Origin;
use crate::monitors::Kind;

/// The blocked attempts of one launch.
#[derive(Default)]
pub(super) struct Blocks {
    /// What the app tries whenever it starts, such as to look for an update.
    at_start: BTreeSet<String>,
    /// One since the last action.
    recent: Option<String>,
    /// One that an action led to, whose consequences may show on any later screen.
    lasting: Option<String>,
    has_acted: bool,
}

impl Blocks {
    pub fn record(&mut self, action: Option<&Action>, outcome: &Outcome) {
        // An opening step that has had the app start over leaves nothing of the first start.
        let has_requests = outcome.notes.iter().any(|note| note.kind == NoteKind::Request);
        if !self.has_acted && has_requests && action.is_some_and(Action::shapes_network) {
            *self = Self::default();
        }
        let is_reopen = action.is_some_and(|it| *it.base() == Action::Reopen);
        if action.is_some_and(|it| !it.is_passive() && !it.shapes_network())
            && (outcome.status.is_ok() || !outcome.messages.is_empty())
        {
            (self.recent, self.has_acted) = (None, true);
        }

        for text in
            outcome.notes.iter().filter(|it| it.kind == NoteKind::Blocked).map(|it| &it.text)
        {
            if !self.has_acted {
                self.at_start.insert(text.clone());
            } else if !self.at_start.contains(text) {
                self.lasting = Some(text.clone());
            } else if is_reopen && outcome.status.is_ok() {
                continue;
            }
            self.recent = Some(text.clone());
        }
    }

    /// The blocked attempt that may be the cause of `suspicion`.
    pub fn cause_of(&self, suspicion: &Suspicion) -> Option<&String> {
        match suspicion.origin {
            // Many apps retry in the background. One that has lived through an attempt at its start
            // has shown that it is meant to.
            _ if suspicion.kind == Kind::Crash && self.has_acted => {
                self.recent.as_ref().filter(|attempt| !self.at_start.contains(*attempt))
            }
            Origin::Invariant => self.recent.as_ref(),
            Origin::Rule => None,
            _ => self.recent.as_ref().or(self.lasting.as_ref()),
        }
    }
}

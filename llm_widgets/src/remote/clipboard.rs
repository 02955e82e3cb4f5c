use iced_core::clipboard::Kind;
use llm_schema::quote;

use super::journal::journal;

/// A clipboard of the app's own, so that a run neither reads nor spoils its user's.
#[derive(Debug, Default)]
pub(super) struct Clipboard {
    pub standard: Option<String>,
    primary: Option<String>,
}

impl Clipboard {
    pub fn holding(standard: Option<String>) -> Self {
        Self { standard, primary: None }
    }

    /// Notes a copy, which shows on no screen.
    pub fn note(kind: Kind, contents: &str) {
        if kind == Kind::Standard {
            let mut journal = journal();
            let contents = crate::read::message::shorten(journal.redactor.text(contents));
            journal.has_unseen_effect = true;
            journal.note(format!("copied {} to the clipboard", quote(&contents)));
        }
    }
}

impl iced_core::Clipboard for Clipboard {
    fn read(&self, kind: Kind) -> Option<String> {
        match kind {
            Kind::Standard => self.standard.clone(),
            Kind::Primary => self.primary.clone(),
        }
    }

    fn write(&mut self, kind: Kind, contents: String) {
        Self::note(kind, &contents);
        match kind {
            Kind::Standard => self.standard = Some(contents),
            Kind::Primary => self.primary = Some(contents),
        }
    }
}

use iced_core::clipboard::Kind;
use llm_schema::{NoteKind, quote};

use super::log::log;

/// A clipboard of the app's own, so that a run neither reads nor spoils its user's.
#[derive(Debug, Default)]
pub(crate) struct Clipboard {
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
            let mut log = log();
            log.secrets.copied(contents);
            let contents = crate::read::message::shorten(log.secrets.text(contents));
            log.has_unseen_effect = true;
            log.note(NoteKind::Other, format!("copied {} to the clipboard", quote(&contents)));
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

use iced_core::clipboard::Kind;
use llm_schema::{NoteKind, Status, Text, has_words, quote};

use super::dialog::FOLDER;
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

    /// The clipboard as it was when the app was last closed.
    pub fn restored() -> Self {
        let text =
            FOLDER.as_ref().and_then(|it| std::fs::read_to_string(it.join("clipboard")).ok());
        log().clipboard = text.clone().unwrap_or_default();
        Self::holding(text)
    }

    /// Keeps `contents` for checks, and for the app once it is reopened.
    pub fn remember(contents: &str) {
        contents.clone_into(&mut log().clipboard);
        let _ = FOLDER.as_ref().map(|it| std::fs::write(it.join("clipboard"), contents));
    }

    /// Decides a check of what it holds.
    pub fn check(words: &Text, is_present: bool) -> Status {
        let log = log();
        match log.secrets.reveal(words) {
            Ok(words) if has_words(&log.clipboard, &words) == is_present => Status::Held,
            Ok(_) => {
                let contents = crate::read::message::shorten(log.secrets.message(&log.clipboard));
                Status::Failed(format!("the clipboard holds {}", quote(&contents)))
            }
            Err(refusal) => Status::Refused(refusal),
        }
    }

    /// Notes a copy, which shows on no screen.
    pub fn note(kind: Kind, contents: &str) {
        if kind == Kind::Standard {
            Self::remember(contents);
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

//! The requests that a desk takes, whether it is in this process or in a keeper's.

use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};
use llm_schema::{Format, Outcome};

use super::{Clerk, Desk, Refused, Register, Reply, Request};

pub(crate) enum Seat {
    Own(Box<Desk>),
    #[cfg_attr(not(feature = "mcp"), expect(dead_code))]
    Shared(Clerk),
    Kept(Register),
}

impl Seat {
    pub fn is_kept(&self) -> bool {
        matches!(self, Self::Kept(_))
    }

    pub fn look(&mut self, format: Format) -> Result<Outcome, Refused> {
        self.outcome(Request::Look { with_messages: format.shows_messages() })
    }

    pub fn act(&mut self, action: &str, format: Format) -> Result<Outcome, Refused> {
        self.outcome(Request::Act { action: action.into(), with_messages: format.shows_messages() })
    }

    /// The outcome of the last step that was replayed, or else the first look.
    pub fn restart(&mut self, replay: bool) -> Result<Outcome, Refused> {
        self.outcome(Request::Restart { replay })
    }

    pub fn screenshot(&mut self) -> Result<Vec<u8>, Refused> {
        BASE64_STANDARD.decode(self.text(Request::Screenshot)?).map_err(|_| mismatch())
    }

    pub fn state(&mut self) -> Result<serde_json::Value, Refused> {
        serde_json::from_str(&self.text(Request::State)?).map_err(|_| mismatch())
    }

    /// What the app wrote last, if it can still be asked.
    pub fn output(&mut self) -> String {
        self.text(Request::Output).unwrap_or_default()
    }

    pub fn redact(&mut self, text: &str) -> Result<String, Refused> {
        self.text(Request::Redact(text.into()))
    }

    /// Says what was saved.
    pub fn save(&mut self, path: &Path, title: Option<String>) -> Result<String, Refused> {
        // A keeper may have been started in another folder.
        let path = if self.is_kept() { std::path::absolute(path)? } else { path.into() };
        self.text(Request::Save { path, title })
    }

    fn ask(&mut self, request: Request) -> Result<Reply, Refused> {
        match self {
            Self::Own(desk) => desk.answer(request),
            Self::Shared(clerk) => clerk.ask(request),
            Self::Kept(register) => register.ask(request),
        }
    }

    fn outcome(&mut self, request: Request) -> Result<Outcome, Refused> {
        let Reply::Outcome(outcome) = self.ask(request)? else { return Err(mismatch()) };
        Ok(*outcome)
    }

    fn text(&mut self, request: Request) -> Result<String, Refused> {
        let Reply::Text(text) = self.ask(request)? else { return Err(mismatch()) };
        Ok(text)
    }
}

fn mismatch() -> Refused {
    Refused(
        "the app was opened by another version of llm-driver; stop it and start it again".into(),
    )
}

//! What the app has done, for every thread to add to and the server to tell.
//!
//! It is a static because a panic hook writes to it, and a process runs one app.

use std::collections::VecDeque;
use std::fmt::Debug;
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use llm_schema::{Ending, Outcome, Screen, Source, Status};

use super::redact::Redactor;
use crate::read::message;

const MOST_MESSAGES: usize = 200;
const MOST_NOTES: usize = 20;

pub(super) struct Journal {
    pub redactor: Redactor,
    /// How the app ended, if it has.
    pub ending: Option<Ending>,
    /// The last screen that was given out.
    pub screen: Screen,
    /// Counts the times that `screen` was set.
    edition: u64,
    /// How many messages `update` has received.
    pub count: u64,
    /// Whether the app has done something since the last outcome that no text shows.
    pub has_unseen_effect: bool,
    /// When the app last showed that it is not hung.
    pub progress: Instant,
    /// The last messages, not yet redacted: a value may turn out to be secure only afterwards.
    messages: VecDeque<String>,
    /// The `count` at the last outcome.
    told: u64,
    notes: Vec<String>,
    is_updating: bool,
    is_timed: bool,
    panic: Option<Ending>,
}

/// An outcome, with all that a client lacks which has the screen of the edition before.
pub(super) struct Bulletin {
    pub outcome: Outcome,
    pub edition: u64,
    /// The nodes that have changed. They are found here, where both screens are in the CPU's cache.
    pub updated: Option<Vec<u32>>,
}

pub(super) fn journal() -> MutexGuard<'static, Journal> {
    static JOURNAL: LazyLock<Mutex<Journal>> = LazyLock::new(|| {
        Mutex::new(Journal {
            redactor: Redactor::default(),
            ending: None,
            screen: Screen::default(),
            edition: 0,
            count: 0,
            has_unseen_effect: false,
            progress: Instant::now(),
            messages: VecDeque::new(),
            told: 0,
            notes: Vec::new(),
            is_updating: false,
            is_timed: false,
            panic: None,
        })
    });

    JOURNAL.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Fails if the app has ended, and otherwise notes that it is making progress.
pub(super) fn alive() -> Result<(), Ending> {
    let mut journal = journal();
    journal.progress = Instant::now();
    journal.ending.clone().map_or(Ok(()), Err)
}

/// Keeps the message and place of each panic, which the unwinding itself does not carry.
pub(super) fn watch_for_panics(is_timed: bool) {
    journal().is_timed = is_timed;

    let print = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |info| {
        journal().panic = Some(Ending::Crashed {
            message: info.payload_as_str().unwrap_or("a panic with no message").to_owned(),
            source: info.location().map(|at| Source::new(at.file().to_owned(), at.line())),
        });
        print(info);
    }));
}

/// Runs a part of the app. A panic that escapes it ends the app; one that the app catches does not.
pub(super) fn guard<T>(run: impl FnOnce() -> T) -> Result<T, Ending> {
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(run)).map_err(|_| {
        let mut journal = journal();
        let unseen = || Ending::Crashed {
            message: "a panic, told only to the app's own hook".into(),
            source: None,
        };
        let crash = journal.panic.take().unwrap_or_else(unseen);
        journal.ending.get_or_insert(crash).clone()
    })
}

/// A message as the log has it.
pub(super) fn describe(message: &impl Debug) -> String {
    let text = message::write(message);
    let untimed = text.strip_prefix('(').and_then(|pair| pair.rsplit_once(", Instant"));

    match untimed {
        Some((message, _)) if journal().is_timed => message.to_owned(),
        _ => text,
    }
}

/// Logs `message` and passes it to `update`, along with its kind.
pub(super) fn update<M: Debug, T>(message: M, update: impl FnOnce(M, String) -> T) -> T {
    let text = describe(&message);
    let kind = message::kind(&text);
    {
        let mut journal = journal();
        if journal.messages.len() == MOST_MESSAGES {
            journal.messages.pop_front();
        }
        journal.messages.push_back(text);
        journal.count += 1;
        journal.progress = Instant::now();
        journal.is_updating = true;
    }

    let updated = update(message, kind);
    journal().is_updating = false;
    updated
}

impl Journal {
    /// Adds to the notes of the next outcome.
    pub fn note(&mut self, note: impl Into<String>) {
        let note = note.into();
        if self.notes.len() < MOST_NOTES && !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }

    /// Gives a client that acts without looking first a screen for its changes to start from.
    pub fn begin_with(&mut self, screen: &Screen) {
        if self.screen.nodes().is_empty() {
            self.screen.clone_from(screen);
            self.edition += 1;
        }
    }

    /// Forgets the app that ran before a reset.
    pub fn turn_page(&mut self) {
        self.messages.clear();
        self.notes.clear();
        (self.ending, self.told, self.is_updating) = (None, self.count, false);
    }

    /// The last `count` messages, fit to be shown.
    pub fn messages(&self, count: usize) -> Vec<String> {
        let last = self.messages.iter().skip(self.messages.len().saturating_sub(count));
        last.map(|text| message::shorten(self.redactor.message(text))).collect()
    }

    /// What a hung app is stuck in.
    pub fn hang(&self) -> Ending {
        Ending::Hung {
            during: match self.messages(1).pop() {
                Some(message) if self.is_updating => format!("in `update`, on {message}"),
                Some(message) => format!("in its view or a widget, after {message}"),
                None => "while starting".to_owned(),
            },
        }
    }

    /// The outcome of all that has happened since the last one. With no `screen`, the last stands.
    pub fn bulletin(
        &mut self,
        action: &str,
        mut status: Status,
        screen: Option<&Screen>,
    ) -> Bulletin {
        if let Status::Ended(Ending::Crashed { message, .. }) = &mut status {
            *message = self.redactor.message(message);
        }

        let screen = screen.unwrap_or(&self.screen).clone();
        let mut outcome = Outcome::new(self.redactor.text(action), status, screen);
        let count = (self.count - std::mem::replace(&mut self.told, self.count)) as usize;

        outcome.has_unseen_effect = std::mem::take(&mut self.has_unseen_effect);
        outcome.messages = self.messages(count);
        outcome.notes = std::mem::take(&mut self.notes)
            .iter()
            .map(|note| self.redactor.message(note))
            .collect();
        if count > MOST_MESSAGES {
            outcome.notes.push(format!("{count} messages arrived, of which the last are listed"));
        }

        let before = std::mem::replace(&mut self.screen, outcome.screen.clone());
        let updated = outcome.screen.updated_since(&before);
        if !before.nodes().is_empty() && updated.as_ref().is_none_or(|nodes| !nodes.is_empty()) {
            outcome.changes = outcome.screen.changes_since(&before);
        }
        self.edition += 1;
        Bulletin { outcome, edition: self.edition, updated }
    }
}

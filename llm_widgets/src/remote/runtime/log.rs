//! What the app has done, for every thread to add to and the server to tell.
//!
//! It is a static because a panic hook writes to it, and a process runs one app.

mod caller;

use std::cell::Cell;
use std::collections::{BTreeSet, VecDeque};
use std::fmt::Debug;
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

use llm_schema::{Change, Ending, Note, NoteKind, Outcome, Screen, Source, Status};

use self::caller::Caller;
use super::secrets::Secrets;
use crate::read::{self, message};

const MOST_MESSAGES: usize = 200;
const MOST_NOTES: usize = 20;

pub(crate) struct Log {
    pub secrets: Secrets,
    /// How the app ended, if it has.
    pub ending: Option<Ending>,
    /// The last screen that was given out.
    pub screen: Screen,
    /// Counts the times that `screen` was set.
    revision: u64,
    /// How many messages `update` has received.
    pub count: u64,
    /// Whether the app has done something since the last outcome that no text shows.
    pub has_unseen_effect: bool,
    /// Counts the times that the app has shown that it is not hung.
    pub progress: u64,
    /// The action under way, in its usual spelling.
    pub action: String,
    /// The screen on which the step under way has stopped for a dialog.
    pub paused_on: Option<Screen>,
    pub clipboard: String,
    /// The messages that must not reach `update`, each up to its first string or list.
    pub avoided: BTreeSet<String>,
    /// Whether no message at all may reach `update` for now.
    pub is_dropping: bool,
    /// The last messages, not yet redacted: a value may turn out to be secure only afterwards.
    messages: VecDeque<String>,
    /// The `count` at the last outcome.
    told: u64,
    notes: Vec<Note>,
    pub is_updating: bool,
    is_timed: bool,
    /// The last panic under a [`guard`], which the app may yet catch.
    panic: Option<(Ending, Option<Caller>)>,
}

/// A step's outcome and the nodes that changed, so that a client can apply a delta.
pub(crate) struct StepReply {
    pub outcome: Outcome,
    pub revision: u64,
    /// The nodes that have changed. They are found here, where both screens are in the CPU's cache.
    pub updated: Option<Vec<u32>>,
}

pub(crate) fn log() -> MutexGuard<'static, Log> {
    static LOG: LazyLock<Mutex<Log>> = LazyLock::new(|| {
        Mutex::new(Log {
            secrets: Secrets::default(),
            avoided: BTreeSet::new(),
            is_dropping: false,
            ending: None,
            screen: Screen::default(),
            revision: 0,
            count: 0,
            has_unseen_effect: false,
            progress: 0,
            action: String::new(),
            paused_on: None,
            clipboard: String::new(),
            messages: VecDeque::new(),
            told: 0,
            notes: Vec::new(),
            is_updating: false,
            is_timed: false,
            panic: None,
        })
    });

    LOG.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Fails if the app has ended, and otherwise notes that it is making progress.
pub(crate) fn alive() -> Result<(), Ending> {
    let mut log = log();
    log.progress += 1;
    log.ending.clone().map_or(Ok(()), Err)
}

thread_local! {
    /// Whether a panic on this thread would unwind to a [`guard`].
    static IS_GUARDED: Cell<bool> = const { Cell::new(false) };
}

/// Keeps the message and place of each panic, which the unwinding itself does not carry. A panic
/// on one of the app's own threads, or in a spawned task, ends the app at once.
pub(crate) fn watch_for_panics(is_timed: bool) {
    log().is_timed = is_timed;

    let print = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |info| {
        if read::tolerates_panics() {
            return;
        }
        let crash = Ending::Crashed {
            message: info.payload_as_str().unwrap_or("a panic with no message").to_owned(),
            source: info.location().map(|at| Source::new(at.file().to_owned(), at.line())),
        };
        let caller = info.location().and_then(|at| Caller::capture(at.file()));
        print(info);
        // The words differ between versions of tokio.
        let lacks_threads = |text: &str| {
            text.contains("multi-threaded runtime") || text.contains("`block_in_place`")
        };
        if info.payload_as_str().is_some_and(lacks_threads) {
            log().note(NoteKind::NeedsThreads, "`block_in_place` needs LLM_WIDGETS_CLOCK=threaded");
        }
        if IS_GUARDED.get() {
            log().panic = Some((crash, caller));
        } else {
            let crash = with_caller(crash, caller);
            log().ending.get_or_insert(crash);
        }
    }));
}

/// Adds the app's own line to the message of a `crash` in a library. It is a line of its own, as a
/// finding is known by the first.
fn with_caller(mut crash: Ending, caller: Option<Caller>) -> Ending {
    let screen = log().screen.clone();
    if let Ending::Crashed { message, .. } = &mut crash
        && let Some(place) = caller.and_then(|caller| caller.resolve(&screen))
    {
        *message += &format!("\ncalled from {place}");
    }
    crash
}

/// Runs a part of the app. A panic that escapes it ends the app; one that the app catches does not.
pub(crate) fn guard<T>(run: impl FnOnce() -> T) -> Result<T, Ending> {
    let was_guarded = IS_GUARDED.replace(true);
    let result = std::panic::catch_unwind(std::panic::AssertUnwindSafe(run));
    IS_GUARDED.set(was_guarded);

    result.map_err(|_| {
        let panic = log().panic.take();
        let unseen = || Ending::Crashed {
            message: "a panic, told only to the app's own hook".into(),
            source: None,
        };
        let crash = panic.map_or_else(unseen, |(crash, caller)| with_caller(crash, caller));
        log().ending.get_or_insert(crash).clone()
    })
}

/// Runs code that would hide the app's panics from the [`guard`] around it.
pub(crate) fn unguarded<T>(run: impl FnOnce() -> T) -> T {
    let was_guarded = IS_GUARDED.replace(false);
    let result = run();
    IS_GUARDED.set(was_guarded);
    result
}

/// What [`Log::avoided`] keeps of a message. A text in it changes as the user types.
pub(crate) fn without_texts(message: &str) -> &str {
    message.split(['"', '[']).next().unwrap_or(message)
}

/// A message as the log has it.
pub(crate) fn describe(message: &impl Debug) -> String {
    let text = message::write(message);
    let untimed = text.strip_prefix('(').and_then(|pair| pair.rsplit_once(", Instant"));

    match untimed {
        Some((message, _)) if log().is_timed => message.to_owned(),
        _ => text,
    }
}

/// Logs `message` and passes it to `update`, along with its kind, unless it is to be avoided.
pub(crate) fn update<M: Debug, T>(message: M, update: impl FnOnce(M, String) -> T) -> Option<T> {
    let text = describe(&message);
    let kind = message::kind(&text);
    {
        let mut log = log();
        if log.is_dropping {
            return None;
        }
        if log.avoided.contains(without_texts(&text)) {
            log.has_unseen_effect = true;
            log.note(
                NoteKind::Other,
                format!("{kind} was dropped, as an avoided control sends it"),
            );
            return None;
        }
        if log.messages.len() == MOST_MESSAGES {
            log.messages.pop_front();
        }
        log.messages.push_back(text);
        log.count += 1;
        log.progress += 1;
        log.is_updating = true;
    }

    let updated = update(message, kind);
    log().is_updating = false;
    Some(updated)
}

/// Leaves out the messages that only carry an event. If nothing else explains what the step did,
/// the last press or turn of the wheel stays. So does the event on which the app has ended.
fn drop_echoes(outcome: &mut Outcome) {
    let is_echo = |text: &mut String| llm_schema::message::is_echo(text);
    let ends_with_echo = outcome.messages.last_mut().is_some_and(is_echo);
    let echoes: Vec<String> = outcome.messages.extract_if(.., is_echo).collect();

    let has_effect = outcome.has_unseen_effect || outcome.changes.iter().any(Change::is_effect);
    if ends_with_echo && matches!(outcome.status, Status::Ended(_)) {
        outcome.messages.extend(echoes.last().cloned());
    } else if outcome.messages.is_empty() && has_effect {
        let press = echoes.iter().rfind(|echo| echo.contains("Pressed") || echo.contains("Wheel"));
        outcome.messages.extend(press.cloned());
    }
}

impl Log {
    /// Adds to the notes of the next outcome.
    pub fn note(&mut self, kind: NoteKind, text: impl Into<String>) {
        let note = Note::new(kind, text);
        if self.notes.len() < MOST_NOTES && !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }

    /// Gives a client that acts without looking first a screen for its changes to start from.
    pub fn begin_with(&mut self, screen: &Screen) {
        if self.screen.nodes().is_empty() {
            self.screen.clone_from(screen);
            self.revision += 1;
        }
    }

    /// Forgets the app that ran before a reset.
    pub fn clear(&mut self) {
        self.action.clear();
        self.messages.clear();
        self.notes.clear();
        (self.ending, self.told, self.is_updating) = (None, self.count, false);
    }

    /// The last `count` messages, fit to be shown.
    pub fn messages(&self, count: usize) -> Vec<String> {
        let last = self.messages.iter().skip(self.messages.len().saturating_sub(count));
        last.map(|text| message::shorten(self.secrets.message(text))).collect()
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
    pub fn step_reply(&mut self, mut status: Status, screen: Option<&Screen>) -> StepReply {
        if let Status::Ended(Ending::Crashed { message, .. }) = &mut status {
            *message = self.secrets.message(message);
        }

        let screen = screen.unwrap_or(&self.screen).clone();
        let mut outcome = Outcome::new(self.secrets.text(&self.action), status, screen);
        let count = (self.count - std::mem::replace(&mut self.told, self.count)) as usize;

        outcome.has_unseen_effect = std::mem::take(&mut self.has_unseen_effect);
        outcome.messages = self.messages(count);
        outcome.notes = std::mem::take(&mut self.notes)
            .iter()
            .map(|note| Note::new(note.kind, self.secrets.message(&note.text)))
            .collect();
        if count > MOST_MESSAGES {
            let text = format!("{count} messages arrived, of which the last are listed");
            outcome.notes.push(Note::new(NoteKind::Flood, text));
        }

        let before = std::mem::replace(&mut self.screen, outcome.screen.clone());
        let updated = outcome.screen.updated_since(&before);
        if !before.nodes().is_empty() && updated.as_ref().is_none_or(|nodes| !nodes.is_empty()) {
            outcome.changes = outcome.screen.changes_since(&before);
        }
        drop_echoes(&mut outcome);
        self.revision += 1;
        StepReply { outcome, revision: self.revision, updated }
    }
}

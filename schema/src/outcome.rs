//! What an action did.

use std::fmt;

use crate::{Change, Node, Note, Refusal, Screen, Source, message, quote};

/// What an action did, once the app had settled.
///
/// It displays as the status and one line for each detail, without the screen.
#[derive(Debug, Clone, Default, PartialEq)]
#[cfg_attr(feature = "json", derive(serde::Serialize, serde::Deserialize), serde(default))]
#[non_exhaustive]
pub struct Outcome {
    /// The action in its usual spelling, so that a classic one reads as `click #id`.
    pub action: String,
    /// How it went.
    pub status: Status,
    /// The code that built the widget it acted on.
    pub source: Option<Source>,
    /// How the screen differs from the last one that the app gave out.
    pub changes: Vec<Change>,
    /// The messages that `update` received, as `Debug` writes them. Of a flood, the last ones.
    pub messages: Vec<String>,
    /// What happened that no screen shows, such as a copy to the clipboard.
    pub notes: Vec<Note>,
    /// What was still at work when the app was taken as settled.
    pub busy: Vec<Note>,
    /// The kinds of message whose tasks have outlasted the patience in this launch.
    pub slow_tasks: Vec<String>,
    /// Whether the app did something that no text shows: it started a task, copied or did I/O, or a
    /// click changed pixels alone. It is complete only where drawn text was asked for.
    pub has_unseen_effect: bool,
    /// The screen afterwards, or the last one if the app has ended.
    pub screen: Screen,
}

/// How an action went.
#[derive(Debug, Clone, Default, PartialEq)]
#[cfg_attr(
    feature = "json",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "kebab-case")
)]
#[non_exhaustive]
pub enum Status {
    /// The action was carried out.
    #[default]
    Done,
    /// The check holds.
    Held,
    /// The check does not hold, for this reason.
    Failed(String),
    /// The action cannot be done on this screen, or the check cannot be evaluated on it.
    Refused(Refusal),
    /// The text is not an action.
    Invalid(Refusal),
    /// The app no longer runs.
    Ended(Ending),
}

/// How an app came to stop.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(
    feature = "json",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "kebab-case")
)]
#[non_exhaustive]
pub enum Ending {
    /// It quit on purpose.
    Exited {
        /// Its exit status.
        code: i32,
    },
    /// It panicked or was killed.
    Crashed {
        /// The panic's message, or the signal.
        message: String,
        /// Where it panicked.
        source: Option<Source>,
    },
    /// It stopped answering.
    Hung {
        /// What it was doing.
        during: String,
    },
}

impl Outcome {
    /// An outcome with no details.
    pub fn new(action: impl Into<String>, status: Status, screen: Screen) -> Self {
        Self { action: action.into(), status, screen, ..Self::default() }
    }

    /// Each text in it, for masking secrets.
    #[doc(hidden)]
    pub fn texts_mut(&mut self) -> Vec<&mut String> {
        let mut texts = vec![&mut self.action];
        match &mut self.status {
            Status::Done | Status::Held | Status::Ended(Ending::Exited { .. }) => {}
            Status::Failed(text)
            | Status::Ended(
                Ending::Crashed { message: text, .. } | Ending::Hung { during: text },
            ) => {
                texts.push(text);
            }
            Status::Refused(refusal) | Status::Invalid(refusal) => {
                texts.push(&mut refusal.reason);
                texts.extend(&mut refusal.choices);
            }
        }
        for change in &mut self.changes {
            match change {
                Change::Added(line) | Change::Removed(line) => texts.push(line),
                Change::Edited { before, after, .. } => texts.extend([before, after]),
                Change::Reordered | Change::More(_) => {}
            }
        }
        texts.extend(&mut self.messages);
        texts.extend(self.notes.iter_mut().map(|note| &mut note.text));
        texts.extend(self.screen.nodes_mut().iter_mut().flat_map(Node::texts_mut));
        texts
    }
}

impl Status {
    /// Whether the action was carried out or the check holds, and the app still runs.
    pub fn is_ok(&self) -> bool {
        matches!(self, Self::Done | Self::Held)
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.status {
            Status::Done if self.changes.is_empty() => {
                f.write_str("done; nothing changed on the screen")?
            }
            status => write!(f, "{status}")?,
        }

        // Typing sends messages for each key, and of many that are alike the last says it all.
        for (index, message) in self.messages.iter().enumerate() {
            let kind = message::kind(message);
            let alike = |others: &[String]| {
                others.iter().filter(|other| message::kind(other) == kind).count()
            };

            match (alike(&self.messages[..index]), alike(&self.messages[index + 1..])) {
                (earlier, later) if earlier + later < 2 => write!(f, "\n  message {message}")?,
                (earlier, 0) => write!(f, "\n  message {message} (after {earlier} like it)")?,
                _ => {}
            }
        }
        // The changes come last, as a reader with little room may cut them off.
        self.notes.iter().try_for_each(|note| write!(f, "\n  note: {note}"))?;
        self.busy.iter().try_for_each(|work| write!(f, "\n  still busy: {work}"))?;
        self.changes.iter().try_for_each(|change| write!(f, "\n  {change}"))
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Done => f.write_str("done"),
            Self::Held => f.write_str("holds"),
            Self::Failed(why) => write!(f, "failed: {why}"),
            Self::Refused(refusal) => write!(f, "refused: {refusal}"),
            Self::Invalid(refusal) => write!(f, "not understood: {refusal}"),
            Self::Ended(ending) => write!(f, "{ending}"),
        }
    }
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Exited { code } => write!(f, "the app exited with status {code}"),
            Self::Crashed { message, source: None } => {
                write!(f, "the app crashed: {}", quote(message))
            }
            Self::Crashed { message, source: Some(source) } => {
                write!(f, "the app crashed at {source}: {}", quote(message))
            }
            Self::Hung { during } => write!(f, "the app hung {during}"),
        }
    }
}

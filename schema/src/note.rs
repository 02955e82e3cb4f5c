use std::fmt;

/// Something that an [`Outcome`](crate::Outcome) says and no screen shows. People read its text,
/// and code reads its kind.
#[derive(Debug, Clone, PartialEq, Eq)]
#[cfg_attr(feature = "json", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Note {
    /// What it is about.
    pub kind: NoteKind,
    /// Its wording, which may change from one version to the next.
    pub text: String,
}

/// What a [`Note`] is about.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(
    feature = "json",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "kebab-case")
)]
#[non_exhaustive]
pub enum NoteKind {
    /// Anything that code has no need to tell apart.
    Other,
    /// A task has not finished.
    Task,
    /// A task or a subscription runs without yielding.
    BlockedThread,
    /// Messages arrive without pause.
    Flood,
    /// Each frame brings a message.
    Animation,
    /// The app waits on a clock that `wait` does not move.
    NeedsRealClock,
    /// A control holds something other than what it was given.
    ValueNotTaken,
    /// A file dialog waits for `choose`.
    FileDialog,
    /// The result of a task waits for `release`.
    HeldResult,
    /// As [`HeldResult`](Self::HeldResult), of a task that waited for nothing, such as `Task::done`.
    HeldInstantResult,
    /// The app needs a runtime with several threads, which the virtual clock lacks.
    NeedsThreads,
    /// The sandbox has kept the app from doing something.
    Blocked,
    /// The app has written to a private copy of a file outside its home.
    PrivateWrite,
    /// The app has asked the system to open a link or a path.
    Opened,
    /// The app has sent a request, or has tried to while it was offline.
    Request,
}

impl Note {
    /// A note of this kind.
    pub fn new(kind: NoteKind, text: impl Into<String>) -> Self {
        Self { kind, text: text.into() }
    }
}

impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

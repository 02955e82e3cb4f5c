//! The sorts of finding, and how much each matters.

use std::fmt;

use clap::ValueEnum;
use serde::{Deserialize, Serialize};

/// What sort of bug a [`Finding`](super::Finding) is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Kind {
    /// The app panicked, was killed, or exited with an error status.
    Crash,
    /// The app stopped answering.
    Hang,
    /// An `expect` did not hold.
    FailedCheck,
    /// A property did not hold in a state in which it applies.
    BrokenProperty,
    /// A control is enabled, yet had no effect in any state that was tried.
    DeadControl,
    /// A control under a dialog takes input.
    ClickThrough,
    /// A control lies where the pointer cannot get to.
    Unreachable,
    /// A widget has no room, or too little for its label.
    Squeezed,
    /// A part of a text is cut off.
    Clipped,
    /// Two texts are drawn over each other.
    Overlap,
    /// A text shows `NaN`, `Some(…)`, `{}` or an icon that no font has.
    GarbledText,
    /// Steps that cancel out, or two ways to one page, end differently.
    Inconsistent,
    /// The result depends on when a task finishes.
    Race,
    /// Typed text lands in another input, or in none.
    LostInput,
    /// A value that the app does keep is at times lost.
    LostOnReopen,
    /// The app says that it is busy, or keeps its controls disabled, with no work left.
    Stuck,
    /// A model says that something is wrong.
    ModelNote,
    /// Nothing says what a control is for.
    Unlabelled,
    /// A text can hardly be told from its background.
    LowContrast,
    /// A text has less contrast than WCAG asks for at level AA.
    WeakContrast,
    /// A control is small, and close to another.
    SmallTarget,
    /// A control has no name in words.
    Unnamed,
    /// Tab does not reach an input.
    MouseOnly,
}

/// How much a [`Finding`](super::Finding) matters.
#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ValueEnum,
)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// A blemish
    Minor,
    /// Something does not work
    #[default]
    Major,
    /// The app cannot be used any further
    Blocker,
}

impl Kind {
    /// Those that compare screens.
    pub(crate) const RELATIONS: [Self; 5] =
        [Self::Inconsistent, Self::Race, Self::LostInput, Self::LostOnReopen, Self::Stuck];
    /// Those that `--audit` adds.
    pub(crate) const AUDIT: [Self; 4] =
        [Self::WeakContrast, Self::SmallTarget, Self::Unnamed, Self::MouseOnly];

    /// How much one of its kind usually matters.
    pub(super) fn severity(self) -> Severity {
        match self {
            Self::Crash | Self::Hang => Severity::Blocker,
            Self::Unlabelled | Self::LowContrast => Severity::Minor,
            _ if Self::AUDIT.contains(&self) => Severity::Minor,
            _ => Severity::Major,
        }
    }

    /// Whether the source of such a finding is where the fault lies, and not only the control that
    /// was used last.
    pub(crate) fn has_own_source(self) -> bool {
        !matches!(self, Self::Hang | Self::FailedCheck | Self::BrokenProperty | Self::ModelNote)
    }

    /// Whether the last step of such a finding is the check that failed.
    pub(crate) fn ends_in_check(self) -> bool {
        matches!(self, Self::FailedCheck | Self::BrokenProperty)
    }

    pub(crate) fn is_about_layout(self) -> bool {
        use Kind::{
            Clipped, LowContrast, Overlap, SmallTarget, Squeezed, Unreachable, WeakContrast,
        };
        matches!(
            self,
            Squeezed | Clipped | Overlap | Unreachable | LowContrast | WeakContrast | SmallTarget
        )
    }

    /// What holds in an app that has no bug of its kind.
    pub(super) fn expectation(self) -> &'static str {
        match self {
            Self::Crash => "The app keeps running.",
            Self::Hang => "The app keeps answering.",
            Self::FailedCheck => "Every check holds.",
            Self::BrokenProperty => "A property holds wherever it applies.",
            Self::DeadControl => "A control that is enabled has an effect.",
            Self::ClickThrough => "A dialog keeps input from what lies under it.",
            Self::Unreachable => "The pointer can get to every control.",
            Self::Squeezed => "Every widget has room for its text.",
            Self::Clipped => "Every text can be read in full.",
            Self::Overlap => "No text is drawn over another.",
            Self::GarbledText => "Every text is one that a user was meant to read.",
            Self::Inconsistent => "Two ways that should end alike do.",
            Self::Race => "The result is the same whenever a task finishes.",
            Self::LostInput => "All that is typed into an input lands there.",
            Self::LostOnReopen => "A value that the app keeps is always kept.",
            Self::Stuck => "The app moves on once its work has ended.",
            Self::WeakContrast => "Text has a contrast of 4.5 to 1, or 3 to 1 if it is large.",
            Self::SmallTarget => "A control is 24 pixels wide and high, or has that much room.",
            Self::Unnamed => "Every control has a label, a caption or a tooltip in words.",
            Self::MouseOnly => "Tab takes the focus to every input.",
            Self::ModelNote => "The app does what its user would expect.",
            Self::Unlabelled => "Every control says what it is for.",
            Self::LowContrast => "Every text stands out from its background.",
        }
    }
}

impl std::str::FromStr for Kind {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        serde_json::from_value(name.to_lowercase().into()).map_err(|error| error.to_string())
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

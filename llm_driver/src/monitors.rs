//! The kinds of bug that code looks for, one monitor a file.

#[cfg(test)]
mod bench;

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::monitor::{About, Monitor, Scope, Severity};

/// Declares the file of each monitor, and a [`Kind`] with the name of its type.
macro_rules! monitors {
    ($($file:ident::$name:ident,)*) => {
        $(pub mod $file;)*

        /// What sort of bug a finding is. The graver ones come first.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[serde(rename_all = "kebab-case")]
        #[non_exhaustive]
        #[expect(missing_docs, reason = "the manual tells what each reports")]
        pub enum Kind {
            $($name,)*
        }

        impl Kind {
            pub(crate) const ALL: &[Self] = &[$(Self::$name),*];

            pub(crate) fn about(self) -> About {
                match self {
                    $(Self::$name => <$file::$name>::about(),)*
                }
            }

            /// A monitor that has seen nothing yet.
            pub(crate) fn monitor(self) -> Box<dyn Monitor> {
                match self {
                    $(Self::$name => Box::<$file::$name>::default(),)*
                }
            }
        }
    };
}

monitors! {
    crash::Crash,
    hang::Hang,
    failed_check::FailedCheck,
    broken_property::BrokenProperty,
    dead_control::DeadControl,
    click_through::ClickThrough,
    unreachable::Unreachable,
    squeezed::Squeezed,
    clipped::Clipped,
    overlap::Overlap,
    garbled_text::GarbledText,
    inconsistent::Inconsistent,
    race::Race,
    lost_input::LostInput,
    lost_on_reopen::LostOnReopen,
    lost_on_error::LostOnError,
    stuck::Stuck,
    model_note::ModelNote,
    unlabelled::Unlabelled,
    low_contrast::LowContrast,
    weak_contrast::WeakContrast,
    small_target::SmallTarget,
    unnamed::Unnamed,
    mouse_only::MouseOnly,
    difference::Difference,
}

impl Kind {
    pub(crate) fn of_scope(scope: Scope) -> impl Iterator<Item = Self> {
        Self::ALL.iter().copied().filter(move |kind| kind.about().scope == scope)
    }

    /// How much one of its kind usually matters.
    pub(crate) fn severity(self) -> Severity {
        self.about().severity
    }

    /// What holds in an app that has no bug of its kind.
    pub(crate) fn expectation(self) -> &'static str {
        self.about().expectation
    }

    pub(crate) fn has_own_source(self) -> bool {
        self.about().has_own_source
    }

    /// Whether the last step of such a finding is the check that failed.
    pub(crate) fn ends_in_check(self) -> bool {
        matches!(self, Self::FailedCheck | Self::BrokenProperty)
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

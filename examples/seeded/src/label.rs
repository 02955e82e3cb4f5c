//! What is known about a seeded bug before any tester runs.

use std::fmt;

/// One seeded bug. It displays as its line of `--list-bugs`.
#[derive(Debug, Clone, Copy)]
pub struct Label {
    /// What follows `--bug`.
    pub name: &'static str,
    /// What should find it.
    pub rule: Rule,
    /// What a user would call it.
    pub category: Category,
    /// What goes wrong, in one sentence.
    pub description: &'static str,
}

impl Label {
    /// Whether the command line asked for this bug.
    pub fn is_on(&self) -> bool {
        crate::ACTIVE.get().is_some_and(|names| names.contains(&self.name))
    }
}

impl fmt::Display for Label {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { name, rule, category, description } = self;
        write!(f, "{name}\t{rule}\t{category}\t{description}")
    }
}

macro_rules! named {
    ($(#[$doc:meta])* $kind:ident { $($variant:ident => $name:literal,)+ }) => {
        $(#[$doc])*
        #[derive(Debug, Clone, Copy)]
        pub enum $kind {
            $(#[doc = concat!("Listed as `", $name, "`.")] $variant,)+
        }

        impl fmt::Display for $kind {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(match self { $(Self::$variant => $name,)+ })
            }
        }
    };
}

named! {
    /// The generic rule that can be certain of a bug while knowing nothing of the app.
    Rule {
        Crash => "crash",
        Hang => "hang",
        DeadControl => "dead-control",
        Squeezed => "squeezed",
        Clipped => "clipped",
        Overlap => "overlap",
        Unreachable => "unreachable",
        ClickThrough => "click-through",
        Unlabelled => "unlabelled",
        LowContrast => "low-contrast",
        GarbledText => "garbled-text",
        ModelOnly => "-",
    }
}

named! {
    /// The symptom that a user sees.
    Category {
        WrongContent => "wrong content",
        WrongLogic => "wrong interaction logic",
        MissingElement => "missing element",
        DistortedLayout => "distorted layout",
        NoEffect => "action without effect",
        ExtraElement => "extra element",
        NoReaction => "control that does not react",
        Crash => "crash",
        Hang => "hang",
        Accessibility => "accessibility",
    }
}

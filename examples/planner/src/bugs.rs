//! The planner's seeded bugs.

seeded::bugs! {
    NanProgress "nan-progress" GarbledText WrongContent
        "The overview shows NaN% for a priority that has no tasks.";
    MissingIcon "missing-icon" GarbledText WrongContent
        "The icon of a high-priority task comes from a font that was never loaded.";
    StaleTitle "stale-title" ModelOnly WrongContent
        "The focus screen keeps a task's old title after an edit is saved.";
    GreedyClear "greedy-clear" ModelOnly WrongLogic
        "Clear finished also deletes open tasks of low priority.";
    NoCancel "no-cancel" ModelOnly MissingElement
        "The edit dialog has no Cancel button.";
    LostNotes "lost-notes" ModelOnly MissingElement
        "With Show notes on, only high-priority tasks show their notes.";
    LongTitle "long-title" Squeezed DistortedLayout
        "A long title squeezes its row's buttons to nothing.";
    CutHeading "cut-heading" Clipped DistortedLayout
        "The focus screen cuts a long title off at the edge of its card.";
    DeadReset "dead-reset" DeadControl NoEffect
        "Reset leaves the focus timer as it was.";
    BlankTask "blank-task" ModelOnly ExtraElement
        "Duplicating a task also adds an untitled one.";
    StuckCheckbox "stuck-checkbox" DeadControl NoReaction
        "The Show notes checkbox does not change when clicked.";
    StaleFocus "stale-focus" Crash Crash
        "Opening the focus screen panics once the focused task has been deleted.";
    EndlessCopy "endless-copy" Hang Hang
        "Duplicating the same task twice never finds a free title.";
    DarkNotes "dark-notes" LowContrast Accessibility
        "Notes keep their dark grey in the dark theme.";
}

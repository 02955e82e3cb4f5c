//! The ledger's seeded bugs.

seeded::bugs! {
    LostSign "lost-sign" ModelOnly WrongContent
        "An expense of less than one whole unit is shown without its minus sign.";
    StuckStatus "stuck-status" ModelOnly WrongContent
        "The status stays at Connecting after the bank refuses an account number.";
    WrongRow "wrong-row" ModelOnly WrongLogic
        "In a filtered list, Delete removes a different entry.";
    PorousForm "porous-form" ClickThrough WrongLogic
        "Clicks pass through the entry form to the page behind it.";
    LostCategory "lost-category" ModelOnly MissingElement
        "The report leaves out the last category.";
    NoEditForIncome "no-edit-for-income" ModelOnly MissingElement
        "Income has no Edit button.";
    LongName "long-name" Squeezed DistortedLayout
        "A long ledger name squeezes the report's Copy button to a sliver.";
    PayeeOverflow "payee-overflow" Overlap DistortedLayout
        "A long payee runs over the category and amount beside it.";
    SunkenUndo "sunken-undo" Unreachable DistortedLayout
        "The Undo bar stays at its slide-in offset, below the window.";
    IdleCurrency "idle-currency" ModelOnly NoEffect
        "Choosing a currency does not change how amounts are shown.";
    EditDuplicates "edit-duplicates" ModelOnly ExtraElement
        "Saving an edit adds a second entry beside the original.";
    NeverConnects "never-connects" ModelOnly NoReaction
        "Connect stays disabled after an account number is entered.";
    MultibyteAmount "multibyte-amount" Crash Crash
        "Saving an amount that starts with a multi-byte character panics.";
    EndlessGoal "endless-goal" Hang Hang
        "Planning a goal with a monthly saving of zero or less never finishes.";
    BareSearch "bare-search" Unlabelled Accessibility
        "The search field has neither a label nor a placeholder.";
}

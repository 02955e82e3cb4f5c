//! The English words by which an app's texts and messages are interpreted.
//!
//! A word may steer the search, name a control or raise a lead. It never confirms a finding or
//! clears one, so that translating an app's texts changes no verdict.
//!
//! ```
//! use llm_schema::lexicon::Words;
//!
//! const ENDS: Words = Words(&["close", "quit"]);
//!
//! assert!(ENDS.starts("Close all"));
//! assert!(ENDS.has("Save and quit…"));
//! assert!(!ENDS.has("Closed tabs"));
//! ```

/// A list of single words in lower case. It matches whole words, in any case.
#[derive(Debug, Clone, Copy)]
pub struct Words(pub &'static [&'static str]);

impl Words {
    /// Whether `word` is one of them.
    pub fn contains(self, word: &str) -> bool {
        self.0.iter().any(|own| own.eq_ignore_ascii_case(word))
    }

    /// Whether the first word of `text` is one of them.
    pub fn starts(self, text: &str) -> bool {
        split(text).next().is_some_and(|first| self.contains(first))
    }

    /// Whether any word of `text` is one of them.
    pub fn has(self, text: &str) -> bool {
        self.find(text).is_some()
    }

    /// The first of them that is a word of `text`.
    pub fn find(self, text: &str) -> Option<&'static str> {
        self.0.iter().copied().find(|own| split(text).any(|word| word.eq_ignore_ascii_case(own)))
    }

    /// What comes before the one that ends a name in code: `Sort` of `SortChanged`.
    pub fn strip_from(self, name: &str) -> Option<&str> {
        let (stem, last) = name.split_at(name.rfind(char::is_uppercase)?);
        self.contains(last).then_some(stem)
    }
}

fn split(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty())
}

// In messages. These are code, which a translation leaves as it is.

/// End the name of a variant or a type that only carries something else, as in `TaskMessage`.
pub const WRAPPERS: Words =
    Words(&["message", "msg", "event", "id", "index", "key", "some", "none", "ok"]);
/// Name a field that holds another message.
pub const MESSAGE_FIELDS: Words = Words(&["event", "message", "msg", "action"]);
/// Tell that a control was used, but not which one.
pub const USES: Words = Words(&["toggled", "changed", "pressed", "clicked", "selected"]);
/// End the name of an input's callback, as in `SortOrderSelected`.
pub const CALLBACK_ENDINGS: Words =
    Words(&["changed", "selected", "toggled", "picked", "chosen", "edited", "input"]);
/// Mark a message as a tab's, wherever they stand in it.
pub const PLACES: Words = Words(&[
    "tab", "page", "screen", "view", "nav", "navigate", "route", "section", "mode", "goto",
]);
/// Start the message of a choice.
pub const CHOICE_VERBS: Words = Words(&[
    "select", "set", "show", "switch", "filter", "sort", "choose", "pick", "change", "go", "tool",
    "theme",
]);
/// End the message of a choice.
pub const CHOICE_ENDINGS: Words = Words(&["selected"]);
/// Mark a message as no choice, whatever else it says.
pub const COMMANDS: Words =
    Words(&["next", "previous", "prev", "back", "first", "last", "new", "close", "add"]);
/// Start the message of a button that stands out because it is the usual one to press.
pub const PRIMARY: Words = Words(&[
    "ok", "save", "apply", "submit", "add", "next", "continue", "send", "yes", "confirm", "start",
    "run", "create", "done",
]);

// In texts and icons, for the names and ids of controls.

/// Stand in many passwords and on many screens, and so give no secret away.
pub const COMMON_IN_PASSWORDS: Words =
    Words(&["password", "pass", "secret", "token", "admin", "user", "login", "test", "welcome"]);
/// Start a keyboard shortcut.
pub const MODIFIERS: Words = Words(&["ctrl", "alt", "shift", "cmd", "super"]);
/// Name a key that a shortcut's hint may give by itself.
pub const KEYS: Words = Words(&["esc", "escape", "enter", "return", "del", "space", "tab"]);
/// End the message of a button, and add nothing to its name.
pub const PRESSES: Words = Words(&["pressed", "press", "clicked", "click", "button", "btn"]);
/// End the name of an icon, and say only how it is drawn.
pub const ICON_STYLES: Words = Words(&["fill", "filled", "outline", "solid", "lg", "sm"]);
/// Name an arrow's icon. One more word, as in `up open`, says only how it is drawn.
pub const ARROWS: Words = Words(&["up", "down", "left", "right"]);
/// Mark the message of a button that turns something on and off.
pub const TOGGLES: Words = Words(&["toggle", "toggled", "check", "uncheck", "tick"]);
/// Name an icon that has a check mark.
pub const TICKS: Words = Words(&["check", "check2", "checked", "checkmark", "marked", "tick"]);
/// Name the outline of a checkbox.
pub const BOXES: Words = Words(&["box", "checkbox", "square"]);
/// Name an outline that may have a check mark in it.
pub const RINGS: Words = Words(&["circle"]);
/// Mark the icon of a checkbox as the empty one.
pub const UNTICKED: Words = Words(&["blank", "unchecked", "empty"]);
/// Name the icon of a stepper's lower button.
pub const MINUS: Words = Words(&["remove", "minus", "dash"]);
/// Name the icon of a stepper's upper button.
pub const PLUS: Words = Words(&["add", "plus"]);
/// Follow the size of a file.
pub const SIZE_UNITS: Words =
    Words(&["b", "byte", "bytes", "kb", "mb", "gb", "tb", "kib", "mib", "gib", "tib"]);
/// Follow a duration.
pub const TIME_UNITS: Words = Words(&[
    "d", "day", "days", "h", "hr", "hour", "hours", "m", "min", "mins", "minute", "minutes", "s",
    "sec", "second", "seconds",
]);
/// Follow an age.
pub const AGO: Words = Words(&["ago"]);
/// Follow a time of day.
pub const CLOCK_SUFFIXES: Words = Words(&["am", "pm", "utc"]);
/// The months, short and in full.
#[rustfmt::skip]
pub const MONTHS: Words = Words(&[
    "jan", "january", "feb", "february", "mar", "march", "apr", "april", "may", "jun", "june",
    "jul", "july", "aug", "august", "sep", "september", "oct", "october", "nov", "november",
    "dec", "december",
]);

// In texts, to steer the search and to raise leads.

/// Start the name of an input that narrows a list.
pub const FILTERS: Words = Words(&["search", "filter", "find"]);
/// Start the label of a button that sends a form.
pub const ONWARDS: Words = Words(&[
    "next", "continue", "save", "add", "create", "submit", "send", "ok", "confirm", "apply",
    "done", "finish", "pay", "place", "book", "sign", "log", "register", "search", "review",
]);
/// Start the label of a button that gives a form up.
pub const BACKWARDS: Words =
    Words(&["back", "cancel", "close", "reset", "clear", "delete", "remove"]);
/// Start the label of a button that returns to the page before.
pub const BACK: Words = Words(&["back", "previous", "prev"]);
/// Label a button that closes a dialog and keeps nothing.
pub const CANCEL: Words = Words(&["cancel"]);
/// Start the label of a button that needs a filled field.
pub const NEED_INPUT: Words =
    Words(&["add", "send", "submit", "next", "continue", "create", "sign", "log"]);
/// Tell of a state that need not end, although its text trails off as a busy one does.
pub const LASTING: Words = Words(&[
    "anything",
    "awaiting",
    "coming",
    "everything",
    "listening",
    "monitoring",
    "nothing",
    "pending",
    "playing",
    "recording",
    "running",
    "something",
    "waiting",
    "watching",
]);
/// Starts a text that tells of work, and need not trail off.
pub const PLEASE_WAIT: &str = "Please wait";
/// Follows the length of a number that a field asks for.
pub const DIGIT: &str = "digit";
/// Starts a placeholder that gives an example.
pub const FOR_EXAMPLE: &str = "e.g.";

/// What a field is for, by a word of its name or caption.
pub mod fields {
    use super::Words;

    pub const EMAIL: Words = Words(&["email", "mail"]);
    pub const PASSWORD: Words = Words(&["password", "passphrase"]);
    pub const URL: Words = Words(&["url", "website", "link"]);
    pub const PHONE: Words = Words(&["phone", "mobile"]);
    pub const CARD_CODE: Words = Words(&["cvv", "cvc", "security"]);
    pub const EXPIRY: Words = Words(&["expiry", "expires", "yy"]);
    pub const CARD: Words = Words(&["card"]);
    pub const POSTCODE: Words = Words(&["zip", "postal", "postcode"]);
    pub const DATE: Words = Words(&["date", "due", "day", "yyyy", "birthday"]);
    pub const TIME: Words = Words(&["time", "hh"]);
    pub const YEAR: Words = Words(&["year"]);
    pub const AMOUNT: Words =
        Words(&["amount", "price", "cost", "total", "budget", "balance", "limit", "rate"]);
    pub const COUNT: Words = Words(&[
        "quantity", "qty", "count", "number", "age", "hours", "minutes", "port", "size", "percent",
    ]);
    pub const STREET: Words = Words(&["address", "street"]);
    pub const NAME: Words = Words(&["name", "user", "username", "author"]);
}

//! From the words of one clause to the action that they spell out.
//!
//! Whatever might be a description instead of a label or a text is no action: taken literally,
//! `expect the total to rise` would raise a false alarm, and `expect no errors` could never fail.

use llm_schema::{Action, Check, State, Target, Text};

use super::words::{Word, join};

const ROLES: &str = "button|link|field|input|box|textbox|checkbox|switch|toggle|radio|slider|\
    dropdown|list|menu|tab";
/// Words that show a phrase to be a description or a condition.
const PROSE: &str = "that|which|until|unless|if|whether|when|every|each|it|its|should|not|\
    something|anything|everything|nothing";
const LINKS: &str = "is|are|be|to|should|still|now";
const NUMBERS: [&str; 10] =
    ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"];

type Words<'a> = &'a [Word<'a>];

/// Reads clauses in the light of the ones before them.
pub(super) struct Grammar<'a> {
    /// The actions so far.
    pub earlier: &'a [Action],
    /// Whether `the`, `button` and `in` are part of a label, as in `Sign in` or `Add field`.
    pub verbatim: bool,
}

/// Splits off a closing `twice` or `3 times`.
pub(super) fn repetition(words: Words<'_>) -> (Words<'_>, usize) {
    let count = |word: &Word<'_>| {
        let spelled = NUMBERS.iter().position(|number| word.is(number));
        spelled.map(|index| index + 1).or(word.0.parse().ok())
    };
    match words {
        [rest @ .., last] if last.is("once") => (rest, 1),
        [rest @ .., last] if last.is("twice") => (rest, 2),
        [rest @ .., last] if last.is("thrice") => (rest, 3),
        [rest @ .., number, last] if last.is("time|times") => {
            count(number).map_or((words, 1), |count| (rest, count))
        }
        _ => (words, 1),
    }
}

impl Grammar<'_> {
    pub fn action(&self, words: Words<'_>) -> Option<Action> {
        let words = match words {
            [opener, rest @ ..] if opener.is("please|first|next|now") => rest,
            _ => words,
        };
        // An ending takes any words as its reason, and `fail to sign in` is not one.
        if let Some(action) = action_string(words) {
            return Some(action).filter(|action| !action.is_ending());
        }

        let (verb, rest) = words.split_first()?;
        let clicked = |words| self.target(skip(words, "on|over"));
        Some(match (verb.0.to_lowercase().as_str(), rest) {
            ("click" | "tap", _) => Action::Click(clicked(rest)?),
            ("double-click", _) => Action::DoubleClick(clicked(rest)?),
            ("right-click", _) => Action::RightClick(clicked(rest)?),
            ("double", [click, rest @ ..]) if click.is("click") => {
                Action::DoubleClick(clicked(rest)?)
            }
            ("right", [click, rest @ ..]) if click.is("click") => {
                Action::RightClick(clicked(rest)?)
            }
            ("hover", _) => Action::Hover(clicked(rest)?),
            ("press" | "hit", _) => key(rest).or_else(|| self.target(rest).map(Action::Click))?,
            ("type" | "enter" | "write", _) => {
                let (text, field) = split(rest, "into").or_else(|| split(rest, "in"))?;
                Action::Type(self.target(field)?, typed(text)?)
            }
            ("fill", _) => {
                let (field, text) = split(skip(rest, "in"), "with")?;
                Action::Type(self.target(field)?, typed(text)?)
            }
            ("append", _) => {
                let (text, field) = split(rest, "to")?;
                Action::Append(self.target(field)?, typed(text)?)
            }
            ("clear", _) => Action::Type(self.target(rest)?, "".into()),
            ("submit", _) if skip(rest, "it").is_empty() => Action::Submit(self.last_field()?),
            ("submit", _) => Action::Submit(self.target(rest)?),
            ("check", [that, rest @ ..]) if that.is("that") => Action::Expect(self.check(rest)?),
            ("check" | "tick", _) => Action::Check(self.target(rest)?),
            ("uncheck" | "untick", _) => Action::Uncheck(self.target(rest)?),
            ("turn", [on, rest @ ..]) if on.is("on") => Action::Check(self.target(rest)?),
            ("turn", [off, rest @ ..]) if off.is("off") => Action::Uncheck(self.target(rest)?),
            ("select" | "choose" | "pick", _) => match split(rest, "in|from") {
                Some((option, list)) => Action::Select(self.target(list)?, typed(option)?),
                None => Action::Check(self.target(rest)?),
            },
            ("set", _) => {
                let (control, value) = split(rest, "to")?;
                // Only the screen can tell whether `007` is text, an option or a number.
                Action::Type(self.target(control)?, typed(value)?)
            }
            ("drag", _) => {
                let (from, to) = split(rest, "to|onto")?;
                Action::Drag(self.target(from)?, self.target(to)?)
            }
            ("scroll", [region @ .., way]) => {
                format!("scroll {} {}", self.target(region)?, way.0).parse().ok()?
            }
            ("wait", _) => wait(skip(rest, "for"))?,
            ("expect" | "verify" | "assert", _) => Action::Expect(self.check(skip(rest, "that"))?),
            _ => return None,
        })
    }

    fn check(&self, words: Words<'_>) -> Option<Check> {
        let words = skip(words, "to|see");
        let (last, subject) = words.split_last()?;
        let subject = trim(subject, LINKS);
        let state = |state| Some(Check::State(self.target(subject)?, state));

        match (words, last.0.to_lowercase().as_str()) {
            ([no, text @ ..], _) if no.is("no") => self.sought(text).map(Check::NoText),
            ([_], _) => self.sought(words).map(Check::Text),
            (_, "enabled") => state(State::Enabled),
            (_, "disabled") => state(State::Disabled),
            (_, "checked") => state(State::Checked),
            (_, "unchecked") => state(State::Unchecked),
            (_, "absent" | "gone") => {
                self.sought(trim(skip(subject, "the"), ROLES)).and_then(|_| state(State::Absent))
            }
            (_, "empty") => Some(Check::Value(self.target(subject)?, "".into())),
            (_, "shown" | "visible" | "displayed") => self.sought(subject).map(Check::Text),
            _ => match split(words, "=|is|be|equal|equals") {
                Some((control, value)) => {
                    Some(Check::Value(self.target(trim(control, LINKS))?, self.sought(value)?))
                }
                None => self.sought(words).map(Check::Text),
            },
        }
    }

    /// Text to look for. With no quotes it must be a number, capitalised, or typed earlier.
    fn sought(&self, words: Words<'_>) -> Option<Text> {
        let words = match skip(words, "the") {
            [noun, rest @ ..] if noun.is("text") && !rest.is_empty() => rest,
            _ => words,
        };
        let text = typed(words).filter(|text| !text.shown().trim().is_empty())?;
        let was_entered = |action: &Action| match action {
            Action::Type(_, it) | Action::Append(_, it) | Action::Select(_, it) => *it == text,
            _ => false,
        };
        let is_exact = match words {
            [word] => !word.0.starts_with(char::is_lowercase),
            _ => words.iter().all(|word| word.0.starts_with(char::is_uppercase)),
        };
        (is_exact || self.earlier.iter().any(was_entered)).then_some(text)
    }

    fn target(&self, words: Words<'_>) -> Option<Target> {
        if let Some(target) = join(words).parse().ok().filter(|it| !matches!(it, Target::Role(_))) {
            return Some(target);
        }
        if self.verbatim {
            return bare(words).map(Target::Name);
        }
        if let Some((target, scope)) = split(words, "in") {
            let scope = self.target(trim(scope, "row|dialog"))?;
            return Some(Target::In(Box::new(self.target(target)?), Box::new(scope)));
        }

        let label = match skip(words, "the") {
            [label @ .., role] if role.is(ROLES) && !label.is_empty() => label,
            label => label,
        };
        match label {
            [word] if word.0.starts_with('#') => word.0.parse().ok(),
            [word] => word.quoted().or_else(|| bare(label)).map(Target::Name),
            _ => bare(label).map(Target::Name),
        }
    }

    fn last_field(&self) -> Option<Target> {
        match self.earlier.iter().rfind(|action| !matches!(action, Action::Expect(_)))? {
            Action::Type(field, _) | Action::Append(field, _) => Some(field.clone()),
            _ => None,
        }
    }
}

/// The action string that `words` are. In `click menu`, the word is a label before it is a role.
pub(super) fn action_string(words: Words<'_>) -> Option<Action> {
    join(words).parse::<Action>().ok().filter(|action| {
        !matches!(action.target().or_else(|| action.check()?.target()), Some(Target::Role(_)))
    })
}

fn key(words: Words<'_>) -> Option<Action> {
    match trim(skip(words, "the"), "key") {
        [chord] => format!("press {}", chord.0).parse().ok(),
        _ => None,
    }
}

fn wait(words: Words<'_>) -> Option<Action> {
    let (amount, unit) = match words {
        [duration] => (duration.0, ""),
        [amount, unit] if unit.is("millisecond|milliseconds") => (amount.0, "ms"),
        [amount, unit] if unit.is("sec|second|seconds") => (amount.0, "s"),
        [amount, unit] if unit.is("min|minute|minutes") => (amount.0, "m"),
        [amount, unit] if unit.is("hour|hours") => (amount.0, "h"),
        _ => return None,
    };
    let amount = if Word(amount).is("a|an|one") { "1" } else { amount };
    format!("wait {amount}{unit}").parse().ok()
}

/// Text to enter: a string, a secret, or bare words that do not read as `a long name`.
fn typed(words: Words<'_>) -> Option<Text> {
    match words {
        [word] => match word.0.strip_prefix('$') {
            Some(name) if name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_') => {
                Some(Text::Secret(name.to_owned()))
            }
            _ => word.quoted().or_else(|| bare(words)).map(Text::Literal),
        },
        [first, ..] if first.is("a|an|the|some|any|my|your|random") => None,
        _ => bare(words).map(Text::Literal),
    }
}

fn bare(words: Words<'_>) -> Option<String> {
    let is_plain = |word: &Word<'_>| !word.is(PROSE) && !word.0.starts_with(['"', '\'', '“', '‘']);
    (!words.is_empty() && words.iter().all(is_plain)).then(|| join(words))
}

/// The words on either side of the first `separator` that has some on both.
fn split<'a>(words: Words<'a>, separator: &str) -> Option<(Words<'a>, Words<'a>)> {
    let index = (1..words.len().saturating_sub(1)).find(|&index| words[index].is(separator))?;
    Some((&words[..index], &words[index + 1..]))
}

/// Drops leading `fillers`, but only in lower case: `click On` and `click Next` name controls.
fn skip<'a>(words: Words<'a>, fillers: &str) -> Words<'a> {
    let is_filler = |word: &&Word<'_>| fillers.split('|').any(|filler| filler == word.0);
    &words[words.iter().take_while(is_filler).count()..]
}

fn trim<'a>(words: Words<'a>, fillers: &str) -> Words<'a> {
    &words[..words.len() - words.iter().rev().take_while(|word| word.is(fillers)).count()]
}

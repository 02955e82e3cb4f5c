//! Statements about a screen that code can decide.

use std::fmt;

use crate::text::excerpt;
use crate::{Node, Refusal, Role, Screen, Status, Target, Text, quote};

/// What follows `expect` in an action string.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Check {
    /// `text "…"`: one widget that a person can get to shows these whole words.
    Text(Text),
    /// `no text "…"`
    NoText(Text),
    /// `T enabled`, and the like.
    State(Target, State),
    /// `T = "value"`
    Value(Target, Text),
}

/// A state that a [`Check`] can ask for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum State {
    Enabled,
    Disabled,
    Checked,
    Unchecked,
    Absent,
}

impl State {
    pub(crate) const ALL: [Self; 5] =
        [Self::Enabled, Self::Disabled, Self::Checked, Self::Unchecked, Self::Absent];

    pub(crate) fn as_str(self) -> &'static str {
        match self {
            Self::Enabled => "enabled",
            Self::Disabled => "disabled",
            Self::Checked => "checked",
            Self::Unchecked => "unchecked",
            Self::Absent => "absent",
        }
    }
}

impl Check {
    /// Decides the check. The error is [`Status::Failed`] with what the screen shows instead, or
    /// [`Status::Refused`] where the check has no one meaning on this screen.
    pub fn evaluate(&self, screen: &Screen) -> Result<(), Status> {
        match self {
            Self::Text(text) => match showing(screen, &text.shown()) {
                Some(_) => Ok(()),
                None => Err(Status::Failed(missing(screen, &text.shown()))),
            },
            Self::NoText(text) => refute(showing(screen, &text.shown())),
            Self::State(target, State::Absent) => {
                refute(target.matches(screen).first().map(|&index| &screen[index]))
            }
            Self::State(target, state @ (State::Enabled | State::Disabled)) => {
                let node = subject(screen, target, "is no control", |node| {
                    node.role.is_control() || node.role == Role::Canvas
                })?;
                let holds = match state {
                    State::Enabled => !node.disabled && node.is_reachable(),
                    _ => node.disabled,
                };
                refute(Some(node).filter(|_| !holds))
            }
            Self::State(target, state) => {
                let node =
                    subject(screen, target, "cannot be checked", |node| node.checked.is_some())?;
                refute(Some(node).filter(|node| node.checked != Some(*state == State::Checked)))
            }
            Self::Value(target, wanted) => {
                let has_value = |node: &Node| node.value.is_some() || node.role.has_options();
                let node = one(screen, target, has_value)?;
                if node.secure && !(wanted.shown().is_empty() || node.value.as_deref() == Some(""))
                {
                    let reason = format!("{target} is secure, so its value cannot be read");
                    return Err(Status::Refused(Refusal::new(reason)));
                }

                let actual = match &node.value {
                    Some(value) => value,
                    None if has_value(node) => "",
                    None => &node.name,
                };
                let number = |text: &str| text.parse::<f64>().ok().filter(|_| node.range.is_some());
                let holds = actual == wanted.shown()
                    || number(actual).is_some_and(|actual| Some(actual) == number(&wanted.shown()));
                refute(Some(node).filter(|_| !holds))
            }
        }
    }
}

/// Fails where there is a counterexample.
fn refute(counterexample: Option<&Node>) -> Result<(), Status> {
    counterexample.map_or(Ok(()), |node| Err(Status::Failed(format!("the screen has {node}"))))
}

/// The one node that a check is about. Its absence fails the check; an ambiguity decides nothing.
fn one<'a>(
    screen: &'a Screen,
    target: &Target,
    suits: impl Fn(&Node) -> bool,
) -> Result<&'a Node, Status> {
    match target.resolve_among(screen, suits) {
        Ok(index) => Ok(&screen[index]),
        Err(refusal) if target.matches(screen).is_empty() => {
            Err(Status::Failed(refusal.to_string()))
        }
        Err(refusal) => Err(Status::Refused(refusal)),
    }
}

fn subject<'a>(
    screen: &'a Screen,
    target: &Target,
    otherwise: &str,
    suits: impl Fn(&Node) -> bool,
) -> Result<&'a Node, Status> {
    match one(screen, target, &suits)? {
        node if suits(node) => Ok(node),
        node => Err(Status::Refused(Refusal::new(format!("{node} {otherwise}")))),
    }
}

fn showing<'a>(screen: &'a Screen, words: &str) -> Option<&'a Node> {
    let mut nodes = screen.nodes().iter().filter(|node| node.is_reachable());
    nodes.find(|node| node.shown().any(|text| has_words(text, words)))
}

/// Says that `words` are not shown, and what is shown that comes nearest.
fn missing(screen: &Screen, words: &str) -> String {
    let nodes = || screen.nodes().iter();
    if let Some(node) = nodes().find(|node| node.shown().any(|text| has_words(text, words))) {
        return format!("nobody can read {}: the screen has {node}", quote(words));
    }

    let texts = nodes().filter(|node| node.is_reachable()).flat_map(Node::shown);
    let nearest =
        Refusal::default().with_nearest(words, texts.map(|text| (text, excerpt(text, 60))));

    match &nearest.choices[..nearest.choices.len().min(4)] {
        [] => format!("no widget shows {}, or any text", quote(words)),
        nearest => format!(
            "no widget shows {}; the nearest texts are {}",
            quote(words),
            nearest.join(", ")
        ),
    }
}

/// Whether `text` holds `words` whole, however they are spaced. A number is whole only with its
/// sign and all its digits, so `5` is not in `15`, `-5`, `5.5` or `5:30`.
pub(crate) fn has_words(text: &str, words: &str) -> bool {
    let Some(first) = words.split_whitespace().next().filter(|first| text.contains(first)) else {
        return false;
    };
    let spaced = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
    let (text, words) = (spaced(text), spaced(words));
    let (first, last) = (first.chars().next(), words.chars().next_back());

    let starts = text.char_indices().map(|(start, _)| start);
    starts.filter(|&start| text[start..].starts_with(&words)).any(|start| {
        let (before, after) = (&text[..start], &text[start + words.len()..]);
        !joins(first, before.chars().rev())
            && !is_signed(before, &words)
            && !joins(last, after.chars())
    })
}

/// Whether the word that ends in `edge` goes on into the characters `beyond` it.
fn joins(edge: Option<char>, mut beyond: impl Iterator<Item = char>) -> bool {
    // These scripts put no spaces between words, so any character may start or end one.
    let is_letter = |c: char| {
        c.is_alphanumeric() && !matches!(c, '\u{e00}'..='\u{eff}' | '\u{3040}'..='\u{9fff}')
    };
    let (Some(edge), Some(next)) = (edge, beyond.next()) else {
        return false;
    };

    is_letter(edge) && is_letter(next)
        || edge.is_numeric() && ".,:".contains(next) && beyond.next().is_some_and(char::is_numeric)
}

/// Whether `before` ends in a minus or a bare decimal point that belongs to the number in `words`.
fn is_signed(before: &str, words: &str) -> bool {
    const CURRENCIES: [char; 4] = ['$', '€', '£', '¥'];

    let is_number = words.trim_start_matches(CURRENCIES).starts_with(char::is_numeric);
    let ahead = before.trim_end_matches(CURRENCIES).strip_suffix(['-', '−', '.']);

    is_number
        && ahead.is_some_and(|ahead| !ahead.ends_with(|c: char| c.is_alphanumeric() || c == '.'))
}

impl fmt::Display for Check {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(text) => write!(f, "text {text}"),
            Self::NoText(text) => write!(f, "no text {text}"),
            Self::State(target, state) => write!(f, "{target} {}", state.as_str()),
            Self::Value(target, value) => write!(f, "{target} = {value}"),
        }
    }
}

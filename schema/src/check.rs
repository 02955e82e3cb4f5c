//! Statements about a screen that code can decide.

mod evaluation;
mod region;
mod text_run;
mod words;
mod world;

pub use evaluation::Evaluation;
pub use text_run::TextRun;
pub use words::{folded, has_words, is_like};
pub use world::World;

use std::fmt;

use self::words::shows;
use crate::text::excerpt;
use crate::{Node, Refusal, Role, Screen, Target, Text};

/// What follows `expect` in an action string.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Check {
    /// `text "…"`: one widget that a person can get to, and that is no input, shows these whole words.
    Text(Text),
    /// `no text "…"`
    NoText(Text),
    /// `T enabled`, and the like.
    State(Target, State),
    /// `T = "value"`
    Value(Target, Text),
    /// `text "…" in T`, where `T` is a dialog or the like, or a widget that stands for its row.
    TextIn(Text, Target),
    /// `no text "…" in T`
    NoTextIn(Text, Target),
    /// `count T = 3`
    Count(Target, usize),
    /// `count text "…" = 3`: that many widgets show these words.
    TextCount(Text, usize),
    /// `order "A", "B"`: each text is first shown before the next one is.
    Order(Vec<Text>),
    /// A statement about files, the clipboard, links, requests or the app's end, and whether it is to be true.
    World(World, bool),
    /// `that EXPR`: an expression over the screen, which the driver evaluates.
    That(String),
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
    Covered,
    Focused,
    Selected,
}

impl State {
    pub(crate) const ALL: [Self; 8] = [
        Self::Enabled,
        Self::Disabled,
        Self::Checked,
        Self::Unchecked,
        Self::Absent,
        Self::Covered,
        Self::Focused,
        Self::Selected,
    ];

    pub(crate) fn as_str(self) -> &'static str {
        match self {
            Self::Enabled => "enabled",
            Self::Disabled => "disabled",
            Self::Checked => "checked",
            Self::Unchecked => "unchecked",
            Self::Absent => "absent",
            Self::Covered => "covered",
            Self::Focused => "focused",
            Self::Selected => "selected",
        }
    }
}

impl Check {
    /// Whether it would also hold on an empty screen, and so may hold by a mere slip of the pen.
    #[doc(hidden)]
    pub fn is_negative(&self) -> bool {
        matches!(
            self,
            Self::NoText(_)
                | Self::State(_, State::Absent)
                | Self::Count(_, 0)
                | Self::TextCount(_, 0)
                | Self::World(_, false)
        )
    }

    /// The widget that the check is about, if it names one.
    #[doc(hidden)]
    pub fn target(&self) -> Option<&Target> {
        match self {
            Self::State(target, _)
            | Self::Value(target, _)
            | Self::Count(target, _)
            | Self::TextIn(_, target)
            | Self::NoTextIn(_, target) => Some(target),
            _ => None,
        }
    }

    /// The texts that the check looks for, or compares a value with.
    #[doc(hidden)]
    pub fn texts(&self) -> &[Text] {
        match self {
            Self::Text(text)
            | Self::NoText(text)
            | Self::Value(_, text)
            | Self::TextIn(text, _)
            | Self::NoTextIn(text, _)
            | Self::World(
                World::FileText(text, _) | World::ClipboardText(text) | World::RequestText(text, _),
                _,
            )
            | Self::TextCount(text, _) => std::slice::from_ref(text),
            Self::Order(texts) => texts,
            Self::State(..) | Self::Count(..) | Self::World(..) | Self::That(_) => &[],
        }
    }

    /// The widgets that a check `in` this `scope` reads.
    #[doc(hidden)]
    pub fn region<'a>(screen: &'a Screen, scope: &Target) -> Result<&'a [Node], Evaluation> {
        region::of(screen, scope)
    }

    /// Decides the check on `screen`.
    pub fn evaluate(&self, screen: &Screen) -> Evaluation {
        self.decide(screen).err().unwrap_or(Evaluation::Holds)
    }

    fn decide(&self, screen: &Screen) -> Result<(), Evaluation> {
        let all = screen.nodes();
        match self {
            Self::Text(text) => match showing(all, &text.shown()).next() {
                Some(_) => Ok(()),
                None => is_read(all).and(Err(Evaluation::Fails(missing(screen, &text.shown())))),
            },
            Self::NoText(text) => refute(showing(all, &text.shown()).next()).and(is_read(all)),
            Self::TextIn(text, scope) => {
                let region = region::of(screen, scope)?;
                match showing(region, &text.shown()).next() {
                    Some(_) => Ok(()),
                    None => is_read(region)
                        .and(Err(Evaluation::Fails(format!("{scope} has {}", texts(region))))),
                }
            }
            Self::NoTextIn(text, scope) => {
                let region = region::of(screen, scope)?;
                refute(showing(region, &text.shown()).next()).and(is_read(region))
            }
            Self::Count(target, wanted) => {
                has_all_widgets(all)?;
                let matches = target.matches(screen).into_iter();
                count(matches.filter(|&index| screen[index].is_reachable()).count(), *wanted)
            }
            Self::TextCount(text, wanted) => {
                is_read(all)?;
                count(showing(all, &text.shown()).count(), *wanted)
            }
            Self::Order(texts) => order(screen, texts),
            Self::That(_) => {
                Err(Evaluation::Unknown(Refusal::new("only llm-driver evaluates expressions")))
            }
            Self::World(..) => Err(Evaluation::Unknown(Refusal::new(
                "no screen shows that; make it a step of its own, under llm-driver",
            ))),
            Self::State(target, State::Focused) => {
                let node = one(screen, target, |node| node.role.is_control())?;
                refute(Some(node).filter(|node| !node.focused))
            }
            Self::State(target, State::Absent) => {
                refute(target.matches(screen).first().map(|&index| &screen[index]))
                    .and(has_all_widgets(all))
            }
            Self::State(target, State::Covered) => {
                let node = one(screen, target, |node| node.role.is_control())?;
                refute(Some(node).filter(|node| !node.covered))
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
                refute(Some(node).filter(|node| node.checked != Some(*state != State::Unchecked)))
            }
            Self::Value(target, wanted) => {
                let has_value = |node: &Node| node.value.is_some() || node.role.has_options();
                let node = one(screen, target, has_value)?;
                if node.secure && !(wanted.shown().is_empty() || node.value.as_deref() == Some(""))
                {
                    let reason = format!("{target} is secure, so its value cannot be read");
                    return Err(Evaluation::Unknown(Refusal::new(reason)));
                }

                let actual = match &node.value {
                    Some(value) => value,
                    None if has_value(node) => "",
                    None => &node.name,
                };
                let number = |text: &str| text.parse::<f64>().ok().filter(|_| node.range.is_some());
                let holds = folded(actual) == folded(&wanted.shown())
                    || node
                        .whole_label()
                        .is_some_and(|label| folded(label) == folded(&wanted.shown()))
                    || number(actual).is_some_and(|actual| Some(actual) == number(&wanted.shown()));
                refute(Some(node).filter(|_| !holds))
            }
        }
    }
}

/// That a text is nowhere cannot be said of `nodes` unless all of their text was read.
fn is_read<'a>(nodes: impl IntoIterator<Item = &'a Node>) -> Result<(), Evaluation> {
    match nodes.into_iter().find(|node| node.unread && node.is_reachable()) {
        Some(node) => Err(Evaluation::Unknown(Refusal::new(format!(
            "the text of {node} was not read, so confine the check to another part with `in`"
        )))),
        None => Ok(()),
    }
}

/// As [`is_read`] for widgets, of which a canvas holds none.
fn has_all_widgets(nodes: &[Node]) -> Result<(), Evaluation> {
    is_read(nodes.iter().filter(|node| node.role.is_layout()))
}

/// Fails where there is a counterexample.
fn refute(counterexample: Option<&Node>) -> Result<(), Evaluation> {
    counterexample.map_or(Ok(()), |node| Err(Evaluation::Fails(format!("the screen has {node}"))))
}

/// The one node that a check is about. Its absence fails the check; an ambiguity decides nothing.
fn one<'a>(
    screen: &'a Screen,
    target: &Target,
    suits: impl Fn(&Node) -> bool,
) -> Result<&'a Node, Evaluation> {
    match target.resolve_among(screen, suits) {
        Ok(index) => Ok(&screen[index]),
        Err(refusal) if target.matches(screen).is_empty() => {
            Err(Evaluation::Fails(refusal.to_string()))
        }
        Err(refusal) => Err(Evaluation::Unknown(refusal)),
    }
}

fn subject<'a>(
    screen: &'a Screen,
    target: &Target,
    otherwise: &str,
    suits: impl Fn(&Node) -> bool,
) -> Result<&'a Node, Evaluation> {
    match one(screen, target, &suits)? {
        node if suits(node) => Ok(node),
        node => Err(Evaluation::Unknown(Refusal::new(format!("{node} {otherwise}")))),
    }
}

/// The nodes that show `words`, or at which they start where texts touch on one line.
fn showing<'a>(nodes: &'a [Node], words: &str) -> impl Iterator<Item = &'a Node> {
    (0..nodes.len())
        .filter(move |&at| shows(&nodes[at], words) || starts_run(&nodes[at..], words))
        .map(|at| &nodes[at])
}

/// Whether `words` start in the first of `nodes`, and go on into the texts that touch it.
fn starts_run(nodes: &[Node], words: &str) -> bool {
    TextRun::all(nodes).any(|run| has_words(&run.whole, words) && !has_words(&run.rest, words))
}

/// The first few texts of `nodes`.
fn texts(nodes: &[Node]) -> String {
    let texts = nodes.iter().filter(|node| node.is_reachable()).flat_map(Node::output);
    let texts: Vec<_> = texts.take(12).map(|text| excerpt(text, 60).to_string()).collect();
    if texts.is_empty() { "no text".to_owned() } else { format!("only {}", texts.join(", ")) }
}

fn count(actual: usize, wanted: usize) -> Result<(), Evaluation> {
    if actual == wanted {
        Ok(())
    } else {
        Err(Evaluation::Fails(format!("the screen has {actual}")))
    }
}

fn order(screen: &Screen, texts: &[Text]) -> Result<(), Evaluation> {
    let first_place = |text: &Text| {
        let words = text.shown();
        let place = showing(screen.nodes(), &words).next().map(std::ptr::from_ref);
        place.ok_or_else(|| Evaluation::Fails(missing(screen, &words)))
    };
    let places = texts.iter().map(first_place).collect::<Result<Vec<_>, _>>()?;

    match places.windows(2).position(|pair| pair[0] >= pair[1]) {
        Some(at) => {
            Err(Evaluation::Fails(format!("{} is not before {}", texts[at], texts[at + 1])))
        }
        None => Ok(()),
    }
}

/// Says that `words` are not shown, and what is shown that comes nearest.
fn missing(screen: &Screen, words: &str) -> String {
    let nodes = || screen.nodes().iter();
    if let Some(node) = nodes().find(|node| node.output().any(|text| has_words(text, words))) {
        return format!("nobody can read {}: the screen has {node}", excerpt(words, 200));
    }

    if let Some(node) = nodes().find(|node| node.shown().any(|text| has_words(text, words))) {
        if !node.value.as_ref().is_some_and(|value| has_words(value, words)) {
            return format!("{} is only the placeholder of {node}", excerpt(words, 200));
        }
        return format!(
            "{} is only in an input, which `expect #{} = …` reads",
            excerpt(words, 200),
            node.id
        );
    }

    let texts = nodes().filter(|node| node.is_reachable()).flat_map(Node::output);
    let mut texts = texts.peekable();
    if texts.peek().is_none() {
        return format!("no widget shows {}, or any text", excerpt(words, 200));
    }
    let alike = texts.filter(|text| words::is_like(text, words));
    let nearest =
        Refusal::default().with_nearest(words, alike.map(|text| (text, excerpt(text, 60))));

    match &nearest.choices[..nearest.choices.len().min(4)] {
        [] => format!("no widget shows {}, or anything like it", excerpt(words, 200)),
        nearest => format!(
            "no widget shows {}; the nearest texts are {}",
            excerpt(words, 200),
            nearest.join(", ")
        ),
    }
}

impl fmt::Display for Check {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(text) => write!(f, "text {text}"),
            Self::NoText(text) => write!(f, "no text {text}"),
            Self::State(target, state) => write!(f, "{target} {}", state.as_str()),
            Self::Value(target, value) => write!(f, "{target} = {value}"),
            Self::TextIn(text, scope) => write!(f, "text {text} in {scope}"),
            Self::NoTextIn(text, scope) => write!(f, "no text {text} in {scope}"),
            Self::That(expression) => write!(f, "that {expression}"),
            Self::World(statement, true) => write!(f, "{statement}"),
            Self::World(statement, false) => write!(f, "no {statement}"),
            Self::Count(target, count) => write!(f, "count {target} = {count}"),
            Self::TextCount(text, count) => write!(f, "count text {text} = {count}"),
            Self::Order(texts) => {
                let texts: Vec<_> = texts.iter().map(Text::to_string).collect();
                write!(f, "order {}", texts.join(", "))
            }
        }
    }
}

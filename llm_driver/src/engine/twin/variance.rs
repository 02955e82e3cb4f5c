//! One thing in which two builds differ after a step.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::hash::Hash;
use std::sync::LazyLock;

use llm_schema::environment::LAUNCH_FOLDER;
use llm_schema::{Node, Role, stable_text};
use regex::Regex;

use crate::fingerprint::hash;
use crate::text::clip;

/// How many characters of each side a line has room for.
const LONGEST: usize = 120;

static DIGITS: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\d+").expect("it is valid"));
static HOME: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(&format!(r"{LAUNCH_FOLDER}\w+")).expect("it is valid"));

static STAMP: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(\d{4}-\d\d-\d\d[T ]\d\d:\d\d):\d\d(\.\d+)?").expect("it is valid")
});

/// What a person would notice first comes first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Aspect {
    Ending,
    Text,
    State,
    Presence,
    Order,
    /// The clipboard, or a link that was opened.
    Desktop,
    Request,
    File,
    Focus,
    Style,
    Place,
    Pixels,
    Speed,
}

pub(super) struct Variance {
    pub aspect: Aspect,
    /// Equal wherever the same thing differs, whatever its data.
    pub key: u64,
    pub title: String,
    before: String,
    after: String,
    /// The index of its widget on each screen.
    pub base: Option<usize>,
    pub head: Option<usize>,
}

impl Variance {
    pub fn new(
        aspect: Aspect,
        key: impl Hash,
        title: String,
        [before, after]: [String; 2],
    ) -> Self {
        Self { aspect, key: hash((aspect, key)), title, before, after, base: None, head: None }
    }

    pub fn on(self, base: impl Into<Option<usize>>, head: impl Into<Option<usize>>) -> Self {
        Self { base: base.into(), head: head.into(), ..self }
    }

    /// Whether it shows that the builds are in different states now. Where both have just `arrived` at
    /// new widgets, other words are taken for a new wording.
    pub fn is_reaction(&self, has_arrived: bool) -> bool {
        match self.aspect {
            Aspect::Ending | Aspect::State => true,
            Aspect::Text if self.differs_in_time() => false,
            Aspect::Text => !has_arrived || self.has_one_shape(),
            Aspect::Presence | Aspect::Order => !has_arrived,
            _ => false,
        }
    }

    /// What must be the same in each launch. Numbers count only if nothing else differs, as they may
    /// be a clock's.
    pub fn likeness(&self) -> u64 {
        match self.has_one_shape() {
            true => hash((&self.before, &self.after)),
            false => hash((shape(&self.before), shape(&self.after))),
        }
    }

    /// Equal for the same edit of words or looks, wherever it shows.
    pub fn edit(&self) -> u64 {
        let words = |text: &'_ str| BTreeSet::from_iter(text.split_whitespace().map(str::to_owned));
        let (before, after) = (words(&self.before), words(&self.after));
        let is_telling = matches!(self.aspect, Aspect::Style | Aspect::Place)
            || self.aspect == Aspect::Text && !self.has_one_shape();
        if is_telling {
            hash((&before - &after, &after - &before))
        } else {
            hash((&self.title, self.aspect))
        }
    }

    pub fn detail(&self) -> String {
        let [before, after] = [&self.before, &self.after].map(|text| clip(text, LONGEST));
        match (before.is_empty(), after.is_empty()) {
            (true, _) => format!("+ {after}"),
            (_, true) => format!("- {before}"),
            _ => format!("~ {before} → {after}"),
        }
    }

    /// Whether the clock is the likeliest cause.
    pub fn may_be_noise(&self) -> bool {
        self.aspect == Aspect::Speed
            || matches!(self.aspect, Aspect::Text | Aspect::File | Aspect::Request)
                && self.differs_in_time()
    }

    fn differs_in_time(&self) -> bool {
        stable_text(&self.before) == stable_text(&self.after)
    }

    fn has_one_shape(&self) -> bool {
        shape(&self.before) == shape(&self.after)
    }
}

/// `all` in groups of one key, in the order of their first.
pub(super) fn by_key(all: Vec<Variance>) -> Vec<Vec<Variance>> {
    let mut groups: Vec<Vec<Variance>> = Vec::new();
    for variance in all {
        match groups.iter_mut().find(|group| group[0].key == variance.key) {
            Some(group) => group.push(variance),
            None => groups.push(vec![variance]),
        }
    }
    groups
}

/// `text` with each number as 0.
pub(super) fn shape(text: &str) -> Cow<'_, str> {
    DIGITS.replace_all(text, "0")
}

/// `text` without the name of the app's home, which each launch has anew.
pub(super) fn portable(text: &str) -> Cow<'_, str> {
    if text.contains(LAUNCH_FOLDER) { HOME.replace_all(text, "…") } else { text.into() }
}

/// As [`portable`] for what an app stores or sends, and without the seconds of its timestamps. Those
/// differ in any two launches, and would hide all else that does.
pub(super) fn portable_data(text: &str) -> String {
    STAMP.replace_all(&portable(text), "$1").into_owned()
}

/// All that a person can read on `node`. A name that was derived from a message is none of that.
pub(super) fn reading(node: &Node) -> String {
    let title = (node.role == Role::Window).then_some(&*node.name);
    let measure = node.value.as_deref().filter(|_| node.range.is_some() || node.secure);
    let texts = node.shown().chain(title).chain(measure).chain([&*node.icon, &node.tip]);
    portable(&Vec::from_iter(texts.filter(|text| !text.is_empty())).join(" ")).into_owned()
}

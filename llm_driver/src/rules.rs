//! What code can tell is a bug in any app.
//!
//! A rule looks at one [`Transition`] and keeps no state. It reports a possible bug, or marks a
//! control as working, which cancels all reports about it. Each errs towards silence, since a false alarm costs more than a miss.

mod audit;
mod click_through;
mod clipped;
mod crash;
mod dead_control;
mod garbled_text;
mod hang;
mod low_contrast;
mod overlap;
mod squeezed;
mod unlabelled;
mod unreachable;

#[cfg(test)]
mod tests;

use std::collections::BTreeSet;
use std::fmt::Display;
use std::hash::{Hash, Hasher};

use llm_schema::{
    Action, Check, DrawnText, Node, Outcome, Rect, Role, Screen, Source, Status, Visibility,
};

use crate::report::{Kind, Silence};

/// The least width and height, in pixels, of a pane in which a layout is expected to work.
const SMALLEST_PANE: f32 = 240.0;

/// The most padding, in pixels, between the end of a page and the bottom of its window.
const WIDEST_PADDING: f32 = 40.0;

/// No app is expected to work in a window with a side this short, though it must survive it.
pub(crate) const TINY_WINDOW: u32 = 120;

type Rule = fn(&Transition<'_>, &mut Observations);

const RULES: [(Kind, Rule); 14] = [
    (Kind::Crash, crash::check),
    (Kind::Hang, hang::check),
    (Kind::DeadControl, dead_control::check),
    (Kind::Squeezed, squeezed::check),
    (Kind::Clipped, clipped::check),
    (Kind::Overlap, overlap::check),
    (Kind::Unreachable, unreachable::check),
    (Kind::ClickThrough, click_through::check),
    (Kind::Unlabelled, unlabelled::check),
    (Kind::LowContrast, low_contrast::check),
    (Kind::GarbledText, garbled_text::check),
    (Kind::SmallTarget, audit::small_target),
    (Kind::WeakContrast, audit::weak_contrast),
    (Kind::Unnamed, audit::unnamed),
];

/// What is watched for in a run. A crash and a hang always are.
#[derive(Debug, Clone, Default)]
pub(crate) struct Rules {
    /// The kinds of bug to look for.
    pub kinds: Vec<Kind>,
    /// The user's own invariants.
    pub always: Vec<Check>,
    pub silences: Vec<Silence>,
}

/// Steps whose checks must hold from any state in which the `when` checks do.
#[derive(Debug, Clone)]
pub(crate) struct Property {
    pub title: String,
    /// With none, it applies to a fresh app alone.
    pub when: Vec<Check>,
    pub steps: Vec<Action>,
    /// [`Origin::Invariant`] if a person wrote it, and [`Origin::ModelNote`] if a model has just.
    pub origin: Origin,
}

/// An action and what came of it. The first look at an app is a step with no action.
pub(crate) struct Transition<'a> {
    pub before: &'a Screen,
    pub action: Option<&'a Action>,
    /// The node of `before` that the action was aimed at.
    pub target: Option<usize>,
    pub outcome: &'a Outcome,
    /// All that the tester has typed since the app started.
    pub typed: &'a BTreeSet<String>,
    /// The nodes afterwards that the rules look at. One that is scrolled away and has not changed
    /// was looked at when it last did.
    indices: Vec<usize>,
}

/// What the rules have to say about one step.
#[derive(Debug)]
pub(crate) struct Observations {
    kind: Kind,
    screen: Screen,
    pub suspicions: Vec<Suspicion>,
    /// Causes that this step has shown to be no bugs, whatever other steps suggest.
    pub cleared: Vec<u64>,
}

/// A possible bug. It is dropped if its cause is cleared, and confirmed if a replay shows it again.
#[derive(Debug, Clone)]
pub(crate) struct Suspicion {
    pub kind: Kind,
    pub origin: Origin,
    /// Equal for all sightings of the same fault, whichever row or visit shows it.
    pub cause: u64,
    pub title: String,
    pub source: Option<Source>,
    /// Where the widget that it is about lies.
    pub bounds: Option<Rect>,
    /// How many sightings it takes to count.
    pub needs: usize,
    /// The step that did not go through, which ends the way to it.
    pub last_step: Option<Action>,
    /// The property that is broken, up to the check that failed. Its steps end the way to it.
    pub property: Option<Box<Property>>,
    /// What tells its widget from others of the same name.
    pub which: Option<String>,
    pub baseline: Option<Baseline>,
    /// Whether the app may well mean it, so that it must fail no run.
    pub is_lead: bool,
}

/// The screen that a relation has compared the last one with.
#[derive(Debug, Clone)]
pub(crate) struct Baseline {
    /// How many of the steps lead there.
    pub steps: usize,
    /// Whether the other steps follow too, without `hold` and `release`.
    pub is_prompt: bool,
    pub difference: Vec<String>,
}

/// Who says that something is a bug, which decides what it takes to fail a run.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Origin {
    /// A rule. It must recur, and be severe enough.
    Rule,
    /// The app crashed, hung or broke an invariant.
    Invariant,
    /// A step that a person wrote or committed did not go through.
    User,
    /// A check that a model has just made up failed. A review may reject it.
    ModelCheck,
    /// The goal seems out of reach, but code cannot tell. A review must confirm it.
    ModelClaim,
    /// A model noted it beside the goal. A review must confirm it, and sets its severity.
    ModelNote,
}

impl Rules {
    /// Every rule that is not silenced, apart from the audit's. A script goes without those that
    /// need the states and the steps which only exploring brings.
    pub fn all(always: &[Check], silences: &[Silence], is_exploring: bool) -> Self {
        let rules =
            Self { always: always.to_vec(), silences: silences.to_vec(), ..Self::default() };
        let kinds = RULES.iter().map(|(kind, _)| *kind).chain(Kind::RELATIONS);
        rules.with(kinds.filter(|kind| {
            let needs_exploring = *kind == Kind::DeadControl || Kind::RELATIONS.contains(kind);
            !Kind::AUDIT.contains(kind) && (is_exploring || !needs_exploring)
        }))
    }

    /// Also looks for those of these `kinds` that are not silenced.
    pub fn with(mut self, kinds: impl IntoIterator<Item = Kind>) -> Self {
        let is_on = |kind: &Kind| self.silences.iter().all(|it| it.rule != Some(*kind));
        self.kinds.extend(kinds.into_iter().filter(is_on));
        self
    }

    pub fn apply(&self, step: &Transition<'_>) -> Observations {
        let screen = step.outcome.screen.clone();
        let is_tiny = screen.roots().map(|root| &screen[root]).any(|window| {
            window.focused && window.bounds.width.min(window.bounds.height) == TINY_WINDOW as f32
        });
        let (suspicions, cleared) = Default::default();
        let mut found = Observations { kind: Kind::Crash, screen, suspicions, cleared };

        for (kind, rule) in RULES {
            let is_on = self.kinds.contains(&kind) && !(is_tiny && kind.is_about_layout());
            if is_on || matches!(kind, Kind::Crash | Kind::Hang) {
                found.kind = kind;
                rule(step, &mut found);
            }
        }
        found
    }
}

impl Suspicion {
    pub fn new(kind: Kind, origin: Origin, cause: impl Hash, title: impl Display) -> Self {
        let (cause, title) = (hash((kind, cause)), title.to_string());
        let (source, bounds, last_step, property, which, baseline) = Default::default();
        let (needs, is_lead) = (1, false);
        Self {
            kind,
            origin,
            cause,
            title,
            source,
            bounds,
            needs,
            last_step,
            property,
            which,
            baseline,
            is_lead,
        }
    }

    /// Whether code looks for it on any screen, so that other steps may show it as well.
    pub fn is_watched(&self) -> bool {
        matches!(self.origin, Origin::Rule | Origin::Invariant) || self.property.is_some()
    }

    /// The title, with what tells its widget from others of the same name.
    pub fn full_title(&self) -> String {
        match &self.which {
            Some(which) => format!("{} ({which})", self.title),
            None => self.title.clone(),
        }
    }
}

impl<'a> Transition<'a> {
    pub fn new(
        before: &'a Screen,
        action: Option<&'a Action>,
        target: Option<usize>,
        outcome: &'a Outcome,
        typed: &'a BTreeSet<String>,
    ) -> Self {
        let screen = &outcome.screen;
        let has_ended = matches!(outcome.status, Status::Ended(_));
        // A replay waits in order to learn whether a fault lasts.
        let takes_all = matches!(action, None | Some(Action::Wait(_)));
        let is_news = |&index: &usize| {
            takes_all
                || screen[index].visibility != Visibility::ScrolledAway
                || !screen.shares(index, before)
        };

        let all = 0..if has_ended { 0 } else { screen.nodes().len() };
        Self { before, action, target, outcome, typed, indices: all.filter(is_news).collect() }
    }

    /// The nodes afterwards that the rules look at, each with its index.
    fn all_nodes(&self) -> impl Iterator<Item = (usize, &'a Node)> {
        let screen = &self.outcome.screen;
        self.indices.iter().map(move |&index| (index, &screen[index]))
    }

    /// Those of them that no dialog covers.
    fn nodes(&self) -> impl Iterator<Item = (usize, &'a Node)> {
        self.all_nodes().filter(|(_, node)| !node.covered)
    }

    /// Whether a node is in a pane that the tester has made too small for anything to fit.
    fn is_cramped(&self, index: usize) -> bool {
        let screen = &self.outcome.screen;
        screen.ancestors(index).map(|up| &screen[up]).any(|node| {
            node.role == Role::Pane && node.bounds.width.min(node.bounds.height) < SMALLEST_PANE
        })
    }

    /// As [`nodes`](Self::nodes), without those that are [cramped](Self::is_cramped).
    fn laid_out(&self) -> impl Iterator<Item = (usize, &'a Node)> {
        self.nodes().filter(|(index, _)| !self.is_cramped(*index))
    }

    /// The labels and texts afterwards that nothing is drawn over. An input's text is left out, as
    /// it scrolls within the input. So is that of a foreign widget, which may magnify, fade or cut
    /// it as it likes.
    fn drawn_texts(&self) -> impl Iterator<Item = (usize, &'a Node, &'a DrawnText)> {
        let nodes = self.nodes().filter(|&(index, node)| {
            !node.drawn_text.is_empty()
                && !node.role.takes_text()
                && is_apps_own(&self.outcome.screen, index)
                && !self.is_cramped(index)
        });
        nodes.flat_map(|(index, node)| {
            node.drawn_text
                .iter()
                .filter(|drawn| drawn.overlay.is_none())
                .map(move |drawn| (index, node, drawn))
        })
    }

    /// The control that was operated, if the action was carried out.
    fn operated(&self) -> Option<&'a Node> {
        let node = self
            .target
            .filter(|_| self.outcome.status == Status::Done)
            .map(|index| &self.before[index]);
        node.filter(|node| node.role.is_control())
    }
}

impl Observations {
    fn report(
        &mut self,
        cause: impl Hash,
        source: Option<&Source>,
        title: impl Display,
    ) -> &mut Suspicion {
        let origin = if matches!(self.kind, Kind::Crash | Kind::Hang) {
            Origin::Invariant
        } else {
            Origin::Rule
        };
        let suspicion = Suspicion::new(self.kind, origin, cause, title);
        self.suspicions.push_mut(Suspicion { source: source.cloned(), ..suspicion })
    }

    /// Reports a fault of `node`, whose cause is the code that built it.
    fn report_node(&mut self, node: &Node, fault: impl Display) {
        self.report_as(site(node), node, format_args!("{} {fault}", describe(node)));
    }

    fn report_as(&mut self, cause: impl Hash, node: &Node, title: impl Display) -> &mut Suspicion {
        let screen = self.screen.clone();
        let alike =
            |&index: &usize| (screen[index].role, &screen[index].name) == (node.role, &node.name);
        let alike: Vec<usize> = (0..screen.nodes().len()).filter(alike).collect();
        let place = alike.iter().position(|&index| screen[index] == *node);

        // A bare `&str` has no source, so that of what holds it stands in.
        let mut holders = place.into_iter().flat_map(|place| screen.ancestors(alike[place]));
        let source =
            node.source.as_ref().or_else(|| holders.find_map(|up| screen[up].source.as_ref()));
        let suspicion = self.report(cause, source, title);
        suspicion.bounds = Some(node.bounds);
        suspicion.which = place.filter(|_| alike.len() > 1 && !node.name.is_empty()).map(|place| {
            if node.id.is_empty() {
                format!("{} of {}", place + 1, alike.len())
            } else {
                format!("#{}", node.id)
            }
        });
        suspicion
    }

    fn clear(&mut self, cause: impl Hash) {
        self.cleared.push(hash((self.kind, cause)));
    }
}

/// A hash that is the same in every run of one build.
pub(crate) fn hash(value: impl Hash) -> u64 {
    let mut hasher = rustc_hash::FxHasher::default();
    value.hash(&mut hasher);
    hasher.finish()
}

/// The code that built a node, which all the rows of a list share. Where that is unknown, the
/// node's words stand in for it.
pub(crate) fn site(node: &Node) -> u64 {
    match &node.source {
        Some(source) => hash((node.role, source)),
        None => hash((node.role, text_hash(&node.name))),
    }
}

/// A hash of the start of a text, without the numbers that change from one visit to the next.
pub(crate) fn text_hash(text: &str) -> u64 {
    let kept = text.bytes().filter(|byte| !byte.is_ascii_digit()).take(96);
    kept.fold(0, |so_far, byte| hash((so_far, byte)))
}

/// A node's role and name, for a title.
pub(crate) fn describe(node: &Node) -> String {
    let name: String = node.name.chars().take(40).collect();
    let more = if name.len() < node.name.len() { "…" } else { "" };

    match (name.is_empty(), node.id.is_empty()) {
        (false, _) => format!("{} {}{more}", node.role, llm_schema::quote(&name)),
        (true, false) => format!("{} #{}", node.role, node.id),
        (true, true) => node.role.to_string(),
    }
}

/// Whether the first word of `name` is one of `words`.
pub(crate) fn starts_with_any(name: &str, words: &[&str]) -> bool {
    let first = name.split(|c: char| !c.is_alphabetic()).find(|word| !word.is_empty());
    first.is_some_and(|first| words.iter().any(|word| first.eq_ignore_ascii_case(word)))
}

/// Whether it is an input that narrows a list.
pub(crate) fn is_filter(node: &Node) -> bool {
    starts_with_any(&node.name, &["search", "filter", "find"])
}

/// Whether the app's own `view` made the node, be it from a bare `&str`.
fn is_apps_own(screen: &Screen, index: usize) -> bool {
    let is_foreign =
        |up: usize| matches!(screen[up].role, Role::Custom | Role::Canvas | Role::Menu);
    screen[index].source.is_some()
        || screen[index].role == Role::Text && !screen.ancestors(index).any(is_foreign)
}

/// Whether it is one of the controls that iced itself lays out and draws.
fn is_stock_control(node: &Node) -> bool {
    node.role.is_toggle()
        || node.role.takes_text()
        || matches!(node.role, Role::Button | Role::Slider | Role::Select)
}

/// The first widget in a row, a column or a window, by which that can be known again.
fn first_widget(screen: &Screen, around: usize) -> &Node {
    let mut inside = screen.subtree(around).skip(1).map(|index| &screen[index]);
    inside.find(|node| !node.role.is_layout()).unwrap_or(&screen[around])
}

fn has_no_size(bounds: Rect) -> bool {
    bounds.width < 1.0 || bounds.height < 1.0
}

/// Whether a node with no room starts at the bottom of its window, in no region that scrolls.
fn is_outside(screen: &Screen, index: usize) -> bool {
    let Rect { x, y, .. } = screen[index].bounds;
    let mut around = screen.ancestors(index).map(|ancestor| &screen[ancestor]);

    around.find(|node| matches!(node.role, Role::Window | Role::Scrollable)).is_some_and(|node| {
        node.role == Role::Window
            && node.bounds.bottom() <= y + WIDEST_PADDING
            && node.bounds.contains(x, 0.0)
    })
}

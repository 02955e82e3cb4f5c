//! What code can tell is a bug in any app.
//!
//! A rule looks at one [`Step`] and keeps no state. What it suspects is weighed, replayed and
//! shrunk elsewhere. Each errs towards silence, since a false alarm costs more than a miss.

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

pub(crate) use dead_control::is_effect;

use std::collections::BTreeSet;
use std::fmt::Display;
use std::hash::{Hash, Hasher};

use llm_schema::{Action, Check, Ink, Node, Outcome, Rect, Role, Screen, Source, Status};

use crate::report::Kind;

/// The least width and height, in pixels, of a pane in which a layout is expected to work.
const SMALLEST_PANE: f32 = 240.0;

type Rule = fn(&Step<'_>, &mut Remarks);

const RULES: [(Kind, Rule); 11] = [
    (Kind::Crash, crash::watch),
    (Kind::Hang, hang::watch),
    (Kind::DeadControl, dead_control::watch),
    (Kind::Squeezed, squeezed::watch),
    (Kind::Clipped, clipped::watch),
    (Kind::Overlap, overlap::watch),
    (Kind::Unreachable, unreachable::watch),
    (Kind::ClickThrough, click_through::watch),
    (Kind::Unlabelled, unlabelled::watch),
    (Kind::LowContrast, low_contrast::watch),
    (Kind::GarbledText, garbled_text::watch),
];

/// Which rules watch a run.
#[derive(Debug, Clone, Default)]
pub(crate) struct Rules {
    pub silenced: Vec<Kind>,
    /// The user's own invariants.
    pub always: Vec<Check>,
}

/// An action and what came of it. The first look at an app is a step with no action.
pub(crate) struct Step<'a> {
    pub before: &'a Screen,
    pub action: Option<&'a Action>,
    /// The node of `before` that the action was aimed at.
    pub target: Option<usize>,
    pub outcome: &'a Outcome,
    /// All that the tester has typed since the app started.
    pub typed: &'a BTreeSet<String>,
}

/// What the rules have to say about one step.
#[derive(Debug)]
pub(crate) struct Remarks {
    kind: Kind,
    pub suspicions: Vec<Suspicion>,
    /// Causes that this step has shown to be no bugs, whatever other steps suggest.
    pub acquittals: Vec<u64>,
}

/// A bug, unless it is acquitted or does not recur.
#[derive(Debug, Clone)]
pub(crate) struct Suspicion {
    pub kind: Kind,
    /// Equal for all sightings of the same fault, whichever row or visit shows it.
    pub cause: u64,
    pub title: String,
    pub source: Option<Source>,
    /// How many sightings it takes to count.
    pub needs: usize,
    /// The check that failed, which is the last step of the way to it.
    pub check: Option<Check>,
}

impl Rules {
    pub fn apply(&self, step: &Step<'_>) -> Remarks {
        let mut remarks =
            Remarks { kind: Kind::FailedCheck, suspicions: Vec::new(), acquittals: Vec::new() };

        for check in self.always.iter().filter(|_| step.screen().is_some()) {
            if let Err(Status::Failed(why)) = check.evaluate(&step.outcome.screen) {
                let title = format_args!("`{check}` must always hold, but {why}");
                let suspicion =
                    remarks.suspect(check.to_string(), step.outcome.source.as_ref(), title);
                suspicion.check = Some(check.clone());
            }
        }
        for (kind, rule) in RULES.into_iter().filter(|(kind, _)| !self.silenced.contains(kind)) {
            remarks.kind = kind;
            rule(step, &mut remarks);
        }
        remarks
    }
}

impl<'a> Step<'a> {
    /// The screen afterwards, unless the app has ended.
    fn screen(&self) -> Option<&'a Screen> {
        (!matches!(self.outcome.status, Status::Ended(_))).then_some(&self.outcome.screen)
    }

    /// The nodes afterwards that no dialog covers, each with its index.
    fn nodes(&self) -> impl Iterator<Item = (usize, &'a Node)> + use<'a> {
        let nodes = self.screen().into_iter().flat_map(|screen| screen.nodes().iter().enumerate());
        nodes.filter(|(_, node)| !node.covered)
    }

    /// As [`nodes`](Self::nodes), without those in a pane that the tester has made too small for
    /// anything to fit.
    fn laid_out(&self) -> impl Iterator<Item = (usize, &'a Node)> + use<'a> {
        let screen = &self.outcome.screen;
        let is_cramped = |node: &Node| {
            node.role == Role::Pane && node.bounds.width.min(node.bounds.height) < SMALLEST_PANE
        };

        self.nodes()
            .filter(move |(index, _)| !screen.ancestors(*index).any(|up| is_cramped(&screen[up])))
    }

    /// The labels and texts afterwards that nothing is drawn over. An input's text is left out, as
    /// it scrolls within the input. So is text with no source, which a foreign widget may magnify,
    /// fade or cut as it likes.
    fn inks(&self) -> impl Iterator<Item = (usize, &'a Node, &'a Ink)> + use<'a> {
        let nodes =
            self.laid_out().filter(|(_, node)| !node.role.takes_text() && node.source.is_some());
        nodes.flat_map(|(index, node)| {
            node.ink.iter().filter(|ink| ink.veil.is_none()).map(move |ink| (index, node, ink))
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

impl Remarks {
    fn suspect(
        &mut self,
        cause: impl Hash,
        source: Option<&Source>,
        title: impl Display,
    ) -> &mut Suspicion {
        self.suspicions.push_mut(Suspicion {
            kind: self.kind,
            cause: digest((self.kind, cause)),
            title: title.to_string(),
            source: source.cloned(),
            needs: 1,
            check: None,
        })
    }

    /// Suspects the code that built `node`.
    fn blame(&mut self, node: &Node, fault: impl Display) {
        self.suspect(site(node), node.source.as_ref(), format_args!("{} {fault}", brief(node)));
    }

    fn acquit(&mut self, cause: impl Hash) {
        self.acquittals.push(digest((self.kind, cause)));
    }
}

/// A hash that is the same in every run of one build.
pub(crate) fn digest(value: impl Hash) -> u64 {
    let mut hasher = rustc_hash::FxHasher::default();
    value.hash(&mut hasher);
    hasher.finish()
}

/// The code that built a node, which all the rows of a list share. Where that is unknown, the
/// node's words stand in for it.
pub(crate) fn site(node: &Node) -> u64 {
    match &node.source {
        Some(source) => digest((node.role, source)),
        None => digest((node.role, letters(&node.name))),
    }
}

/// A hash of the start of a text, without the numbers that change from one visit to the next.
pub(crate) fn letters(text: &str) -> u64 {
    let kept = text.bytes().filter(|byte| !byte.is_ascii_digit()).take(96);
    kept.fold(0, |hash, byte| digest((hash, byte)))
}

/// A node's role and name, for a title.
pub(crate) fn brief(node: &Node) -> String {
    let name: String = node.name.chars().take(40).collect();
    let more = if name.len() < node.name.len() { "…" } else { "" };

    match (name.is_empty(), node.id.is_empty()) {
        (false, _) => format!("{} {}{more}", node.role, llm_schema::quote(&name)),
        (true, false) => format!("{} #{}", node.role, node.id),
        (true, true) => node.role.to_string(),
    }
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

/// Whether a node starts beyond the edge of its window, in no region that scrolls.
fn is_outside(screen: &Screen, index: usize) -> bool {
    let Rect { x, y, .. } = screen[index].bounds;
    let mut around = screen.ancestors(index).map(|ancestor| &screen[ancestor]);

    around.find(|node| matches!(node.role, Role::Window | Role::Scrollable)).is_some_and(|node| {
        node.role == Role::Window && node.bounds.bottom() <= y + 1.0 && node.bounds.contains(x, 0.0)
    })
}

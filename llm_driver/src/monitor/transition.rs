//! One step, as a monitor sees it.

use std::fmt::Display;

use llm_schema::{
    Action, Check, DrawnText, Evaluation, Node, Outcome, Role, Screen, Status, Visibility,
};

use super::widget::focused_window;
use super::{Lab, Moment, Reference, Sighting};
use crate::fingerprint::site;
use crate::record::{Step, actions};

/// The least width and height, in pixels, of a pane in which a layout is expected to work.
const SMALLEST_PANE: f32 = 240.0;
/// The side, in pixels, of the window to which the explorer shrinks an app. Unless the app has a
/// `min_size`, it need only survive that.
pub const TINY_WINDOW: u32 = 120;

/// An action and what came of it. A look at the app is a step with no action.
pub struct Transition<'a> {
    pub before: &'a Screen,
    pub action: Option<&'a Action>,
    /// The node of `before` that the action was aimed at.
    pub target: Option<usize>,
    pub outcome: &'a Outcome,
    /// The steps of this launch that have gone through, this one included.
    pub steps: &'a [Step],
    /// The last moments of the launch, oldest first, if a monitor reads those.
    pub past: &'a [Moment],
    /// The nodes that [`news`](Self::news) has picked.
    pub indices: &'a [usize],
    /// Evaluates a check on the screen afterwards.
    pub evaluate: &'a dyn Fn(&Check) -> Evaluation,
    /// Whether a file that the app has written holds this text, in any case.
    pub has_saved: &'a dyn Fn(&str) -> bool,
    pub delivery: &'a dyn Fn(&str) -> Delivery,
    pub lab: &'a dyn Lab,
}

/// What has come of the requests that give a text to a server.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Delivery {
    Never,
    Failed,
    Accepted,
}

impl<'a> Transition<'a> {
    /// The nodes after a step that need looking at. One that is scrolled away and has not changed
    /// was looked at when it last did.
    pub fn news(before: &Screen, action: Option<&Action>, outcome: &Outcome) -> Vec<usize> {
        let screen = &outcome.screen;
        let has_ended = matches!(outcome.status, Status::Ended(_));
        // A replay waits in order to learn whether a fault lasts.
        let takes_all = matches!(action, None | Some(Action::Wait(_)));
        let is_news = |&index: &usize| {
            takes_all
                || screen[index].visibility != Visibility::ScrolledAway
                || !screen.shares(index, before)
        };
        (0..if has_ended { 0 } else { screen.nodes().len() }).filter(is_news).collect()
    }

    /// The screen afterwards.
    pub fn screen(&self) -> &'a Screen {
        &self.outcome.screen
    }

    /// The nodes afterwards that need looking at, each with its index.
    pub fn all_nodes(&self) -> impl Iterator<Item = (usize, &'a Node)> {
        let screen = self.screen();
        self.indices.iter().map(move |&index| (index, &screen[index]))
    }

    /// Those of them that no dialog covers.
    pub fn nodes(&self) -> impl Iterator<Item = (usize, &'a Node)> {
        self.all_nodes().filter(|(_, node)| !node.covered)
    }

    /// As [`nodes`](Self::nodes), without those that the tester has left no room.
    pub fn laid_out(&self) -> impl Iterator<Item = (usize, &'a Node)> {
        let (screen, is_tiny) = (self.screen(), self.is_tiny());
        let is_cramped = |node: &Node| {
            node.role == Role::Pane && node.bounds.width.min(node.bounds.height) < SMALLEST_PANE
        };
        self.nodes().filter(move |&(index, _)| {
            !is_tiny && !screen.ancestors(index).any(|up| is_cramped(&screen[up]))
        })
    }

    /// Whether the tester has shrunk the window to where no layout is expected to work.
    pub fn is_tiny(&self) -> bool {
        let is_small =
            |window: &Node| window.bounds.width.min(window.bounds.height) <= TINY_WINDOW as f32;
        let mut steps = self.steps.iter().rev().map(|step| &step.action);

        focused_window(self.screen()).is_some_and(is_small)
            && steps.find(|action| matches!(action, Action::Resize(..)))
                == Some(&Action::Resize(TINY_WINDOW, TINY_WINDOW))
    }

    /// The labels and texts afterwards that nothing is drawn over. An input's text is left out, as
    /// it scrolls within the input. So is that of a foreign widget, which may magnify, fade or cut
    /// it as it likes.
    pub fn drawn_texts(&self) -> impl Iterator<Item = (usize, &'a Node, &'a DrawnText)> {
        let screen = self.screen();
        let nodes = self.laid_out().filter(|&(index, node)| {
            !node.drawn_text.is_empty() && !node.role.takes_text() && is_apps_own(screen, index)
        });
        nodes.flat_map(|(index, node)| {
            let bare = node.drawn_text.iter().filter(|drawn| drawn.overlay.is_none());
            bare.map(move |drawn| (index, node, drawn))
        })
    }

    /// The control that was operated, if the action was carried out.
    pub fn operated(&self) -> Option<&'a Node> {
        let index = self.target.filter(|_| self.outcome.status == Status::Done)?;
        Some(&self.before[index]).filter(|node| node.role.is_control())
    }

    /// All that the tester has typed in this launch.
    pub fn typed(&self) -> impl Iterator<Item = &'a str> {
        self.steps.iter().filter_map(|step| step.action.typed())
    }

    /// A fault of `node` that shows in how the screen differs from that of an `earlier` moment.
    pub fn differs(&self, earlier: &Moment, node: &Node, title: impl Display) -> Sighting {
        let screen = self.screen();
        let shown = screen.nodes().iter().find(|other| *other == node).or(screen.get(&node.id));
        let steps = actions(&self.steps[..earlier.steps.min(self.steps.len())]);

        Sighting {
            subject: node.role.to_string(),
            source: node.source.clone(),
            node: Some(shown.unwrap_or(node).clone().into()),
            reference: Some(Reference::new(steps, &earlier.screen, screen)),
            ..Sighting::new(site(node), title)
        }
    }
}

/// Whether the app's own `view` made the node, be it from a bare `&str`.
fn is_apps_own(screen: &Screen, index: usize) -> bool {
    let is_foreign =
        |up: usize| matches!(screen[up].role, Role::Custom | Role::Canvas | Role::Menu);
    screen[index].source.is_some()
        || screen[index].role == Role::Text && !screen.ancestors(index).any(is_foreign)
}

//! What can be done on a screen, and which screen it is.

use std::num::NonZeroUsize;
use std::time::Duration;

use fastrand::Rng;
use llm_schema::{Action, Direction, Node, Outcome, Role, Screen, Target, Visibility};

use super::values;
use crate::fingerprint::{Fingerprint, place_in_code};

/// A way to act.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Verb {
    Click,
    DoubleClick,
    RightClick,
    Drag,
    Scroll,
    Type,
    Submit,
    Toggle,
    Select,
    Set,
    /// Fill in the screen's fields, and send them.
    Form,
    Wait,
    Press(&'static str),
    Shortcut,
    /// Right-click a widget that gives no sign of having a menu.
    Context,
    /// Click where a disabled control lies over others.
    Point,
}

/// One way to act on one node, or on none.
#[derive(Debug, Clone, Copy)]
pub(super) struct Choice {
    pub verb: Verb,
    pub node: Option<usize>,
    /// The code that built the node.
    pub site: u64,
    /// How likely it is to do anything, beside a click on a button.
    pub promise: f32,
}

pub(super) struct Choices {
    pub all: Vec<Choice>,
    pub fingerprint: Fingerprint,
    /// The key of that fingerprint.
    pub place: u64,
    /// The nodes that the user has put off limits.
    pub avoided: Vec<usize>,
}

impl Choices {
    pub fn on(outcome: &Outcome, avoid: &[String]) -> Self {
        let screen = &outcome.screen;
        let avoided: Vec<usize> = (0..screen.nodes().len())
            .filter(|&index| avoid.iter().any(|name| screen[index].answers_to(name)))
            .collect();
        let mut is_off = vec![false; screen.nodes().len()];
        avoided.iter().for_each(|&off| is_off[screen.subtree(off)].fill(true));
        let mut all = Vec::new();

        for (index, node) in
            screen.nodes().iter().enumerate().filter(|(_, node)| node.is_reachable())
        {
            if !is_off[index] {
                let site = place_in_code(screen, index);
                let choice = |&(verb, promise)| Choice { verb, node: Some(index), site, promise };
                all.extend(verbs(node).iter().map(choice));
            }
        }

        // The host drops what an avoided button sends. If it cannot learn that, a key may send it.
        let is_unknown =
            |node: &Node| node.role == Role::Button && !node.disabled && node.action.is_empty();
        let spares_enter =
            avoided.iter().any(|&off| screen.nodes()[screen.subtree(off)].iter().any(is_unknown));

        let has_fields = all.iter().any(|choice| choice.verb == Verb::Type);
        let waiting = if !outcome.busy.is_empty() || all.is_empty() { 1.0 } else { 0.2 };
        let keys = ["escape", "tab", "enter"]
            .map(|key| (Verb::Press(key), if all.is_empty() { 0.0 } else { 0.1 }));
        let others = [
            (Verb::Form, if has_fields { 1.6 } else { 0.0 }),
            (Verb::Wait, waiting),
            (Verb::Shortcut, if all.is_empty() { 0.0 } else { 0.6 }),
            (Verb::Context, if all.is_empty() || !avoided.is_empty() { 0.0 } else { 0.15 }),
        ];
        let others = others.into_iter().chain(keys);
        let others = others.filter(|(_, promise)| *promise > 0.0);
        all.extend(others.map(|(verb, promise)| Choice { verb, node: None, site: 0, promise }));
        all.retain(|choice| {
            !(spares_enter
                && matches!(choice.verb, Verb::Submit | Verb::Press("enter") | Verb::Shortcut))
        });

        let fingerprint = Fingerprint::of(screen);
        Self { all, place: fingerprint.key(), fingerprint, avoided }
    }

    pub fn has_controls(&self) -> bool {
        self.all.iter().any(|choice| choice.node.is_some() && choice.verb != Verb::Point)
    }
}

fn verbs(node: &Node) -> &'static [(Verb, f32)] {
    match node.role {
        Role::Button if node.disabled && node.drawn_text.iter().any(|it| it.layer > 0) => {
            &[(Verb::Point, 0.2)]
        }
        _ if node.disabled => &[],
        Role::Button | Role::Link => &[(Verb::Click, 1.0)],
        Role::Option => &[(Verb::Click, 0.3)],
        Role::Textbox if node.on_submit.is_empty() => &[(Verb::Type, 1.0)],
        Role::Textbox => &[(Verb::Type, 1.0), (Verb::Submit, 0.6)],
        Role::Combobox if !node.options.is_empty() => &[(Verb::Select, 1.0), (Verb::Type, 0.3)],
        Role::Select if !node.options.is_empty() => &[(Verb::Select, 1.0)],
        Role::Radio if node.checked == Some(true) => &[],
        Role::Checkbox | Role::Switch | Role::Radio => &[(Verb::Toggle, 0.8)],
        Role::Slider if node.range.is_some() => &[(Verb::Set, 0.8)],
        Role::Area | Role::Custom => {
            &[(Verb::Click, 0.8), (Verb::DoubleClick, 0.2), (Verb::RightClick, 0.2)]
        }
        Role::Canvas if node.visibility == Visibility::Visible => {
            &[(Verb::Click, 0.8), (Verb::RightClick, 0.3), (Verb::Drag, 0.3), (Verb::Scroll, 0.1)]
        }
        Role::Splitter => &[(Verb::Drag, 0.3)],
        Role::Scrollable if node.value.is_some() => &[(Verb::Scroll, 0.3)],
        // It may be the label of a third-party control.
        Role::Text if node.source.is_none() && node.name.len() <= 40 => &[(Verb::Click, 0.15)],
        _ => &[],
    }
}

impl Choice {
    /// An action of this kind. With `is_odd`, its value is one that apps tend to forget.
    pub fn action(self, screen: &Screen, is_odd: bool, random: &mut Rng) -> Action {
        let Some(index) = self.node else {
            return match self.verb {
                Verb::Press(key) => Action::Press(key.parse().expect("it is the name of a key")),
                Verb::Context if let Some(point) = anywhere(screen, random) => {
                    Action::RightClick(point)
                }
                _ => Action::Wait(Duration::from_secs([1, 5, 5, 30][random.usize(..4)])),
            };
        };
        let node = &screen[index];
        let is_by_point = node.role == Role::Canvas || self.verb == Verb::Point;
        let target = if is_by_point { point(node, random) } else { target(screen, index) };

        match self.verb {
            Verb::DoubleClick => Action::DoubleClick(target),
            Verb::RightClick => Action::RightClick(target),
            Verb::Drag => {
                let field =
                    screen.parent(index).filter(|_| node.role == Role::Splitter).unwrap_or(index);
                Action::Drag(target, point(&screen[field], random))
            }
            Verb::Scroll => {
                let ways = [Direction::Down, Direction::Bottom, Direction::Top, Direction::Right];
                Action::Scroll(target, ways[random.usize(..ways.len())])
            }
            Verb::Type if is_odd => Action::Type(target, values::odd(screen, random).into()),
            Verb::Type => Action::Type(target, values::plausible(screen, index, random).into()),
            Verb::Submit => Action::Submit(target),
            Verb::Toggle if node.checked == Some(true) => Action::Uncheck(target),
            Verb::Toggle => Action::Check(target),
            Verb::Select => Action::Select(
                target,
                node.options[random.usize(..node.options.len())].as_str().into(),
            ),
            Verb::Set => Action::Set(
                target,
                node.range.map_or(0.0, |range| values::within(range, is_odd, random)),
            ),
            _ => Action::Click(target),
        }
    }
}

fn target(screen: &Screen, index: usize) -> Target {
    let node = &screen[index];
    if !node.id.is_empty() {
        return Target::Id(node.id.clone());
    }

    let name = Target::Name(node.name.clone());
    let matches = name.matches(screen);
    match matches
        .iter()
        .position(|&other| other == index)
        .and_then(|place| NonZeroUsize::new(place + 1))
    {
        Some(place) if matches.len() > 1 => Target::Nth(Box::new(name), place),
        _ => name,
    }
}

/// One of the texts, pictures and buttons that are in view.
fn anywhere(screen: &Screen, random: &mut Rng) -> Option<Target> {
    let is_in_view = |&index: &usize| {
        let node = &screen[index];
        matches!(node.role, Role::Text | Role::Image | Role::Button)
            && node.visibility == Visibility::Visible
            && !node.covered
            && !node.disabled
            && !(node.name.is_empty() && node.id.is_empty())
    };
    let all: Vec<usize> = (0..screen.nodes().len()).filter(is_in_view).collect();
    random.choice(all).map(|index| target(screen, index))
}

/// A point on a coarse grid, so that a later click often hits what an earlier one has drawn. It
/// keeps clear of the edges, where a splitter would leave a pane no room.
fn point(node: &Node, random: &mut Rng) -> Target {
    let mut along = |start: f32, length: f32| {
        f64::from((start + length * f32::from(random.u8(2..=6)) / 8.0).round())
    };
    Target::At(along(node.bounds.x, node.bounds.width), along(node.bounds.y, node.bounds.height))
}

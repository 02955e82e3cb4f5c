//! What can be done to the widgets of a screen.

use std::num::NonZeroUsize;

use fastrand::Rng;
use llm_schema::{Action, Direction, Node, Role, Screen, Target, Visibility};
use rustc_hash::FxHashMap;

use super::inputs::stock;
use super::moves::Move;
use crate::fingerprint::{ControlKey, Fingerprint};

/// How many like widgets each get a move of their own. The rest share the last.
const MOST_MEMBERS: usize = 16;
/// The least promise of the verbs that a widget is there for.
const LIKELY: f32 = 0.5;

/// A way to act on a widget.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Verb {
    Click,
    DoubleClick,
    RightClick,
    MiddleClick,
    Hover,
    Drag,
    Scroll,
    Type,
    /// Type after what is there. In an editor, that starts with Enter.
    Append,
    Submit,
    Toggle,
    Select,
    Set,
    /// Click where a disabled control lies over others.
    Point,
}

/// One way to act on a widget, or on any of several rows that are alike.
#[derive(Debug, Clone)]
pub struct Choice {
    pub verb: Verb,
    pub step: Move,
    pub control: ControlKey,
    /// The indices of the nodes.
    pub rows: Vec<usize>,
}

/// The choices of one verb for widgets that are alike.
#[derive(Default)]
struct Family {
    /// That of each choice's widget.
    names: Vec<u64>,
    /// The index of the last among all choices.
    last: usize,
}

#[derive(Default)]
pub struct Choices {
    pub(super) all: Vec<Choice>,
    pub fingerprint: Fingerprint,
    /// The key of that fingerprint.
    pub place: u64,
    /// The nodes that the user has put off limits.
    pub avoided: Vec<usize>,
    /// Whether a key might send what one of those does.
    pub(super) spares_keys: bool,
}

impl Choices {
    pub(super) fn on(screen: &Screen, avoid: &[String]) -> Self {
        let avoided: Vec<usize> = (0..screen.nodes().len())
            .filter(|&index| avoid.iter().any(|name| screen[index].answers_to(name)))
            .collect();
        let mut is_off = vec![false; screen.nodes().len()];
        avoided.iter().for_each(|&off| is_off[screen.subtree(off)].fill(true));

        // The host drops what an avoided button sends. If it cannot learn that, a key may send it.
        let is_unknown =
            |node: &Node| node.role == Role::Button && !node.disabled && node.action.is_empty();
        let spares_keys =
            avoided.iter().any(|&off| screen.nodes()[screen.subtree(off)].iter().any(is_unknown));

        let mut all: Vec<Choice> = Vec::new();
        let mut families: FxHashMap<(u64, Verb), Family> = FxHashMap::default();
        for (index, node) in screen.nodes().iter().enumerate() {
            let verbs = verbs(node);
            if verbs.is_empty() || is_off[index] || !node.is_reachable() {
                continue;
            }
            let control = ControlKey::of(screen, index);
            for &(verb, promise) in
                verbs.iter().filter(|(verb, _)| !spares_keys || *verb != Verb::Submit)
            {
                let family = families.entry((control.family, verb)).or_default();
                // An unlikely verb is tried on all of a family as one, but any text may be a label.
                let is_one = promise < LIKELY && node.role != Role::Text;
                if family.names.len() < if is_one { 1 } else { MOST_MEMBERS } {
                    let namesakes =
                        family.names.iter().filter(|name| **name == control.name).count();
                    let step = Move::new((control.family, verb), promise);
                    let step = if is_one { step } else { step.member((control.name, namesakes)) };
                    family.names.push(control.name);
                    family.last = all.len();
                    all.push(Choice { verb, step, control, rows: Vec::new() });
                }
                all[family.last].rows.push(index);
            }
        }
        let fingerprint = Fingerprint::of(screen);
        Self { all, place: fingerprint.key(), fingerprint, avoided, spares_keys }
    }

    pub fn has_controls(&self) -> bool {
        self.all.iter().any(|choice| choice.verb != Verb::Point)
    }

    /// The choice to do `verb` to the node with this `index`.
    pub(super) fn of(&self, index: usize, verb: Verb) -> Option<&Choice> {
        self.all.iter().find(|choice| choice.verb == verb && choice.rows.contains(&index))
    }

    /// The index of the node with this `id`, and the choice to do `verb` to it.
    pub(super) fn by_id(&self, screen: &Screen, id: &str, verb: Verb) -> Option<(usize, Choice)> {
        let index = screen.nodes().iter().position(|node| node.id == id)?;
        Some((index, self.of(index, verb)?.clone()))
    }

    /// Each widget with what can be done to it, in reading order.
    pub(super) fn by_node(&self) -> Vec<(usize, &Choice)> {
        let mut all: Vec<_> = self
            .all
            .iter()
            .flat_map(|choice| choice.rows.iter().map(move |&row| (row, choice)))
            .collect();
        all.sort_by_key(|(index, _)| *index);
        all
    }

    /// An action of this `verb` on the node at `index`, which has had a `turn` so often. One that types
    /// has no text yet.
    pub(super) fn action(
        &self,
        verb: Verb,
        screen: &Screen,
        index: usize,
        turn: usize,
        random: &mut Rng,
    ) -> Action {
        let node = &screen[index];
        let is_by_point = node.role == Role::Canvas || verb == Verb::Point;
        let target = if is_by_point { point(node, random) } else { target(screen, index) };

        match verb {
            Verb::Click | Verb::Point => Action::Click(target),
            Verb::DoubleClick => Action::DoubleClick(target),
            Verb::RightClick => Action::RightClick(target),
            Verb::MiddleClick => Action::MiddleClick(target),
            Verb::Hover => Action::Hover(target),
            Verb::Drag => Action::Drag(target, self.destination(screen, index, random)),
            Verb::Scroll => {
                let ways = [Direction::Down, Direction::Bottom, Direction::Top, Direction::Right];
                Action::Scroll(target, ways[random.usize(..ways.len())])
            }
            Verb::Type => Action::Type(target, "".into()),
            Verb::Append => Action::Append(target, "".into()),
            Verb::Submit => Action::Submit(target),
            Verb::Toggle if node.checked == Some(true) => Action::Uncheck(target),
            Verb::Toggle => Action::Check(target),
            Verb::Select => {
                // The first turns go through the options, so that none is missed.
                let others =
                    node.options.iter().filter(|option| node.value.as_ref() != Some(option));
                let next = node
                    .options
                    .iter()
                    .rev()
                    .nth(turn)
                    .filter(|option| node.value.as_ref() != Some(option));
                let option = next.or_else(|| random.choice(Vec::from_iter(others)));
                Action::Select(target, option.unwrap_or(&node.options[0]).as_str().into())
            }
            Verb::Set => {
                Action::Set(target, node.range.map_or(0.0, |range| stock::within(range, random)))
            }
        }
    }

    /// Where to drag the node at `index`: within its field, or else mostly onto one of its like.
    fn destination(&self, screen: &Screen, index: usize, random: &mut Rng) -> Target {
        let alike = self.of(index, Verb::Drag).map_or(&[][..], |choice| &choice.rows);
        let any = random.choice(&self.all).map_or(alike, |choice| &choice.rows);
        let rows = if alike.len() > 1 && random.u8(..4) > 0 { alike } else { any };

        match screen[index].role {
            Role::Splitter => point(&screen[screen.parent(index).unwrap_or(index)], random),
            Role::Canvas => point(&screen[index], random),
            _ => match random.choice(rows).filter(|&&other| other != index) {
                Some(&other) if screen[other].role != Role::Canvas => target(screen, other),
                other => point(&screen[*other.unwrap_or(&index)], random),
            },
        }
    }
}

impl Choice {
    /// One of its rows. The first and the last are where indices go wrong.
    pub fn row(&self, random: &mut Rng) -> usize {
        let last = self.rows.len() - 1;
        self.rows[[0, last, random.usize(..=last), random.usize(..=last)][random.usize(..4)]]
    }
}

/// What can be done to `node`, each with its promise.
fn verbs(node: &Node) -> &'static [(Verb, f32)] {
    use Verb::{Append, Click, DoubleClick, Drag, Hover, MiddleClick, RightClick, Scroll, Type};

    match node.role {
        Role::Button if node.disabled && node.drawn_text.iter().any(|text| text.layer > 0) => {
            &[(Verb::Point, 0.2)]
        }
        _ if node.disabled => &[],
        // A foreign widget around it may take drags.
        Role::Button => &[(Click, 1.0), (Drag, 0.03)],
        Role::Link => &[(Click, 1.0)],
        Role::Option => &[(Click, 0.3)],
        Role::Textbox if node.multiline => &[(Type, 1.0), (Append, 0.8)],
        Role::Textbox if node.on_submit.is_empty() => &[(Type, 1.0)],
        Role::Textbox => &[(Type, 1.0), (Verb::Submit, 0.6)],
        Role::Combobox if !node.options.is_empty() => &[(Verb::Select, 1.0), (Type, 0.3)],
        Role::Select if !node.options.is_empty() => &[(Verb::Select, 1.0)],
        Role::Radio if node.checked == Some(true) => &[],
        Role::Checkbox | Role::Switch | Role::Radio => &[(Verb::Toggle, 0.8)],
        Role::Slider if node.range.is_some() => &[(Verb::Set, 0.8)],
        Role::Area | Role::Custom => &[
            (Click, 0.8),
            (DoubleClick, 0.2),
            (RightClick, 0.2),
            (Drag, 0.2),
            (MiddleClick, 0.1),
            (Scroll, 0.1),
        ],
        Role::Canvas if node.visibility == Visibility::Visible => &[
            (Click, 0.8),
            (Drag, 0.5),
            (RightClick, 0.3),
            (DoubleClick, 0.2),
            (Hover, 0.2),
            (Scroll, 0.2),
        ],
        Role::Splitter => &[(Drag, 0.3)],
        Role::Scrollable if node.value.is_some() => &[(Scroll, 0.3)],
        // Either may be the face of a third-party control.
        Role::Image => &[(Click, 0.1), (Drag, 0.1)],
        Role::Text if node.source.is_none() && node.name.len() <= 40 => &[(Click, 0.15)],
        _ => &[],
    }
}

pub(super) fn target(screen: &Screen, index: usize) -> Target {
    let node = &screen[index];
    if !node.id.is_empty() {
        return Target::Id(node.id.clone());
    }

    let name = Target::Name(node.name.clone());
    let matches = name.matches(screen);
    let place = matches.iter().position(|&other| other == index);
    match place.and_then(|place| NonZeroUsize::new(place + 1)) {
        Some(place) if matches.len() > 1 => Target::Nth(Box::new(name), place),
        _ => name,
    }
}

/// A point on a coarse grid, so that a later click often hits what an earlier one has drawn. It
/// keeps clear of the edges, where a splitter would leave a pane no room.
pub(super) fn point(node: &Node, random: &mut Rng) -> Target {
    let mut along = |start: f32, length: f32| {
        f64::from((start + length * f32::from(random.u8(2..=6)) / 8.0).round())
    };
    Target::At(along(node.bounds.x, node.bounds.width), along(node.bounds.y, node.bounds.height))
}

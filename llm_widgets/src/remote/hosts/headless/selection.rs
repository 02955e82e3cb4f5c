//! Tells the selected one of a row of tabs, which most apps show by a button's style alone.
//!
//! A primary button stands out from its neighbours too. So buttons count as tabs only if their
//! messages say that they choose among things, or if one line of code has built three or more.

use std::cell::RefCell;
use std::hash::BuildHasher;

use iced_core::{Background, Color, Rectangle};
use iced_tiny_skia::Layer;
use llm_schema::{Role, Visibility, message};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::color::{blend, chroma, distance, hue};
use crate::read::names;
use crate::tree::WidgetNode;

/// Words that mark a message as a tab's wherever they stand in it.
const PLACES: [&str; 10] =
    ["tab", "page", "screen", "view", "nav", "navigate", "route", "section", "mode", "goto"];
/// Words with which the message of a choice starts.
const CHOICES: [&str; 12] = [
    "select", "set", "show", "switch", "filter", "sort", "choose", "pick", "change", "go", "tool",
    "theme",
];
/// Words that mark a message as a command, whatever else it says.
const COMMANDS: [&str; 9] =
    ["next", "previous", "prev", "back", "first", "last", "new", "close", "add"];

/// Labels of the buttons that stand out because they are the usual thing to press.
const PRIMARY: [&str; 14] = [
    "ok", "save", "apply", "submit", "add", "next", "continue", "send", "yes", "confirm", "start",
    "run", "create", "done",
];

thread_local! {
    /// What each button's message said, by a hash of its source and its name.
    static CHOICE_OF: RefCell<FxHashMap<u64, Option<Choice>>> = RefCell::default();
}

/// What a button chooses among.
#[derive(Clone)]
struct Choice {
    family: String,
    /// Whether its label is in its message, as `Home` is in `Tab(Home)`.
    is_labelled_so: bool,
}

/// The sets of sibling buttons that do not all look alike.
pub(super) struct Buttons(Vec<Vec<(Rectangle, Look)>>);

/// How a button is drawn at rest.
#[derive(Clone, Copy, PartialEq)]
struct Look {
    fill: Color,
    border: Option<Color>,
    /// How many other fills it has, such as a line under it.
    marks: usize,
    ink: Option<(Color, bool)>,
    background: Color,
}

impl Buttons {
    /// Finds the sets of `window`, and marks the buttons whose messages are needed.
    pub fn of(window: &mut WidgetNode, layers: &[Layer], background: Color) -> Self {
        let mut sets = Vec::new();
        window.visit(&mut |parent| {
            if candidates(parent).count() < 2 {
                return;
            }
            let look = |it: &mut WidgetNode| (it.bounds(), Look::of(it, layers, background));
            let set: Vec<_> = candidates(parent).map(look).collect();

            if set.iter().any(|(_, look)| *look != set[0].1) {
                for button in candidates(parent) {
                    button.may_be_tab =
                        CHOICE_OF.with_borrow(|known| !known.contains_key(&site(button)));
                }
                sets.push(set);
            }
        });
        Self(sets)
    }

    /// Marks the selected tabs. Messages that were asked only for this are dropped, unless `keeps_all`.
    pub fn mark_selected(self, window: &mut WidgetNode, keeps_all: bool) {
        if self.0.is_empty() {
            return;
        }
        window.visit(&mut |parent| {
            let mut buttons: Vec<_> = candidates(parent).collect();
            let first = buttons.first().map(|it| it.bounds());
            let is_own = |set: &&Vec<(Rectangle, Look)>| {
                Some(set[0].0) == first && set.len() == buttons.len()
            };
            let Some(set) = self.0.iter().find(is_own) else { return };

            let mut families: FxHashMap<u64, Vec<usize>> = FxHashMap::default();
            let choices: Vec<_> =
                buttons.iter_mut().map(|button| choice(button, keeps_all)).collect();
            for (index, (button, choice)) in buttons.iter().zip(&choices).enumerate() {
                let family = choice.as_ref().map(|it| &it.family).ok_or(&button.node.source);
                families.entry(FxBuildHasher.hash_one(family)).or_default().push(index);
            }

            for tabs in families.into_values() {
                let is_sure_pair = |&[a, b]: &[usize; 2]| match (&choices[a], &choices[b]) {
                    (Some(first), Some(second)) => {
                        buttons[a].node.source == buttons[b].node.source
                            || first.is_labelled_so && second.is_labelled_so
                    }
                    _ => {
                        [a, b].iter().all(|&it| buttons[it].is_painted && !is_primary(buttons[it]))
                    }
                };
                let selected = match tabs[..] {
                    [a, b] if is_sure_pair(&[a, b]) && set[a].1 != set[b].1 => {
                        Some(if set[a].1.weight() > set[b].1.weight() { a } else { b })
                    }
                    [_, _, _, ..] => odd_one(&tabs, set).filter(|&it| {
                        choices[it].is_some() || !(set[it].1.warns() || is_primary(buttons[it]))
                    }),
                    _ => None,
                };
                for &tab in tabs.iter().filter(|_| selected.is_some()) {
                    buttons[tab].node.checked = Some(selected == Some(tab));
                }
            }
        });
    }
}

/// The buttons of `parent` that may be tabs, with or without a badge on them.
fn candidates(parent: &mut WidgetNode) -> impl Iterator<Item = &mut WidgetNode> {
    let has_badge = |child: &WidgetNode| {
        child.node.role == Role::Group
            && matches!(&child.children[..], [button, badge]
                if badge.node.role == Role::Text && badge.bounds().intersects(&button.bounds()))
    };
    (parent.children.iter_mut())
        .map(move |child| if has_badge(child) { &mut child.children[0] } else { child })
        .filter(|it| is_candidate(it))
}

fn is_candidate(widget: &WidgetNode) -> bool {
    let node = &widget.node;
    node.role == Role::Button
        && !node.disabled
        && node.checked.is_none()
        && !widget.is_floating
        && node.visibility == Visibility::Visible
}

fn is_primary(button: &WidgetNode) -> bool {
    let label = if button.node.name.is_empty() { &button.node.icon } else { &button.node.name };
    let verb = label.split(' ').next().unwrap_or_default();
    PRIMARY.iter().any(|it| verb.eq_ignore_ascii_case(it))
}

fn site(button: &WidgetNode) -> u64 {
    FxBuildHasher.hash_one((
        &button.node.source,
        &button.node.name,
        &button.node.icon,
        &button.node.tip,
    ))
}

/// What `button` chooses among, which is learnt from its message the first time.
fn choice(button: &mut WidgetNode, keeps_message: bool) -> Option<Choice> {
    let learn = || {
        let kind = message::kind(button.message.as_ref()?);
        let variants: Vec<&str> = kind.trim_end_matches(')').split('(').collect();
        let words = message::words(&variants).to_lowercase();
        let has = |word: &str| words.split(' ').any(|it| it == word);

        let first_word = |variant: &str| message::words(&[variant]).to_lowercase();
        let chooses = |variant: &&&str| {
            let words = first_word(variant);
            CHOICES.iter().any(|it| words.split(' ').next() == Some(it))
                || words.ends_with("selected")
        };
        let family = PLACES.iter().find(|it| has(it)).or_else(|| variants.iter().find(chooses))?;
        let is_labelled_so = button.node.name.to_lowercase().split_whitespace().all(has);
        (!COMMANDS.iter().any(|it| has(it)))
            .then(|| Choice { family: (*family).to_owned(), is_labelled_so })
    };
    let choice =
        CHOICE_OF.with_borrow_mut(|known| known.entry(site(button)).or_insert_with(learn).clone());

    let has_words =
        button.node.name.contains(char::is_alphanumeric) || names::is_telling(&button.node.tip);
    if has_words && !keeps_message {
        button.message = None;
    }
    choice
}

/// The one of three or more `tabs` that looks unlike the others, which all look alike.
fn odd_one(tabs: &[usize], set: &[(Rectangle, Look)]) -> Option<usize> {
    let look = |place: usize| set[tabs[place]].1;
    let usual = if look(0) == look(1) { look(0) } else { look(2) };
    let mut odd = tabs.iter().copied().filter(|&tab| set[tab].1 != usual);
    let only = odd.next().filter(|_| odd.next().is_none())?;

    // The second of three striped rows is not selected.
    let own = set[only].1;
    let is_stripe = tabs == [tabs[0], only, tabs[2]]
        && Look { fill: usual.fill, ..own } == usual
        && distance(own.fill, usual.fill) < 0.1
        && set[only].0.y > set[tabs[0]].0.y;
    (!is_stripe).then_some(only)
}

impl Look {
    fn of(button: &WidgetNode, layers: &[Layer], background: Color) -> Self {
        let bounds = button.bounds();
        let shift = bounds.position() - button.place.layout.position();
        let slot = if button.is_painted { bounds } else { button.slot + shift };
        let mut look = Self {
            fill: background,
            border: None,
            marks: 0,
            ink: button.pen.map(|pen| (pen.color, pen.is_bold)),
            background,
        };

        // What lies over it is no part of it. Without a text to tell its layer, it has the lowest.
        let is_own = |quad: &Rectangle| {
            bounds.is_within(&quad.expand(1.0)) && quad.is_within(&slot.expand(1.0))
        };
        let lowest = || {
            layers.iter().position(|layer| layer.quads.iter().any(|(quad, _)| is_own(&quad.bounds)))
        };
        let top = button.pen.map(|pen| pen.layer).or_else(lowest).unwrap_or(layers.len());
        let under = layers.iter().take(top + 1).filter(|layer| layer.bounds.intersects(&bounds));

        for (quad, fill) in under.flat_map(|layer| &layer.quads) {
            let color = match fill {
                Background::Color(color) => *color,
                Background::Gradient(_) => Color::from_rgb(0.5, 0.0, 1.0),
            };
            let has_border = quad.border.width > 0.0 && quad.border.color.a > 0.0;

            if bounds.is_within(&quad.bounds.expand(1.0)) {
                look.fill = blend(color, look.fill);
                if button.key.is_some() && !quad.bounds.is_within(&slot.expand(1.0)) {
                    look.background = look.fill;
                } else if has_border {
                    look.border = Some(quad.border.color);
                }
            } else if quad.bounds.is_within(&slot.expand(1.0)) && (color.a > 0.0 || has_border) {
                look.marks += 1;
            }
        }
        look
    }

    /// How much it stands out.
    fn weight(self) -> f32 {
        let (ink, is_bold) = self.ink.unwrap_or((self.background, false));
        let marks = self.marks + usize::from(is_bold);

        distance(self.fill, self.background)
            + 3.0 * chroma(self.fill)
            + chroma(ink)
            + distance(ink, self.fill) / 4.0
            + self.border.map_or(0.0, |color| 0.1 + chroma(color))
            + marks as f32
    }

    /// Whether it is red, as a button that destroys something is.
    fn warns(self) -> bool {
        let colors = [Some(self.fill), self.ink.map(|(color, _)| color)];
        colors.into_iter().flatten().any(|color| hue(color) == "red")
    }
}

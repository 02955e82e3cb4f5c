//! Tells the selected one of a row of tabs, which most apps show by a button's style alone.
//!
//! A primary button stands out from its neighbours too. So buttons count as tabs only if their
//! messages say that they choose among things, or if one line of code has built three or more.
//! Their labels play no part, so a translated app reads the same.

use std::cell::RefCell;
use std::hash::BuildHasher;

use iced_core::{Background, Color, Rectangle};
use iced_tiny_skia::Layer;
use llm_schema::lexicon::{CHOICE_ENDINGS, CHOICE_VERBS, COMMANDS, PLACES, PRIMARY, Words};
use llm_schema::{Role, Visibility, message};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::color::{blend, chroma, distance, hue};
use crate::read::names;
use crate::tree::WidgetNode;

thread_local! {
    /// What each button's message said, by a hash of its source and its name.
    static INTENTS: RefCell<FxHashMap<u64, Intent>> = RefCell::default();
}

/// What a button's message says that it is for.
#[derive(Debug, Clone, PartialEq)]
enum Intent {
    /// It picks one of a `family`, as the `kind` `Tab(Home)` picks a tab.
    Choice {
        family: String,
        kind: String,
    },
    /// It is the usual button to press, as `Save` is.
    Primary,
    Unknown,
}

impl Intent {
    fn of(message: &str) -> Self {
        let kind = message::kind(message);
        let variants: Vec<&str> = kind.trim_end_matches(')').split('(').collect();
        let words = message::words(&variants);
        let starts = |verbs: Words, variant: &str| verbs.starts(&message::words(&[variant]));
        let chooses = |variant: &&str| {
            starts(CHOICE_VERBS, variant) || CHOICE_ENDINGS.strip_from(variant).is_some()
        };

        match PLACES.find(&words).or_else(|| variants.iter().copied().find(chooses)) {
            Some(family) if !COMMANDS.has(&words) => Self::Choice { family: family.into(), kind },
            _ if variants.iter().any(|variant| starts(PRIMARY, variant)) => Self::Primary,
            _ => Self::Unknown,
        }
    }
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
                        INTENTS.with_borrow(|known| !known.contains_key(&site(button)));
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
            let intents: Vec<_> =
                buttons.iter_mut().map(|button| intent(button, keeps_all)).collect();
            for (index, (button, intent)) in buttons.iter().zip(&intents).enumerate() {
                let family = match intent {
                    Intent::Choice { family, .. } => FxBuildHasher.hash_one(family),
                    _ => FxBuildHasher.hash_one(&button.node.source),
                };
                families.entry(family).or_default().push(index);
            }

            for tabs in families.into_values() {
                let is_sure_pair = |a: usize, b: usize| match (&intents[a], &intents[b]) {
                    (Intent::Choice { kind: first, .. }, Intent::Choice { kind: second, .. }) => {
                        first != second || buttons[a].node.source == buttons[b].node.source
                    }
                    // Two buttons that a foreign widget draws in an overlay are a dialog's answers.
                    _ => [a, b]
                        .iter()
                        .all(|&tab| buttons[tab].is_painted && !buttons[tab].is_overlay),
                };
                let selected = match tabs[..] {
                    [a, b] if is_sure_pair(a, b) && set[a].1 != set[b].1 => {
                        Some(if set[a].1.weight() > set[b].1.weight() { a } else { b })
                    }
                    [_, _, _, ..] => odd_one(&tabs, set).filter(|&tab| match intents[tab] {
                        Intent::Choice { .. } => true,
                        Intent::Primary => false,
                        Intent::Unknown => !set[tab].1.warns(),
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

fn site(button: &WidgetNode) -> u64 {
    FxBuildHasher.hash_one((
        &button.node.source,
        &button.node.name,
        &button.node.icon,
        &button.node.tip,
    ))
}

/// What `button` is for, which is learnt from its message the first time.
fn intent(button: &mut WidgetNode, keeps_message: bool) -> Intent {
    let learn = || button.message.as_deref().map_or(Intent::Unknown, Intent::of);
    let intent =
        INTENTS.with_borrow_mut(|known| known.entry(site(button)).or_insert_with(learn).clone());

    let has_words =
        button.node.name.contains(char::is_alphanumeric) || names::is_telling(&button.node.tip);
    if has_words && !keeps_message {
        button.message = None;
    }
    intent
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_message_tells_a_choice_from_a_primary_button() {
        let choice =
            |family: &str, kind: &str| Intent::Choice { family: family.into(), kind: kind.into() };

        assert_eq!(Intent::of("OpenTab(Home)"), choice("tab", "OpenTab(Home)"));
        assert_eq!(Intent::of("SizeSelected(3)"), choice("SizeSelected", "SizeSelected"));
        assert_eq!(Intent::of("NextPage"), Intent::Primary);
        assert_eq!(Intent::of("Form(SavePressed)"), Intent::Primary);
        assert_eq!(Intent::of("Inbox"), Intent::Unknown);
    }
}

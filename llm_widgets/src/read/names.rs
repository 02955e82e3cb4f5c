//! Names the widgets that show no label of their own.

use std::borrow::Cow;

use llm_schema::lexicon::{CALLBACK_ENDINGS, MINUS, PLUS};
use llm_schema::{Naming, Node, Role, Screen, Source, message};
use rustc_hash::FxHashMap;

use super::{Place, icon, labels};

/// The longest text, in bytes, that is taken for a caption rather than for prose.
const LONGEST_CAPTION: usize = 60;
/// How many nodes away a disabled button looks for an enabled one of its kind.
const FARTHEST_TWIN: usize = 64;

/// What the icon buttons of each [`Kind`] were for while they were enabled. A disabled
/// button has no message to tell. There is `None` where they were for several things.
#[derive(Debug, Default)]
pub(crate) struct Names(FxHashMap<Kind, Option<String>>);

/// A button's line of code, icon and width. One helper may build a list's arrows and a toolbar's.
type Kind = (Option<Source>, String, u32);

impl Names {
    pub(super) fn assign(&mut self, screen: &mut Screen, places: &[Place]) {
        // A row that was kept from the last screen still has the names that were derived for it.
        let is_derived = |node: &Node| !matches!(node.naming, Naming::Label | Naming::Author);

        let mut nameless = Vec::new();
        for (index, place) in places.iter().enumerate() {
            if is_derived(&screen[index]) {
                let node = screen.node_mut(index);
                (node.name, node.naming) = (String::new(), Naming::Label);
            } else if !screen[index].name.is_empty() {
                continue;
            }
            let Some((name, naming)) = derive(screen, index, place, true) else {
                nameless.extend((screen[index].role == Role::Button).then_some(index));
                continue;
            };

            let name = name.into_owned();
            let node = screen.node_mut(index);
            (node.name, node.naming) = (name, naming);
            if node.role == Role::Button && naming == Naming::Message {
                let known = self.0.entry(kind(node)).or_insert_with(|| Some(node.name.clone()));
                known.take_if(|known| *known != node.name);
            }
        }

        rename_backdrops(screen);

        let names: Vec<_> = nameless.iter().map(|&index| self.recall(screen, index)).collect();
        for (index, name) in nameless.into_iter().zip(names) {
            if let Some(name) = name {
                let node = screen.node_mut(index);
                (node.name, node.naming) = (name, Naming::Message);
            }
        }
    }

    /// A name for a button with no message: that of the nearest one like it, or else its icon's.
    fn recall(&self, screen: &Screen, index: usize) -> Option<String> {
        let node = &screen[index];
        let is_twin = |other: &Node| other.naming == Naming::Message && kind(other) == kind(node);
        let nearest = || {
            let at = |distance| [index.checked_sub(distance), Some(index + distance)];
            let mut near =
                (1..FARTHEST_TWIN).flat_map(at).flatten().filter_map(|it| screen.nodes().get(it));
            near.find(|other| is_twin(other)).map(|twin| twin.name.clone())
        };

        let known = self.0.get(&kind(node)).filter(|_| node.disabled);
        (known.and_then(|known| known.clone().or_else(nearest)))
            .or_else(|| icon::is_telling(&node.icon).then(|| capitalised(&node.icon)))
    }
}

/// A backdrop sends what a Cancel button does, and must leave that button its name.
fn rename_backdrops(screen: &mut Screen) {
    for index in 1..screen.nodes().len() {
        let (dialog, area) = (index - 1, &screen[index]);
        if (screen[dialog].role, area.role) != (Role::Dialog, Role::Area) {
            continue;
        }

        let mut others = screen.subtree(dialog).skip(2).map(|other| &screen[other]);
        let is_taken =
            others.any(|it| it.role.is_control() && it.name.eq_ignore_ascii_case(&area.name));
        if area.name.is_empty() || area.naming == Naming::Message && is_taken {
            let area = screen.node_mut(index);
            (area.name, area.naming) = ("Backdrop".into(), Naming::Message);
        }
    }
}

fn kind(button: &Node) -> Kind {
    (button.source.clone(), button.icon.clone(), button.bounds.width as u32)
}

pub(super) fn capitalised(words: &str) -> String {
    let mut letters = words.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// Whether a tooltip says what its widget is for, and not only its value or its shortcut.
pub(crate) fn is_telling(tip: &str) -> bool {
    let keys = tip.trim().trim_matches(['(', ')', '[', ']']);
    !keys.is_empty() && !labels::is_shortcut(keys) && !is_reading(tip)
}

/// What a type of the app says: `List` for `app::Message::ListSelected`. A closure says nothing.
fn purpose_of(type_name: &str) -> Option<String> {
    let path = type_name.strip_prefix("core::option::Option<").unwrap_or(type_name);
    let path = path.trim_start_matches('&').split(['<', '>']).next()?;
    let path = path.trim_end_matches("::{{constructor}}");
    let (module, name) = path.rsplit_once("::")?;
    let is_own = !["std", "core", "alloc", "fn("].iter().any(|it| module.starts_with(it));

    let stem = CALLBACK_ENDINGS.strip_from(name).filter(|stem| !stem.is_empty());
    let is_name = name.starts_with(char::is_uppercase) && !type_name.contains("{{closure}}");
    (is_own && is_name).then(|| message::words(&[stem.unwrap_or(name)]))
}

/// The name of a node that shows no label, from its placeholder only if it `takes_placeholder`.
pub(super) fn derive<'a>(
    screen: &'a Screen,
    index: usize,
    place: &'a Place,
    takes_placeholder: bool,
) -> Option<(Cow<'a, str>, Naming)> {
    let node = &screen[index];
    let heading = || screen.subtree(index).find_map(|inner| caption(screen, inner));
    let given =
        |text: &'a str, naming| Some((text.into(), naming)).filter(|_| !text.trim().is_empty());

    let neighbour = match node.role {
        Role::Dialog | Role::Pane => heading(),
        // The text beside an icon names its row, not what the icon does.
        Role::Button | Role::Link | Role::Area | Role::Splitter | Role::Image | Role::Canvas => {
            None
        }
        role if role.is_toggle() => after(screen, index).or_else(|| before(screen, index, node)),
        role if role.is_control() && has_trailing_captions(screen, index) => after(screen, index),
        role if role.is_control() || role == Role::Progress => before(screen, index, node),
        _ => return None,
    };
    let content = || heading().filter(|_| node.role == Role::Area);

    // A placeholder may be only a default value.
    let is_value = || node.placeholder.contains(['/', '\\']) && !node.placeholder.contains(' ');
    given(&node.placeholder, Naming::Placeholder)
        .filter(|_| takes_placeholder && (neighbour.is_none() || !is_value()))
        .or_else(|| given(neighbour.or_else(content)?, Naming::Neighbour))
        .or_else(|| given(&node.tip, Naming::Tooltip).filter(|_| is_telling(&node.tip)))
        .or_else(|| {
            is_stepper(screen, index).then(|| (capitalised(&node.icon).into(), Naming::Message))
        })
        .or_else(|| given(&place.purpose, Naming::Message))
        .or_else(|| Some((place.types.into_iter().find_map(purpose_of)?.into(), Naming::Message)))
}

/// Whether it is the minus or the plus of a pair. Both send one kind of message, so that cannot name them.
fn is_stepper(screen: &Screen, index: usize) -> bool {
    let sign = |index: usize| match screen[index].icon.as_str() {
        _ if screen[index].role != Role::Button => 0,
        icon if MINUS.contains(icon) => -1,
        icon if PLUS.contains(icon) => 1,
        _ => 0,
    };
    let mut siblings = screen.parent(index).into_iter().flat_map(|parent| screen.children(parent));
    sign(index) != 0 && siblings.any(|other| sign(other) == -sign(index))
}

/// Whether a field's row reads as `[ ] Celsius = [ ] Fahrenheit` does.
fn has_trailing_captions(screen: &Screen, index: usize) -> bool {
    screen.parent(index).filter(|&row| screen[row].role == Role::Row).is_some_and(|row| {
        let roles: Vec<Role> = screen.children(row).map(|child| screen[child].role).collect();
        roles.len() >= 4 && roles.chunks(2).all(|pair| pair == [screen[index].role, Role::Text])
    })
}

/// Whether a text tells a widget's value, as `05 sec` does, and so is no lasting name for it.
fn is_reading(text: &str) -> bool {
    text.starts_with(char::is_numeric) && !text.contains(". ") || text.contains('{')
}

/// The caption to the right of a widget.
pub(super) fn after(screen: &Screen, index: usize) -> Option<&str> {
    screen.parent(index).filter(|&parent| screen[parent].role == Role::Row)?;
    caption(screen, screen.next_sibling(index)?)
}

/// The header of a widget's column, the caption before it, or that above the row that it starts.
fn before<'a>(screen: &'a Screen, index: usize, widget: &Node) -> Option<&'a str> {
    let parent = screen.parent(index)?;

    if let Some(table) = screen.parent(parent).filter(|&table| screen[table].role == Role::Table) {
        let column = screen.children(parent).position(|cell| cell == index)?;
        return caption(screen, screen.children(table + 1).nth(column)?);
    }
    if parent + 1 == index {
        return before(screen, parent, widget).filter(|_| screen[parent].role.is_layout());
    }

    // A slider's caption and value often share a row above it.
    let previous = std::iter::once(index - 1).chain(screen.ancestors(index - 1));
    let previous = previous.take_while(|&node| node != parent).last()?;
    let is_all_text = screen.children(previous).all(|child| screen[child].role == Role::Text);
    match screen[previous].role {
        // These are the headers of columns further along.
        Role::Row if screen[previous + 1].bounds.x > widget.bounds.right() => None,
        Role::Row if is_all_text => caption(screen, previous + 1),
        // A title and its explanation, beside the control.
        Role::Group if is_all_text && screen[parent].role == Role::Row => {
            caption(screen, previous + 1)
        }
        Role::Text if is_reading(&screen[previous].name) => before(screen, previous, widget),
        _ => caption(screen, previous),
    }
}

/// The lasting part of a short text: `Volume` of `Volume: 40%`.
fn caption(screen: &Screen, index: usize) -> Option<&str> {
    let node = &screen[index];
    let text = node.name.split(": ").next()?.trim_end_matches([':', '=', ' ']).trim();

    Some(text).filter(|text| {
        node.role == Role::Text
            && text.len() <= LONGEST_CAPTION
            && text.contains(char::is_alphabetic)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The names that the controls get among these nodes, each with its depth.
    fn names(nodes: &[(u16, Role, &str)]) -> Vec<String> {
        let node = |&(depth, role, name): &(u16, Role, &str)| {
            let mut node = Node::new(role, name);
            node.depth = depth;
            node
        };
        let mut screen = Screen::new(nodes.iter().map(node).collect());

        Names::default().assign(&mut screen, &vec![Place::default(); nodes.len()]);
        screen
            .nodes()
            .iter()
            .filter(|node| node.role.is_control())
            .map(|node| node.name.clone())
            .collect()
    }

    #[test]
    fn a_slider_is_named_by_its_caption_and_not_by_its_reading() {
        use Role::*;
        let nodes = [
            (0, Group, ""),
            (1, Text, "Timeout"),
            (1, Row, ""),
            (2, Text, "05 sec"),
            (2, Slider, ""),
        ];
        assert_eq!(names(&nodes), ["Timeout"]);
        assert_eq!(names(&[(0, Group, ""), (1, Text, "Volume: 40%"), (1, Slider, "")]), ["Volume"]);
    }

    #[test]
    fn a_title_with_an_explanation_names_the_control_beside_it() {
        use Role::*;
        let texts = [(0, Row, ""), (1, Group, ""), (2, Text, "Sync"), (2, Text, "Once an hour")];
        assert_eq!(names(&[&texts[..], &[(1, Switch, "")]].concat()), ["Sync"]);
    }

    #[test]
    fn a_callback_names_its_control_unless_it_is_a_closure() {
        assert_eq!(
            purpose_of("app::Message::SortOrderSelected::{{constructor}}").as_deref(),
            Some("Sort order")
        );
        assert_eq!(purpose_of("core::option::Option<app::Msg::Muted>").as_deref(), Some("Muted"));
        for silent in
            ["app::View::body::{{closure}}", "alloc::string::String", "&str", "fn(u8) -> a::M"]
        {
            assert_eq!(purpose_of(silent), None, "for {silent}");
        }
    }

    #[test]
    fn the_buttons_of_a_stepper_are_named_by_their_icons_and_not_by_their_one_message() {
        let button = |icon: &str| {
            let mut button = Node::new(Role::Button, "");
            (button.depth, button.icon) = (1, icon.into());
            button
        };
        let mut screen =
            Screen::new(vec![Node::new(Role::Row, ""), button("remove"), button("add")]);
        let place = Place { purpose: "Copies".into(), ..Place::default() };

        Names::default().assign(&mut screen, &vec![place; 3]);
        assert_eq!([&screen[1].name, &screen[2].name], ["Remove", "Add"]);
    }

    #[test]
    fn a_shortcut_alone_is_no_name() {
        assert_eq!(["(Ctrl+Shift+S)", "F5", "Alt + Left"].map(is_telling), [false; 3]);
        assert_eq!(["Save (Ctrl+S)", "Ctrl+click to open", "C++"].map(is_telling), [true; 3]);
    }

    #[test]
    fn fields_that_are_each_followed_by_a_unit_are_named_by_it() {
        use Role::*;
        let nodes = [
            (0, Row, ""),
            (1, Textbox, ""),
            (1, Text, " Miles = "),
            (1, Textbox, ""),
            (1, Text, " Km"),
        ];
        assert_eq!(names(&nodes), ["Miles", "Km"]);
    }
}

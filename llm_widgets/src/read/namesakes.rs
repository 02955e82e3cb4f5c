//! Improves the names that buttons have from their messages, and tells apart those that share one.

use llm_schema::lexicon::{ARROWS, ICON_STYLES, PRESSES};
use llm_schema::{Naming, Role, Screen, message};
use rustc_hash::{FxHashMap, FxHashSet};

use super::icon;
use super::names::capitalised;
use crate::tree::{Place, Rename};

/// The most bytes of a message's data that go into a name.
const LONGEST_DATA: usize = 32;
/// A variant with fewer words may be mere data, as in `Sort(ByName)`.
const WORDS_IN_A_PHRASE: usize = 3;

/// Names siblings that send one kind of message by their icons, or else by the data that they send.
pub(super) fn renames(screen: &Screen, places: &[Place]) -> Vec<Rename> {
    let mut sets: FxHashMap<_, Vec<usize>> = FxHashMap::default();
    for (index, node) in screen.nodes().iter().enumerate() {
        if node.naming == Naming::Message && matches!(node.role, Role::Button | Role::Area) {
            sets.entry((screen.parent(index), &node.name)).or_default().push(index);
        }
    }

    let mut renames = Vec::new();
    for ((_, plain), set) in sets {
        let name = &match plain.eq_ignore_ascii_case(&screen[set[0]].icon) {
            true => without_style(plain).to_owned(),
            false => without_page(without_press(plain), &places[set[0]].message),
        };
        let own =
            (set.len() > 1).then(|| by_icon(screen, &set).or_else(|| by_data(name, places, &set)));
        match own.flatten() {
            Some(names) => renames.extend(
                set.into_iter()
                    .zip(names)
                    .map(|(index, name)| Rename::new(index, name, Naming::Message)),
            ),
            None if name != plain => {
                renames
                    .extend(set.into_iter().map(|index| Rename::new(index, name, Naming::Message)));
            }
            None => {}
        }
    }
    renames
}

/// Names each button of a foreign widget by its icon as it is drawn. Such a widget reports only a
/// code point, which other fonts give to other icons.
pub(super) fn foreign_icons(screen: &Screen, places: &[Place]) -> Vec<Rename> {
    let rename = |(index, place): (usize, &Place)| {
        let (node, icon) = (&screen[index], &place.picture);
        let is_by_icon = node.name.is_empty() || node.naming == Naming::Message;
        let is_foreign = node.role == Role::Button && !place.is_wrapped;
        (is_foreign && is_by_icon && icon::is_telling(icon) && *icon != node.icon).then(|| Rename {
            icon: Some(icon.clone()),
            ..Rename::new(index, capitalised(icon), Naming::Message)
        })
    };
    places.iter().enumerate().filter_map(rename).collect()
}

/// `Refresh` of `Refresh button pressed`.
fn without_press(mut name: &str) -> &str {
    while let Some((rest, _)) = name.rsplit_once(' ').filter(|(_, last)| PRESSES.contains(last)) {
        name = rest;
    }
    name
}

/// `Play` of the icon `Play fill`.
fn without_style(icon: &str) -> &str {
    match icon.rsplit_once(' ') {
        Some((rest, last)) if ICON_STYLES.contains(last) || ARROWS.contains(rest) => rest,
        _ => icon,
    }
}

/// `Choose backup folder` of `Settings choose backup folder`. An inner variant that is a whole phrase
/// needs no word of the page that passes it on.
fn without_page(name: &str, message: &str) -> String {
    let kind = message::kind(message);
    let mut variants = kind.split(['(', ')']).map(|variant| message::words(&[variant]));
    let (page, inner) = (variants.next().unwrap_or_default(), variants.next().unwrap_or_default());

    let rest = name.strip_prefix(&page).map(|rest| capitalised(rest.trim_start()));
    let is_phrase = inner.split(' ').count() >= WORDS_IN_A_PHRASE;
    rest.filter(|rest| is_phrase && rest.starts_with(&inner)).unwrap_or_else(|| name.to_owned())
}

fn by_icon(screen: &Screen, set: &[usize]) -> Option<Vec<String>> {
    let icons = set.iter().map(|&index| &screen[index].icon);
    distinct(icons.map(|icon| icon::is_telling(icon).then(|| capitalised(icon))))
}

/// `name`, followed by the first piece of data in which all the messages differ.
fn by_data(name: &str, places: &[Place], set: &[usize]) -> Option<Vec<String>> {
    let data: Vec<Vec<&str>> = set.iter().map(|&index| pieces(&places[index].message)).collect();
    (0..data[0].len()).find_map(|at| {
        let pieces =
            data.iter().map(|pieces| pieces.get(at).filter(|piece| piece.len() <= LONGEST_DATA));
        distinct(pieces.map(|piece| Some(format!("{name} {}", piece?))))
    })
}

/// The names, numbers and strings of a message.
fn pieces(message: &str) -> Vec<&str> {
    let pieces = message.split(['(', ')', '{', '}', '[', ']', ',', ':', '"', '\'']);
    pieces.map(str::trim).filter(|piece| !piece.is_empty()).collect()
}

/// All the `names`, unless one is missing or two are the same.
fn distinct(names: impl Iterator<Item = Option<String>>) -> Option<Vec<String>> {
    let names: Vec<String> = names.collect::<Option<_>>()?;
    (FxHashSet::from_iter(&names).len() == names.len()).then_some(names)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_icon_is_named_without_the_way_it_is_drawn() {
        let names = ["Play fill", "Up open", "Folder open"].map(without_style);
        assert_eq!(names, ["Play", "Up", "Folder open"]);
    }

    #[test]
    fn only_a_phrase_does_without_its_outer_variant() {
        let name = |message| without_page(&message::purpose(message), message);
        assert_eq!(name("Settings(ChooseBackupFolder)"), "Choose backup folder");
        assert_eq!(name("Board(PickPromotionPiece(Queen))"), "Pick promotion piece queen");
        assert_eq!(name("Sort(ByName)"), "Sort by name");
    }
}

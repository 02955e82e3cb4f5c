//! Tells the lasting part of a label from its badges, its counts and the hint at its shortcut.

use std::borrow::Cow;

use llm_schema::lexicon::{KEYS, MODIFIERS};
use llm_schema::{Naming, Role, Screen, stable_text};
use rustc_hash::FxHashMap;

use crate::tree::{Place, Rename};

/// The most digits of a count. A longer number is a year or a code.
const LONGEST_COUNT: usize = 3;
/// The most capitals that are taken for the initials in an avatar, or for a tag.
const LONGEST_INITIALS: usize = 3;

/// Which of the `texts` within one control is its title.
pub(super) fn title<'a>(texts: impl Iterator<Item = &'a str> + Clone) -> Option<usize> {
    let has_words =
        |text: &str| stable_text(text).contains(char::is_alphabetic) && !is_shortcut(text);
    let is_badge = |text: &str| {
        text.starts_with(|c: char| c.is_numeric() || "#@[(".contains(c))
            || text.len() <= LONGEST_INITIALS && !text.contains(char::is_lowercase)
    };
    let mut texts = texts.map(str::trim);
    let title = texts.clone().position(|text| has_words(text) && !is_badge(text));
    title.or_else(|| texts.position(has_words))
}

/// Names each button by its title, and makes a value of the rest of its label.
pub(super) fn renames(screen: &Screen, places: &[Place]) -> Vec<Rename> {
    let rename = |(index, place): (usize, &Place)| {
        let node = &screen[index];
        if node.naming == Naming::Tooltip {
            let name = without_hint(&node.name);
            return (name != node.name).then(|| Rename::new(index, name, Naming::Tooltip));
        }
        let is_button = matches!(node.role, Role::Button | Role::Area) && node.value.is_none();
        if !is_button || node.naming != Naming::Label {
            return None;
        }

        let label = without_hint(&node.name);
        let has_title = !place.title.is_empty() && label.contains(&place.title);
        let name = without_count(if has_title { &place.title } else { label });
        (name != node.name).then(|| {
            let (before, after) = label.split_once(name).unwrap_or_default();
            let rest = format!("{} {}", before.trim(), after.trim());
            let rest = count_in(rest.trim()).unwrap_or(rest.trim());
            let value = (!rest.is_empty()).then(|| rest.to_owned());
            Rename { value, ..Rename::new(index, name, Naming::Label) }
        })
    };
    let renames = places.iter().enumerate().filter_map(rename).collect();
    unless_shared(screen, renames, |rename| (rename.index, &rename.name))
}

/// Notes for each label with a figure in it the words that stay when that figure changes.
pub(super) fn add_stems(screen: &Screen, places: &mut [Place]) {
    let stem = |(index, place): (usize, &Place)| {
        let node = &screen[index];
        let is_named =
            node.role.is_control() && node.role != Role::Option || node.role == Role::Text;
        let may_change = is_named
            && matches!(node.naming, Naming::Label | Naming::Tooltip)
            && node.name.contains(|c: char| c.is_ascii_digit() || ":)]".contains(c));
        if !may_change {
            return None;
        }
        let name = without_count(without_hint(&node.name));
        // In a list, a figure is a part of the item: "2 eggs".
        let is_listed = || place.is_item || screen.ancestors(index).any(|up| places[up].is_item);
        let stem = if node.role == Role::Text || is_listed() {
            Cow::from(name)
        } else {
            without_figures(name).into()
        };
        (stem != node.name && stem.contains(char::is_alphabetic))
            .then(|| (index, stem.into_owned()))
    };
    let stems: Vec<(usize, String)> = places.iter().enumerate().filter_map(stem).collect();

    for (index, stem) in unless_shared(screen, stems, |(index, stem)| (*index, stem)) {
        places[index].stem = Some(stem);
    }
}

/// Drops the short names that siblings would share although their labels differ, as "5 min" and
/// "10 min" do.
fn unless_shared<T>(screen: &Screen, names: Vec<T>, read: fn(&T) -> (usize, &String)) -> Vec<T> {
    let mut labels: FxHashMap<_, Option<&String>> = FxHashMap::default();
    for (index, name) in names.iter().map(read) {
        let own = &screen[index].name;
        let known = labels.entry((screen.parent(index), name)).or_insert(Some(own));
        known.take_if(|known| *known != own);
    }
    let is_clear = |(index, name)| labels[&(screen.parent(index), name)].is_some();
    let keeps: Vec<bool> = names.iter().map(read).map(is_clear).collect();
    names.into_iter().zip(keeps).filter_map(|(name, keeps)| keeps.then_some(name)).collect()
}

/// Whether `keys` is a shortcut, such as `Ctrl+S`, `⌘S` or `F5`.
pub(super) fn is_shortcut(keys: &str) -> bool {
    keys.split_once('+').is_some_and(|(first, _)| {
        MODIFIERS.contains(first.trim()) && keys.split('+').all(|key| !key.trim().contains(' '))
    }) || keys.strip_prefix('F').is_some_and(|number| number.parse::<u8>().is_ok())
        || keys.starts_with(['⌘', '⌥', '⇧', '⌃']) && !keys.contains(' ')
}

/// `Save` of `Save (Ctrl+S)`, `Save [s]` and `Save Ctrl+S`.
fn without_hint(label: &str) -> &str {
    let is_key = |keys: &str| {
        let is_letter = keys.len() == 1 && !keys.contains(char::is_numeric);
        is_letter || KEYS.contains(keys) || is_shortcut(keys)
    };
    let bracketed = bracketed(label).filter(|(_, keys)| is_key(keys));
    // "Room F1" has no shortcut in it.
    let bare = || {
        let (name, keys) = label.rsplit_once(char::is_whitespace)?;
        (!keys.starts_with('F') && is_shortcut(keys)).then(|| (name.trim_end(), keys))
    };
    bracketed.or_else(bare).map_or(label, |(name, _)| name)
}

/// `Cart` of `Cart (3)` and `Cart [2/5]`.
fn without_count(label: &str) -> &str {
    bracketed(label).filter(|(_, count)| is_count(count)).map_or(label, |(name, _)| name)
}

/// `3` of `(3)`.
fn count_in(text: &str) -> Option<&str> {
    text.strip_prefix(['(', '['])?.strip_suffix([')', ']']).filter(|count| is_count(count))
}

fn is_count(text: &str) -> bool {
    text.trim_end_matches('+').split('/').map(str::trim).all(|number| {
        (1..=LONGEST_COUNT).contains(&number.len()) && number.bytes().all(|c| c.is_ascii_digit())
    })
}

/// The words before the brackets that end `label`, and what those hold.
fn bracketed(label: &str) -> Option<(&str, &str)> {
    let (name, within) = label.strip_suffix([')', ']'])?.rsplit_once(['(', '['])?;
    let name = name.strip_suffix(' ')?.trim_end();
    name.contains(char::is_alphanumeric).then_some((name, within))
}

/// `Delete files` of `Delete 3 files`, and `Unread` of `Unread: 3`. The number in `Page 2` stays.
fn without_figures(label: &str) -> String {
    let has_figure = |(_, value): &(&str, &str)| value.starts_with(char::is_numeric);
    let label = label.split_once(": ").filter(has_figure).map_or(label, |(name, _)| name);
    let words: Vec<&str> = label.split(' ').collect();
    let counts = |at: usize| {
        is_count(words[at])
            && words.get(at + 1).is_some_and(|next| next.starts_with(char::is_lowercase))
    };
    let kept: Vec<&str> = (0..words.len()).filter(|&at| !counts(at)).map(|at| words[at]).collect();
    kept.join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_title_is_the_first_text_that_is_no_badge() {
        let title = |texts: &[&'static str]| title(texts.iter().copied()).map(|at| texts[at]);

        assert_eq!(title(&["3", "Write report", "@work"]), Some("Write report"));
        assert_eq!(title(&["AL", "Ada Lovelace", "10:42"]), Some("Ada Lovelace"));
        assert_eq!(title(&["#home", "12"]), Some("#home"));
        assert_eq!(title(&["1", "2"]), None);
    }

    #[test]
    fn hints_and_counts_are_left_out_and_other_brackets_stay() {
        for label in ["Save (Ctrl+S)", "Save [s]", "Save (Esc)", "Save Ctrl+S", "Save (2/5)"] {
            assert_eq!(without_count(without_hint(label)), "Save");
        }
        for label in ["Save (all)", "Report (2024)", "File(s)", "Room F1", "(3)"] {
            assert_eq!(without_count(without_hint(label)), label);
        }
        assert_eq!(
            ["Delete 3 files", "Unread: 3", "Page 2"].map(without_figures),
            ["Delete files", "Unread", "Page 2"]
        );
    }
}

//! Finds the buttons that serve as checkboxes, by the box or the check mark that they show.

use llm_schema::lexicon::{BOXES, RINGS, TICKS, TOGGLES, UNTICKED};
use llm_schema::{Naming, Node, Role, Screen};

use super::names;
use crate::tree::{Place, Rename};

/// The signs that are a checkbox wherever they stand, each with its state.
const BOXES_AS_TEXT: [(&str, bool); 8] = [
    ("☐", false),
    ("⬜", false),
    ("[ ]", false),
    ("☑", true),
    ("☒", true),
    ("✅", true),
    ("[x]", true),
    ("[✓]", true),
];
/// The longest side, in pixels, of a blank button that is an empty box.
const LARGEST_BOX: f32 = 40.0;

/// Gives each such button its state, and the text after it for a name.
pub(super) fn renames(screen: &Screen, places: &[Place]) -> Vec<Rename> {
    let rename = |(index, place): (usize, &Place)| {
        let node = Some(&screen[index]).filter(|node| node.role == Role::Button)?;
        let label = if node.naming == Naming::Label { node.name.as_str() } else { "" };
        let (is_checked, words) = read_label(label).or_else(|| {
            // A button with words to go by is not always asked for its message.
            let toggles = || match names::is_telling(&node.tip) {
                true => TOGGLES.has(&node.tip),
                false => !label.contains(char::is_alphanumeric) && TOGGLES.has(&place.purpose),
            };
            read_icon(node, label, toggles).map(|is_checked| (is_checked, label))
        })?;

        let rename = match names::after(screen, index) {
            _ if words.contains(char::is_alphanumeric) => Rename::new(index, words, Naming::Label),
            Some(caption) => Rename::new(index, caption, Naming::Neighbour),
            None if label.is_empty() || place.purpose.is_empty() => {
                Rename::new(index, &node.name, node.naming)
            }
            None => Rename::new(index, &place.purpose, Naming::Message),
        };
        let sign = (rename.naming != Naming::Label && !label.is_empty()).then(|| label.to_owned());
        Some(Rename { value: sign, checked: Some(is_checked), toggles: true, ..rename })
    };
    places.iter().enumerate().filter_map(rename).collect()
}

/// The state of the box that `label` starts with, and the words after it.
fn read_label(label: &str) -> Option<(bool, &str)> {
    BOXES_AS_TEXT.iter().find_map(|&(sign, is_checked)| {
        let words = label.strip_prefix(sign)?.trim_start_matches(['\u{fe0f}', ' ']);
        // "✅ Save" is a command with an emoji.
        (sign != "✅" || words.is_empty()).then_some((is_checked, words))
    })
}

/// The state that a button's icon or sign shows. A check mark alone may mean OK, and a square may
/// mean Stop, so those count only if the button's message `toggles` something.
fn read_icon(button: &Node, label: &str, toggles: impl Fn() -> bool) -> Option<bool> {
    let icon = &button.icon;
    if icon.is_empty() {
        let is_small = button.bounds.width.max(button.bounds.height) <= LARGEST_BOX;
        let is_checked = match label {
            "✓" | "✔" | "●" | "■" => true,
            "○" | "◯" | "□" => false,
            "" if is_small => false,
            _ => return None,
        };
        return toggles().then_some(is_checked);
    }

    let (has_tick, has_box) = (TICKS.has(icon), BOXES.has(icon));
    // "plus square" and "arrow circle" are other icons. A font may put its own name first.
    let is_outline = (has_box || RINGS.has(icon))
        && icon.split(' ').all(|word| {
            word.len() <= 3
                || [BOXES, RINGS, UNTICKED].iter().any(|words| words.contains(word))
                || word == "outline"
        });
    let is_sure = has_box && (has_tick || UNTICKED.has(icon));
    (is_sure || (has_tick || is_outline) && toggles()).then_some(has_tick && !UNTICKED.has(icon))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_icon_that_may_be_a_command_is_a_checkbox_only_with_a_message_that_toggles() {
        let read = |icon: &str, toggles| {
            let mut button = Node::new(Role::Button, "");
            button.icon = icon.into();
            read_icon(&button, "", || toggles)
        };

        assert_eq!(read("check box outline blank", false), Some(false));
        assert_eq!(read("check square", false), Some(true));
        assert_eq!([read("square", false), read("square", true)], [None, Some(false)]);
        assert_eq!([read("check", false), read("check", true)], [None, Some(true)]);
        assert_eq!(read("plus square", true), None);
    }
}

//! What a recorded step was aimed at, by which its control is known again once it is renamed.

use std::fmt;
use std::str::FromStr;

use llm_schema::{Node, Role, Screen, quote, stable_text};

/// A control, apart from its id: `button "Remove" in "Milk" sends "Remove(0)"`.
#[derive(Debug, Clone, PartialEq)]
pub struct Locator {
    pub role: Role,
    pub name: String,
    /// The first words of its row, other than its own.
    row: String,
    /// The message of a click.
    pub sends: String,
}

impl Locator {
    pub fn at(screen: &Screen, index: usize) -> Self {
        let node = &screen[index];
        let row = screen.ancestors(index).take(2).find(|&up| screen[up].role == Role::Row);
        let is_caption = |other: &usize| {
            let Node { role, name, .. } = &screen[*other];
            *other != index
                && (*role == Role::Text || role.is_toggle())
                && stable_text(name).contains(char::is_alphabetic)
        };
        let caption = row.and_then(|row| screen.subtree(row).find(is_caption));

        Self {
            role: node.role,
            name: node.name.clone(),
            row: caption.map(|caption| screen[caption].name.clone()).unwrap_or_default(),
            sends: node.action.clone(),
        }
    }

    /// The one control on `screen` that code can be sure is the same.
    pub fn find(&self, screen: &Screen) -> Option<usize> {
        let mut found = (0..screen.nodes().len())
            .filter(|&index| self.admits(screen, index) && self.matches(screen, index));
        found.next().filter(|_| found.next().is_none())
    }

    /// Whether the node at `index` is the control that was recorded, and has not only taken its id.
    pub fn matches(&self, screen: &Screen, index: usize) -> bool {
        screen[index].role == self.role && self.is_same(&Self::at(screen, index))
    }

    /// Whether the node at `index` could be the same at all.
    pub fn admits(&self, screen: &Screen, index: usize) -> bool {
        let node = &screen[index];
        node.role == self.role && node.is_reachable() && !node.id.is_empty()
    }

    fn is_same(&self, other: &Self) -> bool {
        let is_same_row = stable_text(&self.row) == stable_text(&other.row);
        let is_same_name = stable_text(&self.name) == stable_text(&other.name);
        if self.sends.is_empty() || self.sends != other.sends {
            return is_same_name && is_same_row;
        }

        // `Remove(0)` holds a list index, so it matches only if the row's text matches too.
        let has_place = self.sends.contains(char::is_numeric);
        !has_place || is_same_row && (!self.row.is_empty() || is_same_name)
    }
}

impl fmt::Display for Locator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.role, quote(&self.name))?;

        let parts = [("in", &self.row), ("sends", &self.sends)].into_iter();
        parts
            .filter(|(_, text)| !text.is_empty())
            .try_for_each(|(word, text)| write!(f, " {word} {}", quote(text)))
    }
}

impl FromStr for Locator {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let read = || {
            let (role, mut rest) = text.split_once(' ')?;
            let mut after = |word: &str| {
                let start = rest.trim_start().strip_prefix(word)?;
                let mut strings = serde_json::Deserializer::from_str(start).into_iter::<String>();
                let string = strings.next()?.ok()?;
                rest = &start[strings.byte_offset()..];
                Some(string)
            };

            let locator = Self {
                role: Role::from_word(role)?,
                name: after("")?,
                row: after("in").unwrap_or_default(),
                sends: after("sends").unwrap_or_default(),
            };
            rest.is_empty().then_some(locator)
        };
        read().ok_or(r#"an aim reads like `button "Remove" in "Milk" sends "Remove(0)"`"#)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Rows of a caption and a button, which has a name and a message.
    fn rows(rows: &[(&str, &str, &str)]) -> Screen {
        let nodes = rows.iter().flat_map(|&(caption, name, message)| {
            let (mut caption, mut button) =
                (Node::new(Role::Text, caption), Node::new(Role::Button, name));
            (caption.depth, button.depth) = (1, 1);
            (button.id, button.action) = (name.into(), message.into());
            [Node::new(Role::Row, ""), caption, button]
        });
        Screen::new(nodes.collect())
    }

    #[test]
    fn a_renamed_control_is_known_by_its_message() {
        let locator = Locator::at(&rows(&[("Total 5", "Pay", "Checkout")]), 2);

        assert_eq!(
            locator.find(&rows(&[("", "Back", "Back"), ("Sum", "Buy", "Checkout")])),
            Some(5)
        );
        assert_eq!(locator.find(&rows(&[("Total 5", "Buy", "Other")])), None);
        assert_eq!(locator.find(&rows(&[("", "Buy", "Checkout"), ("", "Go", "Checkout")])), None);
    }

    #[test]
    fn the_control_of_a_row_that_has_gone_is_not_found_in_the_next_row() {
        let locator = Locator::at(&rows(&[("Milk", "Remove", "Remove(0)")]), 2);

        assert_eq!(locator.find(&rows(&[("Milk", "Delete", "Remove(0)")])), Some(2));
        assert_eq!(locator.find(&rows(&[("Eggs", "Remove", "Remove(0)")])), None);
    }
}

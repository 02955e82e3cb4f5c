//! What a recorded step was aimed at, by which its control is known again once it is renamed.

#[cfg(test)]
mod tests;

use std::fmt;
use std::str::FromStr;

use llm_schema::{Naming, Node, Role, Screen, Target, quote, stable_text};

use super::figures::{differ_in_figures, differ_in_numbers, has_time, have_same_words, timeless};

/// A control, apart from its id: `button "Remove" in "Milk" sends "Remove(0)"`.
#[derive(Debug, Clone, PartialEq)]
pub struct Locator {
    pub role: Role,
    pub name: String,
    /// The first words of its row, other than its own.
    row: String,
    /// A text near it that tells it from others with the same name and row, such as a date.
    detail: String,
    /// The message of a click.
    pub sends: String,
}

impl Locator {
    pub fn at(screen: &Screen, index: usize) -> Self {
        let locator = Self::without_detail(screen, index);
        Self { detail: locator.telling_text(screen, index).unwrap_or_default(), ..locator }
    }

    /// Whether the node at `index`, which has the recorded id, is the recorded control.
    pub fn matches(&self, screen: &Screen, index: usize) -> bool {
        let now = self.counterpart(screen, index);
        if self.has_same_command(&now) {
            return true;
        }
        if !self.has_same_words(&now) || !self.has_detail(screen, index) {
            return false;
        }
        if !self.has_other_figures(&now) {
            return true;
        }

        // Today's date and a file's size may change, unless they are what tells the rows apart.
        let twins: Vec<Self> = now.twins(screen, index).map(|(_, twin)| twin).collect();
        let is_told_apart =
            |twin: &Self| twin.timeless() != now.timeless() || !self.has_other_figures(twin);
        !twins.iter().any(is_told_apart)
            && (self.sends == now.sends || twins.is_empty() && self.has_time())
    }

    /// The one control on `screen` that code can be sure is the same, although it is no longer `old`.
    pub fn find(&self, screen: &Screen, old: &Target) -> Option<usize> {
        let old_id = if let Target::Id(id) = old { id.as_str() } else { "" };
        let mut found = (0..screen.nodes().len()).filter(|&index| {
            self.is_usable(&screen[index]) && self.is_successor(screen, index, old_id)
        });
        found.next().filter(|_| found.next().is_none())
    }

    /// Whether the node at `index` could be the same at all, whatever a model says. One with
    /// another date, number, version or size cannot.
    pub fn admits(&self, screen: &Screen, index: usize) -> bool {
        let now = self.counterpart(screen, index);
        let is_other_row = differ_in_numbers(&self.row, &now.row)
            || self.detail.contains(char::is_numeric) && !self.has_detail(screen, index);

        self.is_usable(&screen[index])
            && !self.has_other_figures(&now)
            && !differ_in_numbers(&self.name, &now.name)
            && (!is_other_row || self.has_same_command(&now))
    }

    /// Whether `other` was recorded on the same control, perhaps at another step.
    pub fn is_like(&self, other: &Self) -> bool {
        self.has_same_command(other)
            || self.has_same_words(other)
                && !self.has_other_figures(other)
                && self.detail == other.detail
    }

    /// The node at `index`, under its alias if that is the name that was recorded.
    fn counterpart(&self, screen: &Screen, index: usize) -> Self {
        let (node, now) = (&screen[index], Self::without_detail(screen, index));
        if !self.has_alias_of(node) {
            return now;
        }
        // A picture that fills a grid's cell reads as a button.
        let role = if node.naming == Naming::Position { self.role } else { now.role };
        Self { role, name: node.alias.clone(), ..now }
    }

    fn has_alias_of(&self, node: &Node) -> bool {
        !node.alias.is_empty() && node.name != self.name && have_same_words(&node.alias, &self.name)
            || self.name.is_empty() && !node.alias_id.is_empty() && node.alias.is_empty()
    }

    fn without_detail(screen: &Screen, index: usize) -> Self {
        let node = &screen[index];
        let row = screen.ancestors(index).take(2).find(|&up| screen[up].role == Role::Row);
        let has_words = |&other: &usize| {
            other != index
                && is_caption(&screen[other])
                && stable_text(&screen[other].name).contains(char::is_alphabetic)
        };
        let caption = row.and_then(|row| screen.subtree(row).find(has_words));

        Self {
            role: node.role,
            name: node.name.clone(),
            row: caption.map(|caption| screen[caption].name.clone()).unwrap_or_default(),
            detail: String::new(),
            sends: node.action.clone(),
        }
    }

    fn telling_text(&self, screen: &Screen, index: usize) -> Option<String> {
        if !self.sends_place() && ordinal(&screen[index].id).is_none() {
            return None;
        }
        let twins = self.twins(screen, index).filter(|(_, twin)| !self.has_other_figures(twin));
        let mut items: Vec<usize> = twins.filter_map(|(twin, _)| item(screen, twin)).collect();
        items.dedup();
        let taken: Vec<String> = items.iter().flat_map(|&item| texts(screen, item)).collect();

        let mut own = texts(screen, item(screen, index).filter(|_| !items.is_empty())?);
        own.find(|text| !taken.contains(text))
    }

    /// The other controls that read as this one at `index` does, but perhaps for their figures.
    fn twins(&self, screen: &Screen, index: usize) -> impl Iterator<Item = (usize, Self)> {
        let is_namesake = move |&other: &usize| {
            let node = &screen[other];
            other != index
                && node.role == self.role
                && (have_same_words(&node.name, &self.name) || self.has_alias_of(node))
        };
        let namesakes = (0..screen.nodes().len()).filter(is_namesake);
        namesakes
            .map(|other| (other, self.counterpart(screen, other)))
            .filter(|(_, other)| have_same_words(&other.row, &self.row))
    }

    fn is_usable(&self, node: &Node) -> bool {
        node.role == self.role && node.is_reachable() && !node.id.is_empty()
    }

    fn is_successor(&self, screen: &Screen, index: usize, old_id: &str) -> bool {
        let now = self.counterpart(screen, index);
        if self.has_other_figures(&now) {
            // A row that the app has stamped with the time, and that had and has no other like it.
            return self.has_time()
                && ordinal(old_id).is_none()
                && self.sends == now.sends
                && self.matches(screen, index)
                && now.twins(screen, index).next().is_none();
        }
        if differ_in_numbers(&self.name, &now.name) || !self.matches(screen, index) {
            return false;
        }
        let is_renamed = !have_same_words(&self.name, &now.name);
        self.has_same_command(&now)
            || !(is_renamed && is_one_of_a_choice(screen, index))
                && self.fits_id(screen, index, old_id)
    }

    /// Whether the node at `index` fits what only `old_id` tells of the recorded control: its
    /// place among its like in `restore~2of2`, or the title of its card in `restore-alice`.
    fn fits_id(&self, screen: &Screen, index: usize, old_id: &str) -> bool {
        let node = &screen[index];
        if ordinal(old_id).is_some() {
            let has_figures =
                [&self.name, &self.row].iter().any(|text| stable_text(text) != **text);
            let is_in_place =
                [&node.id, &node.alias_id].iter().any(|id| ordinal(old_id) == ordinal(id))
                    && self.sends == node.action;
            return has_figures || !self.detail.is_empty() || is_in_place;
        }

        let name = self.name.to_lowercase();
        let is_list_item =
            self.sends_place() && old_id.split('-').next().is_some_and(|word| name.contains(word));
        let near = item(screen, index).into_iter().flat_map(|item| texts(screen, item));
        let known = near
            .chain([name, self.row.clone(), node.id.clone(), node.alias_id.clone()])
            .collect::<Vec<_>>();
        let known = known.join(" ").to_lowercase();
        !is_list_item || old_id.split('-').all(|word| known.contains(word))
    }

    /// Whether its message holds a list index, as `Remove(0)` does, which any row may come to have.
    fn sends_place(&self) -> bool {
        self.sends.contains(char::is_numeric)
    }

    /// Whether both send one message that says by itself what is meant.
    fn has_same_command(&self, other: &Self) -> bool {
        self.role == other.role
            && !self.sends.is_empty()
            && self.sends == other.sends
            && !self.sends_place()
    }

    /// Whether both have the same row, and the same name or message.
    fn has_same_words(&self, other: &Self) -> bool {
        let is_renamed = self.sends_place() && self.sends == other.sends && !self.row.is_empty();
        self.role == other.role
            && have_same_words(&self.row, &other.row)
            && (is_renamed || have_same_words(&self.name, &other.name))
    }

    fn has_other_figures(&self, other: &Self) -> bool {
        differ_in_figures(&self.name, &other.name) || differ_in_figures(&self.row, &other.row)
    }

    fn has_detail(&self, screen: &Screen, index: usize) -> bool {
        self.detail.is_empty()
            || item(screen, index)
                .is_some_and(|item| texts(screen, item).any(|text| text == self.detail))
    }

    fn has_time(&self) -> bool {
        has_time(&self.name) || has_time(&self.row)
    }

    fn timeless(&self) -> [String; 2] {
        [timeless(&self.name), timeless(&self.row)]
    }
}

/// `2of3` of `remove-milk~2of3`.
fn ordinal(id: &str) -> Option<&str> {
    Some(id.rsplit_once('~')?.1)
}

/// The row or card of the control at `index`: the nearest ancestor that has a text beside it.
fn item(screen: &Screen, index: usize) -> Option<usize> {
    screen.ancestors(index).find(|&ancestor| {
        screen.subtree(ancestor).any(|other| other != index && is_caption(&screen[other]))
    })
}

/// The texts within the node at `item`, without their times of day.
fn texts(screen: &Screen, item: usize) -> impl Iterator<Item = String> {
    let captions = screen.nodes()[screen.subtree(item)].iter().filter(|node| is_caption(node));
    captions.map(|node| timeless(&node.name)).filter(|text| !text.is_empty())
}

fn is_caption(node: &Node) -> bool {
    (node.role == Role::Text || node.role.is_toggle()) && node.naming != Naming::Position
}

/// Whether a sibling sends the same message with another number, as the buttons S, M and L may.
/// Then the number is the place of an option, and only its name says which option that is.
fn is_one_of_a_choice(screen: &Screen, index: usize) -> bool {
    let shape = |index: usize| screen[index].action.replace(char::is_numeric, "");
    let mut siblings = screen.parent(index).into_iter().flat_map(|parent| screen.children(parent));
    siblings.any(|sibling| sibling != index && shape(sibling) == shape(index))
}

impl fmt::Display for Locator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.role, quote(&self.name))?;

        let parts = [("in", &self.row), ("with", &self.detail), ("sends", &self.sends)].into_iter();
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
                detail: after("with").unwrap_or_default(),
                sends: after("sends").unwrap_or_default(),
            };
            rest.is_empty().then_some(locator)
        };
        read().ok_or(r#"an aim reads like `button "Remove" in "Milk" sends "Remove(0)"`"#)
    }
}

//! Which keys to press: common ones, those that the screen names, and those that have worked.

use std::collections::HashMap;

use fastrand::Rng;
use llm_schema::{Chord, Outcome, Screen, message};

const COMMON: [&str; 24] = [
    "ctrl+z",
    "ctrl+y",
    "ctrl+shift+z",
    "ctrl+s",
    "ctrl+o",
    "ctrl+n",
    "ctrl+f",
    "ctrl+a",
    "ctrl+c",
    "ctrl+x",
    "ctrl+v",
    "ctrl+tab",
    "shift+tab",
    "delete",
    "backspace",
    "space",
    "up",
    "down",
    "left",
    "right",
    "home",
    "end",
    "f2",
    "f5",
];

#[derive(Default)]
pub(super) struct Shortcuts {
    /// How many of the common ones have been pressed.
    count: usize,
    working: Vec<Chord>,
    /// The first chord that brought each kind of message. An app may listen to every key.
    kinds: HashMap<String, Chord>,
}

impl Shortcuts {
    pub fn pick(&mut self, screen: &Screen, random: &mut Rng) -> Chord {
        let texts = screen.nodes().iter().flat_map(|node| node.shown().chain([&*node.tip]));
        let known: Vec<Chord> = texts.flat_map(named).chain(self.working.clone()).collect();

        random.choice(known).filter(|_| random.u8(..3) > 0).unwrap_or_else(|| {
            self.count += 1;
            COMMON[(self.count - 1) % COMMON.len()].parse().expect("it is a chord")
        })
    }

    pub fn learn(&mut self, chord: &Chord, outcome: &Outcome) {
        let mut kinds = outcome.messages.iter().map(|it| message::kind(it));
        let is_own = kinds.any(|kind| self.kinds.entry(kind).or_insert(chord.clone()) == chord);
        let has_effect = !outcome.messages.is_empty() && !outcome.changes.is_empty();

        if (is_own || has_effect) && !self.working.contains(chord) {
            self.working.push(chord.clone());
        }
    }
}

/// The chords in a text such as "Save (Ctrl+S)".
fn named(text: &str) -> impl Iterator<Item = Chord> {
    let words = text.split([' ', '(', ')', '[', ']', ',', '\t']).filter(|word| {
        let is_function_key = word.strip_prefix('F').is_some_and(|it| it.parse::<u8>().is_ok());
        word.contains('+') && word.len() > 4 || is_function_key
    });
    words.filter_map(|word| word.parse().ok())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_text_names_its_chords_and_no_sums() {
        let chords: Vec<_> =
            named("Export (Ctrl+Shift+E), or F9; 12+345 C++").map(|it| it.to_string()).collect();
        assert_eq!(chords, ["ctrl+shift+e"]);
        assert_eq!(named("Reload [F9]").count(), 1);
    }
}

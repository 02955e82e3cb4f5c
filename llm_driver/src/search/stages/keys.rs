//! Presses keys: those that the source or the screen names, and common ones.

use llm_schema::{Action, Chord, Role, message};

use super::offer::Offer;
use crate::error::Result;
use crate::os::SHORTCUT;
use crate::search::knowledge::Lesson;
use crate::search::moves::Move;
use crate::search::walker::Walker;

/// What any widget may take.
const BASIC: [&str; 3] = ["escape", "tab", "enter"];
/// What an editor takes, beside letters.
const EDITING: [&str; 9] =
    ["enter", "backspace", "delete", "tab", "home", "up", "shift+up", "cmd+a", "cmd+z"];
const COMMON: [&str; 24] = [
    "cmd+z",
    "cmd+y",
    "cmd+shift+z",
    "cmd+s",
    "cmd+o",
    "cmd+n",
    "cmd+f",
    "cmd+a",
    "cmd+c",
    "cmd+x",
    "cmd+v",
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

pub fn offer(walker: &Walker<'_>, offers: &mut Vec<Offer>) {
    let (screen, source) = (walker.screen(), &walker.project.source);
    if walker.choices.all.is_empty() {
        return;
    }
    let spares_keys = walker.choices.spares_keys;
    let basic = BASIC.into_iter().filter(|key| !spares_keys || *key != "enter");
    offers.extend(basic.map(|key| press(chord(key), 0.1)));
    if spares_keys {
        return;
    }

    let texts = screen.nodes().iter().filter(|node| node.is_reachable());
    let shown = texts.flat_map(|node| node.shown().chain([&*node.tip])).flat_map(named);
    let mut known: Vec<Chord> = Vec::new();
    for chord in shown.chain(source.chords.iter().chain(&walker.known.chords).cloned()) {
        if !known.contains(&chord) {
            known.push(chord);
        }
    }
    offers.extend(known.into_iter().map(|chord| press(chord, 0.5)));

    // With the source at hand, other keys can only be a dependency's.
    let promise = if source.is_known() { 0.15 } else { 0.6 };
    offers.push(Offer::plain(Move::new("common key", promise), press_common));

    if screen
        .nodes()
        .iter()
        .any(|node| node.role == Role::Textbox && node.multiline && node.focused)
    {
        offers.push(Offer::plain(Move::new("editing key", 1.0), |walker, step| {
            let key = EDITING[walker.random.usize(..EDITING.len())];
            walker.play(step, Action::Press(chord(key)))
        }));
    }
}

fn press(chord: Chord, promise: f32) -> Offer {
    let step = Move::new("key", promise).member((chord.key(), chord.modifiers().names()));
    Offer::plain(step, |walker, step| walker.play(step, Action::Press(chord)))
}

/// Presses the next of the common keys, and keeps it if the app makes anything of it.
fn press_common(walker: &mut Walker<'_>, step: Move) -> Result<()> {
    let chord = chord(COMMON[walker.known.moves.tries(step) as usize % COMMON.len()]);
    let is_typing =
        walker.screen().nodes().iter().any(|node| node.role.takes_text() && node.focused);
    walker.play(step, Action::Press(chord.clone()))?;

    // An app may listen to every key, and an input takes many by itself.
    let outcome = &walker.player.last.outcome;
    let is_heard = outcome.messages.iter().any(|text| !message::is_echo(text));
    if !is_typing && (is_heard || !outcome.messages.is_empty() && walker.has_changed()) {
        walker.learn(Lesson::Worked(chord));
    }
    Ok(())
}

/// A trace names the key that a person would press on this system.
fn chord(text: &str) -> Chord {
    text.replace("cmd", SHORTCUT).parse().expect("it is a chord")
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

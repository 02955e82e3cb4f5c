//! Reads the text that `Debug` writes for an app's message, such as `Row(7, Rename("A"))`.

use crate::lexicon::{MESSAGE_FIELDS, USES, WRAPPERS};

/// A message without its data: `Row(Delete)` for `Row(7, Delete)`, whichever the row.
pub fn kind(message: &str) -> String {
    let variants: Vec<&str> = variants(message).map(|(variant, _)| variant).collect();
    variants.join("(") + &")".repeat(variants.len().saturating_sub(1))
}

/// Each capitalised name in a message, outside its strings: its variants, and the types of its data.
pub fn names(message: &str) -> impl Iterator<Item = &str> {
    let code = message.split('"').step_by(2);
    let words = code.flat_map(|code| code.split(|c: char| !c.is_alphanumeric() && c != '_'));
    words.filter(|word| word.starts_with(char::is_uppercase))
}

/// What a message is for, in words: `Delete` for `TaskMessage(7, Delete)`.
pub fn purpose(message: &str) -> String {
    let is_wrapper = |variant: &str| WRAPPERS.strip_from(variant).is_some();
    let all: Vec<(&str, &str)> = variants(message).collect();
    // A variant that pairs an index with another message only routes that message.
    let routes = |rest: &str| {
        let rest = rest.strip_prefix('(').filter(|rest| rest.starts_with(char::is_numeric));
        rest.is_some_and(|rest| {
            rest.trim_start_matches(|c: char| c.is_numeric() || ", ".contains(c))
                .starts_with(char::is_uppercase)
        })
    };
    let telling =
        all.iter().filter(|(variant, rest)| !is_wrapper(variant) && !routes(rest) && !wraps(rest));
    let mut telling: Vec<&str> = telling.map(|(variant, _)| *variant).take(3).collect();
    // `Toggled` says nothing without the `Filter` around it.
    if let [only] = telling[..]
        && USES.contains(only)
    {
        let outer = all.iter().map(|(variant, _)| *variant).take_while(|it| *it != only).last();
        telling.splice(..0, outer.filter(|outer| !is_wrapper(outer)));
    } else if telling.is_empty() {
        telling.extend(all.first().map(|(variant, _)| *variant));
    }

    words(&telling)
}

/// Whether a message only carries an event of the pointer, the keyboard or the window's frame, as
/// those of `event::listen` do. iced sends several for each click and each key.
pub fn is_echo(message: &str) -> bool {
    const EVENTS: [&str; 12] = [
        "Mouse(Cursor",
        "Mouse(Button",
        "Mouse(WheelScrolled",
        "Keyboard(Key",
        "ModifiersChanged(Modifiers(",
        "KeyPressed { key: ",
        "KeyReleased { key: ",
        "InputMethod(",
        "Window(Focused)",
        "Window(Unfocused)",
        "Window(Moved(",
        "Window(RedrawRequested(",
    ];
    // An event is the data of a message, and no part of a string in it.
    let code = message.split('"').next().unwrap_or_default();
    let mut data = code.match_indices(['(', ' ']).map(|(at, _)| &code[at + 1..]);
    data.any(|data| EVENTS.iter().any(|event| data.starts_with(event)))
        && (!code.contains("{ key: ") || message.contains("physical_key: "))
}

/// The capitalised names of the variants, each with what follows it. They end at a string, a list,
/// or a struct that is data.
fn variants(message: &str) -> impl Iterator<Item = (&str, &str)> {
    let head = &message[..message.find(['"', '\'', '[']).unwrap_or(message.len())];
    let is_word = |c: char| c.is_alphanumeric() || c == '_';

    (head.split(move |c| !is_word(c)).filter(|word| word.starts_with(char::is_uppercase)))
        .map(move |word| {
            (word, &message[word.as_ptr().addr() - message.as_ptr().addr() + word.len()..])
        })
        .enumerate()
        // Within a variant, a name with braces is the type of its data, unless it wraps a message.
        .take_while(|(index, (_, rest))| *index == 0 || !rest.starts_with(" {") || wraps(rest))
        .map(|(_, variant)| variant)
}

/// Whether the fields that start `rest` hold another message, as `{ event: Remove(0) }` does.
fn wraps(rest: &str) -> bool {
    let fields =
        rest.strip_prefix(" {").and_then(|fields| fields.split(['(', '{', '}', '"']).next());
    let mut fields =
        fields.into_iter().flat_map(|it| it.split(',')).filter_map(|it| it.split_once(": "));
    fields.any(|(name, value)| {
        MESSAGE_FIELDS.0.iter().any(|field| name.ends_with(field))
            && value.starts_with(char::is_uppercase)
    })
}

/// The words of a name in code: `Move up` for `MoveUp`.
pub fn words(names: &[&str]) -> String {
    let mut words = String::new();
    for name in names {
        let mut is_in_word = false;
        for (index, c) in name.char_indices() {
            if !words.is_empty() && (index == 0 || is_in_word && c.is_uppercase()) {
                words.push(' ');
            }
            if words.is_empty() {
                words.push(c)
            } else {
                words.extend(c.to_lowercase())
            }
            is_in_word = c.is_lowercase();
        }
    }
    words
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_purpose_names_the_variant_and_not_its_data() {
        for (message, words) in [
            ("IncrementPressed", "Increment pressed"),
            ("TaskMessage(3, Delete)", "Delete"),
            ("Row(12, Edit)", "Edit"),
            ("Remove(ItemId(4))", "Remove"),
            ("Open(Item { name: \"Milk\" })", "Open"),
            ("Rename { id: 3 }", "Rename"),
            ("Search(\"Big Words\")", "Search"),
            ("SetTheme(Some(Dark))", "Set theme dark"),
            ("Config { event: Game(Remove(0)) }", "Game remove"),
            ("Edit { row: 2, action: Move(Up) }", "Move up"),
            ("Filter { event: Toggled }", "Filter toggled"),
            ("()", ""),
        ] {
            assert_eq!(purpose(message), words, "for {message}");
        }
    }

    #[test]
    fn an_event_of_iced_is_an_echo_and_a_message_of_the_app_is_not() {
        assert!(is_echo("Seen(Mouse(CursorMoved { position: Point { x: 1.0, y: 2.0 } }))"));
        assert!(is_echo(r#"Key(KeyPressed { key: Character("a"), physical_key: Code(KeyA) })"#));
        for own in ["Pad(KeyPressed { key: 3 })", r#"Say("a Mouse(Button")"#] {
            assert!(!is_echo(own), "{own}");
        }
    }

    #[test]
    fn messages_that_differ_only_in_data_are_of_one_kind() {
        assert_eq!(kind("Row(7, Rename(\"A\"))"), "Row(Rename)");
        assert_eq!(kind("Row(8, Rename(\"B\"))"), "Row(Rename)");
    }
}

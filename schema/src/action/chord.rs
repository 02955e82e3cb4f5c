use std::fmt;
use std::str::FromStr;

use crate::{Refusal, quote};

const MODIFIERS: [&str; 5] = ["cmd", "ctrl", "alt", "shift", "super"];

const NAMED: [&str; 27] = [
    "enter",
    "escape",
    "tab",
    "space",
    "backspace",
    "delete",
    "insert",
    "up",
    "down",
    "left",
    "right",
    "home",
    "end",
    "pageup",
    "pagedown",
    "f1",
    "f2",
    "f3",
    "f4",
    "f5",
    "f6",
    "f7",
    "f8",
    "f9",
    "f10",
    "f11",
    "f12",
];

/// A key, and the modifiers that are held while it is pressed: `ctrl+shift+s`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Chord {
    modifiers: Vec<&'static str>,
    key: String,
}

impl Chord {
    /// One character, or the name of a key such as `enter`, in lower case.
    pub fn key(&self) -> &str {
        &self.key
    }

    /// Any of `ctrl`, `alt`, `shift`, `super` and `cmd`, which is the system's shortcut key.
    pub fn modifiers(&self) -> &[&'static str] {
        &self.modifiers
    }
}

fn usual_name(name: &str) -> &str {
    match name {
        "control" => "ctrl",
        "command" => "cmd",
        "option" => "alt",
        "meta" | "logo" | "win" => "super",
        "return" => "enter",
        "esc" => "escape",
        "del" => "delete",
        "plus" => "+",
        _ => name.strip_prefix("arrow").unwrap_or(name),
    }
}

impl FromStr for Chord {
    type Err = Refusal;

    fn from_str(text: &str) -> Result<Self, Refusal> {
        let text = text.to_lowercase();
        // The key may itself be a plus sign, so the last character never separates.
        let last = text.char_indices().next_back().map_or(0, |(index, _)| index);
        let (held, key) = text.split_at(text[..last].rfind('+').map_or(0, |plus| plus + 1));
        let held: Vec<&str> = held.split_terminator('+').map(usual_name).collect();
        let key = usual_name(key);

        if let Some(unknown) = held.iter().find(|name| !MODIFIERS.contains(name)) {
            return Err(Refusal::new(format!("there is no modifier {}", quote(unknown)))
                .with_choices(MODIFIERS));
        }
        let is_character = key.parse::<char>().is_ok_and(|c| !c.is_control() && !c.is_whitespace());
        if !is_character && !NAMED.contains(&key) {
            return Err(Refusal::new(format!("there is no key {}", quote(key)))
                .with_nearest(key, NAMED.map(|name| (name, name))));
        }

        Ok(Self {
            modifiers: MODIFIERS.into_iter().filter(|name| held.contains(name)).collect(),
            key: key.to_owned(),
        })
    }
}

impl fmt::Display for Chord {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.modifiers.iter().try_for_each(|modifier| write!(f, "{modifier}+"))?;
        f.write_str(&self.key)
    }
}

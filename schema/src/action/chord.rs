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
    modifiers: Modifiers,
    key: String,
}

/// Keys that are held down: `ctrl+shift`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Modifiers(Vec<&'static str>);

impl Modifiers {
    /// Any of `ctrl`, `alt`, `shift`, `super` and `cmd`, which is the system's shortcut key.
    pub fn names(&self) -> &[&'static str] {
        &self.0
    }
}

impl FromStr for Modifiers {
    type Err = Refusal;

    fn from_str(text: &str) -> Result<Self, Refusal> {
        let text = text.to_lowercase();
        let held: Vec<&str> = text.split_terminator('+').map(usual_name).collect();
        match held.iter().find(|name| !MODIFIERS.contains(name)) {
            Some(unknown) => Err(Refusal::new(format!("there is no modifier {}", quote(unknown)))
                .with_choices(MODIFIERS)),
            None => Ok(Self(MODIFIERS.into_iter().filter(|name| held.contains(name)).collect())),
        }
    }
}

impl fmt::Display for Modifiers {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.join("+"))
    }
}

impl Chord {
    /// One character, or the name of a key such as `enter`, in lower case.
    pub fn key(&self) -> &str {
        &self.key
    }

    /// The keys that are held meanwhile.
    pub fn modifiers(&self) -> &Modifiers {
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
        let (modifiers, key) = (held.parse()?, usual_name(key));

        let is_character = key.parse::<char>().is_ok_and(|c| !c.is_control() && !c.is_whitespace());
        if !is_character && !NAMED.contains(&key) {
            return Err(Refusal::new(format!("there is no key {}", quote(key)))
                .with_nearest(key, NAMED.map(|name| (name, name))));
        }

        Ok(Self { modifiers, key: key.to_owned() })
    }
}

impl fmt::Display for Chord {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.modifiers.0.iter().try_for_each(|modifier| write!(f, "{modifier}+"))?;
        f.write_str(&self.key)
    }
}

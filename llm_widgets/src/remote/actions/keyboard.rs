//! What the keyboard does.

use iced_core::keyboard::key::{Code, Named, NativeCode, Physical};
use iced_core::keyboard::{self, Key, Location, Modifiers};
use iced_core::{Event, SmolStr, input_method, mouse};
use llm_schema::{Chord, NoteKind, Role, Target, Text, quote};

use super::target::Need;
use super::{Attempt, Performer, refuse};
use crate::remote::runtime::log::log;

/// Longer text arrives at once, as a paste does, rather than key by key.
const LONGEST_TYPED: usize = 200;
/// Of a text with more characters than this, a quick step types only the first keys.
const LONGEST_QUICKLY_TYPED: usize = 16;
const FIRST_KEYS: usize = 4;
/// The most bytes that one action enters.
const LONGEST_TEXT: usize = 100_000;

const INPUT: Need = Need {
    suits: |node| node.role.takes_text() || node.role == Role::Custom,
    otherwise: Some("takes no text"),
};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Entry {
    Replace,
    Append,
}

impl Performer {
    pub(super) fn replace_text(&mut self, target: &Target, text: &Text) -> Attempt {
        self.enter(target, text, Entry::Replace)
    }

    pub(super) fn append_text(&mut self, target: &Target, text: &Text) -> Attempt {
        self.enter(target, text, Entry::Append)
    }

    fn enter(&mut self, target: &Target, text: &Text, entry: Entry) -> Attempt {
        let characters = log().secrets.reveal(text)?;
        let index = self.find_enabled(target, INPUT)?;
        let mut before = self.node(index).clone();

        if characters.len() > LONGEST_TEXT {
            return refuse(format!(
                "one action enters at most {LONGEST_TEXT} bytes; use `append` for more"
            ));
        }
        if !before.multiline && before.role != Role::Custom && characters.contains(char::is_control)
        {
            return refuse(format!(
                "{before} takes one line with no control characters; use `submit` or `press` for keys"
            ));
        }
        if before.secure {
            log().secrets.conceal(&characters);
        }

        self.focus(target, index)?;
        // With the focus, a combobox shows what was last typed in place of its selection.
        if before.role == Role::Combobox {
            self.refresh()?;
            before.value = self.reading.screen.get(&before.id).and_then(|now| now.value.clone());
        }
        match entry {
            Entry::Replace if before.value.as_deref() == Some("") => {}
            Entry::Replace if characters.is_empty() => self.clear()?,
            Entry::Replace => self.stroke(Key::Character("a".into()), Modifiers::COMMAND)?,
            Entry::Append if before.multiline => {
                let jump = if Modifiers::ALT.jump() { Modifiers::ALT } else { Modifiers::CTRL };
                self.stroke(Key::Named(Named::End), jump)?
            }
            Entry::Append => self.stroke(Key::Named(Named::End), Modifiers::empty())?,
        }

        // Key by key, an editor's messages would spell a secret out.
        let is_typed = matches!(text, Text::Literal(_))
            && characters.len() <= LONGEST_TYPED
            && !characters.contains(|c: char| c.is_control() && c != '\n');
        let is_hurried = self.options.is_quick
            && before.role != Role::Custom
            && characters.chars().count() > LONGEST_QUICKLY_TYPED;
        let keys = match (is_typed, is_hurried) {
            (true, true) => FIRST_KEYS,
            (true, false) => usize::MAX,
            (false, _) => 0,
        };
        let mut rest = characters.chars();
        rest.by_ref().take(keys).try_for_each(|c| self.type_character(c))?;
        if !rest.as_str().is_empty() {
            self.send(Event::InputMethod(input_method::Event::Commit(rest.collect())))?;
        }

        let kept = before.value.as_deref().filter(|_| entry == Entry::Append).unwrap_or_default();
        let expected = log().secrets.text(&format!("{kept}{}", text.shown()));
        self.refresh()?;
        if let Some(after) = self.reading.screen.get(&before.id).filter(|after| !after.secure)
            && let Some(value) = after.value.as_ref().filter(|value| **value != expected)
        {
            let value = crate::read::message::shorten(value.clone());
            log().note(
                NoteKind::ValueNotTaken,
                format!("#{} holds {}, which is not what was typed", after.id, quote(&value)),
            );
        }
        Ok(())
    }

    pub(super) fn submit(&mut self, target: &Target) -> Attempt {
        let index = self.find_enabled(target, INPUT)?;
        self.focus(target, index)?;
        self.stroke(Key::Named(Named::Enter), Modifiers::empty())
    }

    pub(super) fn press(&mut self, chord: &Chord) -> Attempt {
        let named = NAMED.iter().find(|(name, ..)| *name == chord.key());
        let key = named
            .map_or_else(|| Key::Character(chord.key().into()), |(_, key, _)| Key::Named(*key));

        self.stroke(key, modifiers(chord.modifiers()))
    }

    /// Does `work` while these keys are down. Apps learn of that from either kind of event.
    pub(super) fn holding(
        &mut self,
        keys: &llm_schema::Modifiers,
        work: impl FnOnce(&mut Self) -> Attempt,
    ) -> Attempt {
        let all = [
            (Modifiers::CTRL, Named::Control, Code::ControlLeft),
            (Modifiers::ALT, Named::Alt, Code::AltLeft),
            (Modifiers::SHIFT, Named::Shift, Code::ShiftLeft),
            (Modifiers::LOGO, Named::Super, Code::SuperLeft),
        ];
        let held = all.into_iter().filter(|(flag, ..)| modifiers(keys).contains(*flag));
        let toggle = |this: &mut Self, (flag, name, code)| {
            this.modifiers.toggle(flag);
            let [pressed, released] =
                key_events(Key::Named(name), Physical::Code(code), this.modifiers);
            this.send(Event::Keyboard(keyboard::Event::ModifiersChanged(this.modifiers)))?;
            this.send(Event::Keyboard(if this.modifiers.contains(flag) {
                pressed
            } else {
                released
            }))
            .map(drop)
        };

        held.clone().try_for_each(|key| toggle(self, key))?;
        self.refresh()?;
        let done = work(self);
        held.rev().try_for_each(|key| toggle(self, key)).and(done)
    }

    /// Erases the text of the input that has the focus.
    pub(super) fn clear(&mut self) -> Attempt {
        self.stroke(Key::Character("a".into()), Modifiers::COMMAND)?;
        self.stroke(Key::Named(Named::Backspace), Modifiers::empty())
    }

    fn focus(&mut self, target: &Target, index: usize) -> Attempt {
        if self.node(index).focused {
            return Ok(());
        }
        let index = self.aim(target, index)?;
        self.tap_on(target, index, mouse::Button::Left)
    }

    fn type_character(&mut self, c: char) -> Attempt {
        match c {
            '\n' => self.stroke(Key::Named(Named::Enter), Modifiers::empty()),
            ' ' => self.stroke(Key::Named(Named::Space), Modifiers::empty()),
            'A'..='Z' => self.stroke(character(c.to_ascii_lowercase()), Modifiers::SHIFT),
            _ => self.stroke(character(c), Modifiers::empty()),
        }
    }

    /// Presses and releases `key` while `modifiers` are held.
    fn stroke(&mut self, key: Key, modifiers: Modifiers) -> Attempt {
        let [pressed, released] = key_events(key.clone(), physical(&key), modifiers);
        let held = |now| (!modifiers.is_empty()).then_some(keyboard::Event::ModifiersChanged(now));

        let events = [held(modifiers), Some(pressed), Some(released), held(Modifiers::empty())];
        events
            .into_iter()
            .flatten()
            .try_for_each(|event| self.send(Event::Keyboard(event)).map(drop))
    }
}

fn modifiers(keys: &llm_schema::Modifiers) -> Modifiers {
    let flags = keys.names().iter().map(|&name| match name {
        "cmd" => Modifiers::COMMAND,
        "ctrl" => Modifiers::CTRL,
        "alt" => Modifiers::ALT,
        "shift" => Modifiers::SHIFT,
        _ => Modifiers::LOGO,
    });
    flags.collect()
}

/// The press and the release of a key.
fn key_events(key: Key, physical_key: Physical, modifiers: Modifiers) -> [keyboard::Event; 2] {
    let modified_key = match &key {
        Key::Character(c) if modifiers.shift() => Key::Character(c.to_uppercase().into()),
        key => key.clone(),
    };
    let text = match &modified_key {
        _ if !(modifiers - Modifiers::SHIFT).is_empty() => None,
        Key::Character(c) => Some(c.clone()),
        Key::Named(Named::Space) => Some(" ".into()),
        Key::Named(Named::Enter) => Some("\r".into()),
        Key::Named(Named::Tab) => Some("\t".into()),
        _ => None,
    };
    let location = Location::Standard;
    let released = keyboard::Event::KeyReleased {
        key: key.clone(),
        modified_key: modified_key.clone(),
        physical_key,
        location,
        modifiers,
    };
    [
        keyboard::Event::KeyPressed {
            key,
            modified_key,
            physical_key,
            location,
            modifiers,
            text,
            repeat: false,
        },
        released,
    ]
}

fn character(c: char) -> Key {
    Key::Character(SmolStr::new(c.encode_utf8(&mut [0; 4])))
}

/// Where a key lies on a US keyboard.
fn physical(key: &Key) -> Physical {
    let code = match key {
        Key::Named(key) => NAMED.iter().find(|(_, named, _)| named == key).map(|(.., code)| *code),
        Key::Character(c) => CHARACTERS.find(c.as_str()).map(|place| CODES[place]),
        Key::Unidentified => None,
    };
    code.map_or(Physical::Unidentified(NativeCode::Unidentified), Physical::Code)
}

const CHARACTERS: &str = "abcdefghijklmnopqrstuvwxyz0123456789-=,./";

#[rustfmt::skip]
const CODES: [Code; CHARACTERS.len()] = {
    use Code::*;
    [
        KeyA, KeyB, KeyC, KeyD, KeyE, KeyF, KeyG, KeyH, KeyI, KeyJ, KeyK, KeyL, KeyM, KeyN, KeyO,
        KeyP, KeyQ, KeyR, KeyS, KeyT, KeyU, KeyV, KeyW, KeyX, KeyY, KeyZ, Digit0, Digit1, Digit2,
        Digit3, Digit4, Digit5, Digit6, Digit7, Digit8, Digit9, Minus, Equal, Comma, Period, Slash,
    ]
};

macro_rules! named_keys {
    ($($name:literal $key:ident)*) => {
        /// The keys that a [`Chord`] can name.
        const NAMED: &[(&str, Named, Code)] = &[$(($name, Named::$key, Code::$key)),*];
    };
}

named_keys! {
    "enter" Enter "escape" Escape "tab" Tab "space" Space "backspace" Backspace "delete" Delete
    "insert" Insert "up" ArrowUp "down" ArrowDown "left" ArrowLeft "right" ArrowRight
    "home" Home "end" End "pageup" PageUp "pagedown" PageDown
    "f1" F1 "f2" F2 "f3" F3 "f4" F4 "f5" F5 "f6" F6 "f7" F7 "f8" F8 "f9" F9 "f10" F10 "f11" F11 "f12" F12
}

//! Keeps secrets and the values of secure inputs out of all that leaves the app.

use std::collections::BTreeSet;
use std::ops::Bound;

use llm_schema::wire::{MASK, Redactor, Secret};
use llm_schema::{Refusal, Text};
use serde_json::Value;

use crate::tree::{WidgetData, WidgetNode};

/// A shorter value is most likely within other text by chance.
const SHORTEST_EMBEDDED: usize = 4;

#[derive(Default)]
pub(crate) struct Secrets {
    /// The declared secrets, and what edits have left of them.
    redactor: Redactor,
    /// Those, and what secure inputs have held. The client has typed that itself and may check
    /// where it shows, so the screen keeps it until a driver writes that down.
    all: Redactor,
    /// What secure inputs have held, both as it is and as `Debug` escapes it.
    concealed: BTreeSet<String>,
    /// The value of each plain input that held some of a secret at the last reading.
    tainted: Vec<String>,
}

impl Secrets {
    pub fn declare(&mut self, secrets: &[Secret]) {
        for secret in secrets {
            self.redactor.declare(secret);
            self.all.declare(secret);
        }
    }

    /// Learns a value that a secure input holds, or is about to.
    pub fn conceal(&mut self, value: &str) {
        if !value.is_empty() && !self.concealed.contains(value) {
            self.concealed.extend([value.to_owned(), escaped(value)]);
            self.all.hide(value);
        }
    }

    /// Learns a text that was copied, which may be a part of a secret.
    pub fn copied(&mut self, text: &str) {
        if self.tainted.iter().any(|value| value.contains(text)) && self.text(text) == text {
            self.hide(text);
        }
    }

    fn hide(&mut self, remnant: &str) {
        self.redactor.hide(remnant);
        self.all.hide(remnant);
    }

    /// The characters that `text` stands for.
    pub fn reveal(&self, text: &Text) -> Result<String, Refusal> {
        self.redactor.reveal(text)
    }

    /// Learns the secure values in `windows`, and puts each secret's name in its place.
    pub fn mask(&mut self, windows: &mut [WidgetNode]) {
        let mut inputs = Vec::new();
        for window in windows.iter_mut() {
            window.visit(&mut |widget| match widget.concealed.take() {
                Some(value) => self.conceal(&value),
                None if widget.node.role.takes_text() && !self.redactor.is_empty() => {
                    inputs.extend(widget.node.value.clone());
                }
                None => {}
            });
        }
        self.follow_edits(inputs);
        if self.is_idle() {
            return;
        }

        for window in windows {
            window.visit(&mut |widget| {
                if let Some(message) = &mut widget.message {
                    *message = self.message(message);
                }
                if !self.redactor.is_empty() {
                    self.mask_node(widget);
                }
            });
        }
    }

    /// Masks the texts of `widget`, and keeps for checks what a mask stands for.
    fn mask_node(&self, widget: &mut WidgetData) {
        let node = &mut widget.node;
        let has_remnant = node.value.as_ref().is_some_and(|value| self.is_short_remnant(value));
        if !has_remnant && node.texts_mut().all(|text| text.is_empty() || self.text(text) == *text)
        {
            return;
        }

        let mut unmasked = node.clone();
        for text in unmasked.texts_mut() {
            *text = self.redactor.named(text);
        }
        // A secure value may begin with a declared secret, whose name would leave the rest in clear.
        for text in node.texts_mut().filter(|text| self.text(text) != **text) {
            *text = self.all.text(text);
        }
        if has_remnant {
            node.value = Some(MASK.to_owned());
        }
        widget.place.unmasked = (unmasked != *node).then(|| Box::new(unmasked));
        widget.place.legible = None;
        node.id.retain(|c| c != '$');
    }

    /// Hides each value that an edit has made of one that held a secret.
    fn follow_edits(&mut self, mut inputs: Vec<String>) {
        let mut edited = std::mem::take(&mut self.tainted);
        let kept: Vec<String> = edited.extract_if(.., |old| inputs.contains(old)).collect();

        inputs.retain(|value| {
            let is_whole = self.redactor.secrets().iter().any(|it| value.contains(&it.value));
            let is_remnant = !is_whole && edited.iter().any(|old| is_edit_of(old, value));
            if is_remnant {
                self.hide(value);
            }
            is_whole || is_remnant || kept.contains(value)
        });
        self.tainted = inputs;
    }

    fn is_short_remnant(&self, value: &String) -> bool {
        value.len() < SHORTEST_EMBEDDED
            && self.tainted.contains(value)
            && self.text(value) == *value
    }

    /// `text` with each secret's name in its place.
    pub fn text(&self, text: &str) -> String {
        self.redactor.text(text)
    }

    /// Whether `text`, which is from a masked screen, stands for a secret or has a secure value.
    pub fn is_in(&self, text: &str) -> bool {
        !self.is_idle() && text.contains(MASK)
            || self.redactor.secrets().iter().any(|it| text.contains(&format!("${}", it.name)))
            || self.concealed.contains(text)
            || self.all.text(text) != text
    }

    /// Whether `text` has a secret, and is too long to be within other text by chance.
    pub fn is_telling(&self, text: &str) -> bool {
        text.len() >= SHORTEST_EMBEDDED && self.is_in(text)
    }

    /// Masks what `Debug` wrote. Typing and erasing send each beginning of a value in a message of
    /// its own, so a string that begins a hidden value is hidden too.
    pub fn message(&self, message: &str) -> String {
        if self.is_idle() {
            return message.to_owned();
        }

        let mut is_escaped = false;
        let is_quote = |c| {
            let was_escaped = is_escaped;
            is_escaped = c == '\\' && !was_escaped;
            c == '"' && !was_escaped
        };
        let mut parts: Vec<&str> = message.split(is_quote).collect();

        for string in
            parts.iter_mut().skip(1).step_by(2).filter(|string| self.begins_hidden(string))
        {
            *string = MASK;
        }
        self.all.text(&parts.join("\""))
    }

    pub fn json(&self, value: &mut Value) {
        let string = |text: &str| {
            if self.begins_hidden(&escaped(text)) { MASK.to_owned() } else { self.all.text(text) }
        };

        match value {
            Value::String(text) => *text = string(text),
            Value::Number(number) => {
                let (digits, masked) = (number.to_string(), string(&number.to_string()));
                if digits != masked && digits.len() >= SHORTEST_EMBEDDED {
                    *value = Value::String(masked);
                }
            }
            Value::Array(items) => items.iter_mut().for_each(|item| self.json(item)),
            Value::Object(fields) => {
                fields.values_mut().for_each(|field| self.json(field));
                *fields = std::mem::take(fields)
                    .into_iter()
                    .map(|(key, field)| (self.text(&key), field))
                    .collect();
            }
            Value::Null | Value::Bool(_) => {}
        }
    }

    /// Whether it knows of nothing to hide.
    pub fn is_idle(&self) -> bool {
        self.redactor.is_empty() && self.concealed.is_empty()
    }

    /// Whether the escaped `string` begins a hidden value, and is no secret that has a name.
    fn begins_hidden(&self, string: &str) -> bool {
        let next =
            self.concealed.range::<str, _>((Bound::Included(string), Bound::Unbounded)).next();
        let declared = || self.redactor.secrets().iter().map(|secret| escaped(&secret.value));

        !string.is_empty()
            && !declared().any(|value| value == string)
            && next.cloned().into_iter().chain(declared()).any(|value| value.starts_with(string))
    }
}

/// Whether `new` is mostly what one insertion or deletion would leave of `old`.
fn is_edit_of(old: &str, new: &str) -> bool {
    let start = old.bytes().zip(new.bytes()).take_while(|(a, b)| a == b).count();
    let end = old.bytes().rev().zip(new.bytes().rev()).take_while(|(a, b)| a == b).count();
    !new.is_empty()
        && start + end >= old.len().min(new.len()).div_ceil(2).max(1)
        && start + end >= SHORTEST_EMBEDDED.min(new.len())
}

fn escaped(value: &str) -> String {
    let quoted = format!("{value:?}");
    quoted[1..quoted.len() - 1].to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn redactor() -> Secrets {
        let mut redactor = Secrets::default();
        redactor.declare(&[Secret::new("KEY", "sk\"42")]);
        redactor.conceal("hunter2");
        redactor
    }

    #[test]
    fn each_beginning_of_a_secure_value_is_masked_in_messages() {
        for typed in ["h", "hunt", "hunter2"] {
            assert_eq!(redactor().message(&format!("Typed({typed:?})")), r#"Typed("••••")"#);
        }
        assert_eq!(
            redactor().message(r#"Open("x?p=hunter2", "hat")"#),
            r#"Open("x?p=••••", "hat")"#
        );
    }

    #[test]
    fn a_secret_shows_as_its_name_even_where_debug_escaped_it() {
        assert_eq!(redactor().message(r#"Paste("key sk\"42")"#), r#"Paste("key $KEY")"#);
        assert_eq!(redactor().message(r#"Typed("sk\"4")"#), r#"Typed("••••")"#);
    }

    #[test]
    fn what_edits_leave_of_a_secret_is_masked() {
        let mut secrets = Secrets::default();
        secrets.declare(&[Secret::new("KEY", "hunter2hunter")]);
        let mut shown = |value: &str| {
            let mut input = [WidgetNode::new(llm_schema::Role::Textbox).holding(value)];
            secrets.mask(&mut input);
            input[0].node.value.clone().unwrap()
        };

        assert_eq!(shown("hunter2hunter"), "$KEY");
        for edited in ["unter2hunter", "unter2hunter", "unterX2hunter", "2hunter", "er"] {
            assert_eq!(shown(edited), MASK, "{edited}");
        }
        assert_eq!(shown("Ada"), "Ada");
    }

    #[test]
    fn a_secure_value_that_begins_with_a_secret_is_masked_whole() {
        let mut secrets = Secrets::default();
        secrets.declare(&[Secret::new("PIN", "4711")]);
        secrets.conceal("4711-zq884vx-77");

        let message = secrets.message(r#"Typed("4711-z", "4711", "?p=4711%2Dzq884vx%2D77")"#);
        assert_eq!(message, r#"Typed("••••", "$PIN", "?p=••••")"#);
    }

    #[test]
    fn state_is_masked_at_any_depth() {
        let mut state =
            serde_json::json!({ "forms": [{ "password": "hunter2", "key": "sk\"42", "age": 42 }] });
        redactor().json(&mut state);
        assert_eq!(
            state,
            serde_json::json!({ "forms": [{ "password": "••••", "key": "$KEY", "age": 42 }] })
        );
    }
}

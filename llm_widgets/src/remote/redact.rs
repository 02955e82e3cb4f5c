//! Keeps secrets and the values of secure inputs out of all that leaves the app.

use std::collections::BTreeSet;
use std::ops::Bound;

use llm_schema::wire::Secret;
use llm_schema::{Refusal, Text};
use serde_json::Value;

use crate::read::Sight;

const MASK: &str = "••••";

/// A secure value shorter than this is masked only where it is a whole string. Within other text
/// it is most likely there by chance.
const SHORTEST_EMBEDDED: usize = 4;

#[derive(Default)]
pub(super) struct Redactor {
    /// Longest first, since one may hold another.
    secrets: Vec<Secret>,
    /// What secure inputs have held, both as it is and as `Debug` escapes it.
    concealed: BTreeSet<String>,
}

impl Redactor {
    pub fn declare(&mut self, secrets: &[Secret]) {
        for secret in secrets {
            if !self.secrets.contains(secret) {
                self.secrets.retain(|known| known.name != secret.name);
                self.secrets.push(secret.clone());
                self.secrets.sort_by_key(|secret| std::cmp::Reverse(secret.value.len()));
            }
        }
    }

    /// Learns a value that a secure input holds, or is about to.
    pub fn conceal(&mut self, value: &str) {
        if !value.is_empty() && !self.concealed.contains(value) {
            self.concealed.extend([value.to_owned(), escaped(value)]);
        }
    }

    /// The characters that `text` stands for.
    pub fn reveal(&self, text: &Text) -> Result<String, Refusal> {
        let name = match text {
            Text::Literal(text) => return Ok(text.clone()),
            Text::Secret(name) => name,
            _ => return Err(Refusal::new(format!("{text} cannot be typed"))),
        };

        let secret = self.secrets.iter().find(|secret| secret.name == *name);
        secret.map(|secret| secret.value.clone()).ok_or_else(|| {
            Refusal::new(format!(
                "{text} is not a declared secret; declare it with `--secret {name}`"
            ))
            .with_choices(self.secrets.iter().map(|secret| format!("${}", secret.name)))
        })
    }

    /// Learns the secure values in `window`, and puts each secret's name in its place.
    pub fn window(&mut self, window: &mut Sight) {
        window.visit(&mut |sight| {
            if let Some(value) = sight.concealed.take() {
                self.conceal(&value);
            }
        });
        if self.is_idle() {
            return;
        }
        window.visit(&mut |sight| {
            if let Some(message) = &mut sight.message {
                *message = self.message(message);
            }
            if self.secrets.is_empty() {
                return;
            }

            let node = &mut sight.node;
            let texts = [
                &mut node.name,
                &mut node.id,
                &mut node.placeholder,
                &mut node.tip,
                &mut node.action,
            ];
            let texts = texts.into_iter().chain([&mut node.on_input, &mut node.on_submit]);
            for text in texts.chain(&mut node.value).chain(&mut node.options) {
                *text = self.text(text);
            }
            node.id.retain(|c| c != '$');
        });
    }

    /// `text` with each secret's name in its place.
    ///
    /// A secret that has lost its end, as to Backspace or a length limit, is masked. It is not
    /// named, as it must not pass a check for the whole.
    pub fn text(&self, text: &str) -> String {
        let secrets = || self.secrets.iter().filter(|secret| !secret.value.is_empty());

        let named = secrets().fold(text.to_owned(), |text, Secret { name, value, .. }| {
            let name = format!("${name}");
            match escaped(value) {
                escaped if escaped != *value => text.replace(&escaped, &name).replace(value, &name),
                _ => text.replace(value, &name),
            }
        });
        secrets().fold(named, |text, Secret { value, .. }| {
            mask_most_of(value, mask_most_of(&escaped(value), text))
        })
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
        let named = self.text(message);
        let mut parts: Vec<&str> = named.split(is_quote).collect();

        for string in
            parts.iter_mut().skip(1).step_by(2).filter(|string| self.begins_hidden(string))
        {
            *string = MASK;
        }
        self.embedded(parts.join("\""))
    }

    pub fn json(&self, value: &mut Value) {
        let string = |text: &str| match self.text(text) {
            named if named == text && self.begins_hidden(&escaped(text)) => MASK.to_owned(),
            named => self.embedded(named),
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

    fn is_idle(&self) -> bool {
        self.secrets.is_empty() && self.concealed.is_empty()
    }

    fn begins_hidden(&self, string: &str) -> bool {
        let next =
            self.concealed.range::<str, _>((Bound::Included(string), Bound::Unbounded)).next();

        !string.is_empty()
            && (next.is_some_and(|value| value.starts_with(string))
                || self.secrets.iter().any(|secret| escaped(&secret.value).starts_with(string)))
    }

    /// Masks secure values within `text`. In reverse order a value comes before its beginnings.
    fn embedded(&self, text: String) -> String {
        let values = self.concealed.iter().rev().filter(|value| value.len() >= SHORTEST_EMBEDDED);
        values.fold(
            text,
            |text, value| if text.contains(value) { text.replace(value, MASK) } else { text },
        )
    }
}

/// Masks each beginning of `value` that gives away more than half of it. A shorter one is too
/// likely to be an innocent word, such as the `pass` of `password1`.
fn mask_most_of(value: &str, text: String) -> String {
    let shortest = value.ceil_char_boundary(SHORTEST_EMBEDDED.max(value.len() / 2 + 1));
    if !text.contains(&value[..shortest]) {
        return text;
    }

    let ends = value.char_indices().rev().map(|(end, _)| end).take_while(|end| *end >= shortest);
    ends.fold(text, |text, end| text.replace(&value[..end], MASK))
}

fn escaped(value: &str) -> String {
    let quoted = format!("{value:?}");
    quoted[1..quoted.len() - 1].to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn redactor() -> Redactor {
        let mut redactor = Redactor::default();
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
    fn most_of_a_secret_is_masked_but_its_first_few_letters_are_not() {
        let mut redactor = Redactor::default();
        redactor.declare(&[Secret::new("KEY", "password1é")]);

        assert_eq!(redactor.text("pass password1 password1é"), "pass •••• $KEY");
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

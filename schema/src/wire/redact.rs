//! Masks secrets in text. The host and the driver both use it.

use super::Secret;
use crate::{Refusal, Text, quote};

/// What stands in for a value that has no name, or for a part of one.
pub const MASK: &str = "••••";

/// A shorter value is too likely to be within other text by chance.
const SHORTEST: usize = 4;

/// The values that must not be shown.
#[derive(Clone, Default)]
pub struct Redactor {
    secrets: Vec<Secret>,
    /// Each way in which a value may be written, and what replaces it. The longest comes first.
    spellings: Vec<(String, String)>,
}

impl Redactor {
    /// Shows the value of `secret` as its `$NAME` from now on.
    pub fn declare(&mut self, secret: &Secret) {
        if !self.secrets.contains(secret) {
            self.secrets.retain(|known| known.name != secret.name);
            self.secrets.push(secret.clone());
            self.add(&secret.value, &format!("${}", secret.name));
        }
    }

    /// Shows `value` as the [`MASK`] from now on. A short value is masked only between quotes.
    pub fn hide(&mut self, value: &str) {
        if value.len() >= SHORTEST {
            self.add(value, MASK);
        } else if !value.is_empty() {
            for mark in ['"', '\''] {
                self.add(&format!("{mark}{value}{mark}"), &format!("{mark}{MASK}{mark}"));
            }
        }
    }

    fn add(&mut self, value: &str, shown: &str) {
        let unquoted = |quoted: String| quoted[1..quoted.len() - 1].to_owned();
        let escaped = [format!("{value:?}"), quote(value).to_string()].map(unquoted);

        for spelling in escaped.into_iter().chain([value.to_owned()]) {
            if !spelling.is_empty() && self.spellings.iter().all(|(known, _)| *known != spelling) {
                self.spellings.push((spelling, shown.to_owned()));
            }
        }
        self.spellings.sort_by_key(|(spelling, _)| std::cmp::Reverse(spelling.len()));
    }

    /// The secrets that were declared.
    pub fn secrets(&self) -> &[Secret] {
        &self.secrets
    }

    /// Whether there is nothing to mask.
    pub fn is_empty(&self) -> bool {
        self.spellings.is_empty()
    }

    /// The characters that `text` stands for.
    ///
    /// # Errors
    ///
    /// If it names a secret that was not declared.
    pub fn reveal(&self, text: &Text) -> Result<String, Refusal> {
        let Text::Secret(name) = text else { return Ok(text.shown()) };
        match self.secrets.iter().find(|secret| secret.name == *name) {
            Some(secret) => Ok(secret.value.clone()),
            None => Err(Refusal::new(format!(
                "{text} is not a declared secret; declare it with `--secret {name}`"
            ))
            .with_choices(self.secrets.iter().map(|secret| format!("${}", secret.name)))),
        }
    }

    /// `text` without the values. A start that gives away more than half of a value is masked too.
    /// It is not named, as it must not pass a check for the whole.
    pub fn text(&self, text: &str) -> String {
        self.replace(text, |length| length / 2 + 1)
    }

    /// As [`text`](Self::text) for an app's log, which may have a line for each key that was typed.
    pub fn log(&self, text: &str) -> String {
        self.replace(text, |_| SHORTEST)
    }

    /// Goes through `text` once, so that one value cannot break up another, or a name.
    fn replace(&self, text: &str, shortest_start: fn(usize) -> usize) -> String {
        let (mut masked, mut rest) = (String::with_capacity(text.len()), text);

        while let Some(next) = rest.chars().next().filter(|_| !self.is_empty()) {
            let matches = self.spellings.iter().filter_map(|(spelling, shown)| {
                let shared = rest.bytes().zip(spelling.bytes()).take_while(|(a, b)| a == b).count();
                let shared = rest.floor_char_boundary(shared);

                if shared == spelling.len() {
                    Some((shared, true, shown.as_str()))
                } else if rest.starts_with(shown.as_str()) {
                    Some((shown.len(), true, shown.as_str()))
                } else {
                    let is_telling = shared >= shortest_start(spelling.len()).max(SHORTEST);
                    is_telling.then_some((shared, false, MASK))
                }
            });
            let plain = &rest[..next.len_utf8()];
            let (length, _, shown) = matches.max().unwrap_or((plain.len(), true, plain));

            masked += shown;
            rest = &rest[length..];
        }
        masked + rest
    }
}

impl std::fmt::Debug for Redactor {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_list().entries(&self.secrets).finish()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn with(secrets: &[(&str, &str)]) -> Redactor {
        let mut redactor = Redactor::default();
        for &(name, value) in secrets {
            redactor.declare(&Secret::new(name, value));
        }
        redactor
    }

    #[test]
    fn the_longest_secret_wins_and_a_name_is_not_masked_again() {
        let redactor = with(&[("A", "abc"), ("B", "abcdef"), ("C", "A")]);
        assert_eq!(redactor.text(&redactor.text("abcdef abc é")), "$B $A é");
    }

    #[test]
    fn an_escaped_secret_is_found() {
        let value = "a\"b\\c\u{1}";
        let text = format!("{value:?} {}", quote(value));
        assert_eq!(with(&[("KEY", value)]).text(&text), r#""$KEY" "$KEY""#);
    }

    #[test]
    fn most_of_a_secret_is_masked_and_in_a_log_its_first_letters_too() {
        let redactor = with(&[("KEY", "password1é")]);
        assert_eq!(redactor.text("pass password1 password1é"), "pass •••• $KEY");
        assert_eq!(redactor.log("pas pass passw"), "pas •••• ••••");
    }

    #[test]
    fn a_short_value_is_masked_only_between_quotes() {
        let mut redactor = Redactor::default();
        redactor.hide("12");
        assert_eq!(redactor.text(r#"type #pin "12" in 12 s"#), r#"type #pin "••••" in 12 s"#);
    }
}

//! Reads declared secrets, and takes their values out of text.

use std::env;

use llm_schema::wire::Secret;

use crate::Error;

/// A shorter start of a secret gives away little, and is likely to be part of an innocent word.
const SHORTEST_PREFIX: usize = 4;

pub(super) fn from_environment(names: &[String]) -> Result<Vec<Secret>, Error> {
    let read = |name: &String| {
        // What is not a name may be the value, passed by mistake, so the error does not repeat it.
        if name.is_empty() || !name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_') {
            return Err(Error::SecretName);
        }
        match env::var(name) {
            Ok(value) if !value.is_empty() => Ok(Secret::new(name, value)),
            _ => Err(Error::MissingSecret { name: name.clone() }),
        }
    };

    names.iter().map(read).collect()
}

/// Replaces each value with its `$NAME`.
pub(super) fn redact(text: &str, secrets: &[Secret]) -> String {
    replace(text, secrets, usize::MAX)
}

/// Also replaces the start of a value, as an app logs it when it is typed key by key.
pub(super) fn redact_typing(text: &str, secrets: &[Secret]) -> String {
    replace(text, secrets, SHORTEST_PREFIX)
}

/// Goes through `text` once, longest match first, so that one secret cannot break up another.
fn replace(text: &str, secrets: &[Secret], shortest_prefix: usize) -> String {
    let spellings: Vec<(&str, String)> = (secrets.iter())
        .flat_map(|secret| spellings(&secret.value).map(|spelling| (&*secret.name, spelling)))
        .filter(|(_, spelling)| !spelling.is_empty())
        .collect();

    let mut redacted = String::with_capacity(text.len());
    let mut rest = text;
    while let Some(next) = rest.chars().next() {
        let matches = spellings.iter().filter_map(|(name, spelling)| {
            let shared = rest.bytes().zip(spelling.bytes()).take_while(|(a, b)| a == b).count();
            let shared = rest.floor_char_boundary(shared);
            (shared >= shortest_prefix.min(spelling.len())).then_some((shared, *name))
        });

        let taken = match matches.max() {
            Some((length, name)) => {
                redacted.extend(["$", name]);
                length
            }
            None => {
                redacted.push(next);
                next.len_utf8()
            }
        };
        rest = &rest[taken..];
    }
    redacted
}

/// A value as it stands, and as it reads between the quotes of `Debug` and of an action string.
fn spellings(value: &str) -> [String; 3] {
    let inner = |quoted: String| quoted[1..quoted.len() - 1].to_owned();
    [value.to_owned(), inner(format!("{value:?}")), inner(llm_schema::quote(value).to_string())]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_longest_secret_wins_and_a_name_is_not_redacted_again() {
        let secrets = [Secret::new("A", "abc"), Secret::new("B", "abcdef"), Secret::new("C", "A")];
        assert_eq!(redact("abcdef abc é", &secrets), "$B $A é");
    }

    #[test]
    fn an_escaped_secret_is_found() {
        let value = "a\"b\\c\u{1}";
        let text = format!("{value:?} {}", llm_schema::quote(value));
        assert_eq!(redact(&text, &[Secret::new("KEY", value)]), r#""$KEY" "$KEY""#);
    }

    #[test]
    fn the_start_of_a_secret_is_redacted_only_where_typing_may_show() {
        let secrets = [Secret::new("KEY", "passé123")];
        assert_eq!(redact_typing("pas pass passè passé1", &secrets), "pas $KEY $KEYè $KEY");
        assert_eq!(redact("pass passé123", &secrets), "pass $KEY");
    }
}

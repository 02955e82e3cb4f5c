//! The lines such as `tags: cart` that stand under a scenario's title.

use llm_schema::{Action, Check};

use super::Scenario;
use super::typography::{plain, straight};
use crate::expression;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Key {
    Tags,
    Setup,
    Preset,
    Persona,
    Always,
    When,
}

const KEYS: [(&str, Key); 6] = [
    ("tags", Key::Tags),
    ("tag", Key::Tags),
    ("setup", Key::Setup),
    ("preset", Key::Preset),
    ("persona", Key::Persona),
    ("always", Key::Always),
];

/// The key and the value of `line`, if it is a field. A misspelt one must not pass for prose.
pub(super) fn read(line: &str) -> Result<Option<(Key, String)>, String> {
    let Some((label, value)) = line.split_once([':', '：', '=']) else { return Ok(None) };
    let word = label.trim().trim_matches(['*', '_']).trim().to_lowercase();
    let value = if label.contains('*') { value.trim_start_matches('*') } else { value };

    // Many a sentence starts with "When:".
    if word == "when" {
        let is_code = value.trim().starts_with('`') && !is_mixed(value);
        let is_check =
            is_code || value.trim().starts_with("expect ") || value.parse::<Check>().is_ok();
        return Ok(is_check.then(|| (Key::When, value.trim().to_owned())));
    }
    let is_near = |name: &str| name.len() > 3 && strsim::damerau_levenshtein(name, &word) == 1;
    match KEYS.iter().find(|(name, _)| *name == word) {
        Some((_, key)) => Ok(Some((*key, value.trim().to_owned()))),
        None => match KEYS.iter().find(|(name, _)| is_near(name) && word != "reset") {
            Some((name, _)) => Err(format!("`{word}:` is no field; write `{name}:`, or reword it")),
            None if is_one_check(value) && word.chars().all(char::is_alphabetic) => Err(format!(
                "`{word}:` is no field, so this check would not run; write `always:` or `when:`, \
                 or make it a bullet"
            )),
            None => Ok(None),
        },
    }
}

/// Whether `value` is a code span with a check in it, and nothing else.
fn is_one_check(value: &str) -> bool {
    let span = value.trim().strip_prefix('`').and_then(|rest| rest.strip_suffix('`'));
    span.is_some_and(|span| span.parse::<Check>().is_ok())
}

/// Whether `value` has words beside its code spans.
fn is_mixed(value: &str) -> bool {
    let mut around = value.split('`').step_by(2).flat_map(str::split_whitespace);
    value.contains('`') && around.any(|word| ![",", ".", "and"].contains(&word))
}

fn check(text: &str) -> Result<Check, String> {
    let check = text.parse::<Check>().map_err(|refusal| refusal.to_string())?;
    let action = Action::Expect(check.clone());
    expression::validate(&action, &mut Vec::new()).map_err(|refusal| refusal.to_string())?;
    Ok(check)
}

impl Scenario {
    pub(super) fn set(&mut self, key: Key, value: &str) -> Result<(), String> {
        let spans: Vec<&str> = value.split('`').skip(1).step_by(2).collect();
        let bare = value.trim_matches(['`', '"', '\'', '“', '”']).to_owned();

        match key {
            Key::Tags => {
                let tags = value.split(|c: char| c.is_whitespace() || ",;[]`\"'“”‘’#".contains(c));
                self.tags.extend(tags.filter(|tag| !tag.is_empty()).map(str::to_lowercase));
            }
            _ if bare.is_empty() => return Err("this field has no value; give it one".into()),
            Key::Preset => self.preset = Some(bare),
            Key::Persona => self.persona = Some(plain(&bare)),
            _ if is_mixed(value) => {
                return Err("only the code spans would count; remove the rest".into());
            }
            Key::Setup if spans.is_empty() && !bare.starts_with('-') => {
                return Err(
                    "`setup:` takes arguments for the app, as in `--fixture one-item`".into()
                );
            }
            Key::Setup => {
                let line = if spans.is_empty() { value.to_owned() } else { spans.join(" ") };
                let args = shlex::split(&straight(&line));
                self.setup.extend(args.ok_or("a quote in these arguments is not closed")?);
            }
            Key::Always | Key::When => {
                let checks = if key == Key::When { &mut self.when } else { &mut self.always };
                for text in if spans.is_empty() { vec![value] } else { spans } {
                    checks.push(check(text)?);
                }
            }
        }
        Ok(())
    }
}

//! What a model answers with: JSON, `Action:` sections, or a bare action string.

use llm_schema::{Action, Refusal};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

use crate::model::Schema;

const BUG_NOTE: &str = "!!!";
const FENCE: &str = "```";
/// What models write where they have no bug to note.
const NO_BUG: [&str; 8] =
    ["", "none", "n/a", "null", "no bugs", "no bugs found", "none found", "none so far"];

/// An action string, or why there is none, and what the model says beside it.
#[derive(Debug)]
pub struct Reply {
    pub notes: ModelNotes,
    pub action: Result<String, Refusal>,
    /// The actions that are to follow.
    pub rest: Vec<String>,
}

/// What a model says beside its action. Any part may be empty.
#[derive(Debug, Default, PartialEq)]
pub struct ModelNotes {
    pub perception: String,
    pub bugs: Vec<String>,
    pub tasking: String,
    pub expectation: String,
}

/// The shape that a reply is held to. The expectation comes last, as it is about the action.
pub(super) fn schema() -> Schema {
    let text = json!({ "type": "string" });
    let texts = json!({ "type": "array", "items": text });
    let fields = json!({ "perception": text, "bugs": texts, "tasking": text, "actions": texts, "expectation": text });
    Schema { name: "step", json: object_schema(&fields) }
}

/// The schema of an object with just these `fields`, as every provider takes it.
pub(super) fn object_schema(fields: &Value) -> Value {
    let required: Vec<_> = fields.as_object().into_iter().flat_map(Map::keys).collect();
    json!({ "type": "object", "properties": fields, "required": required, "additionalProperties": false })
}

/// The schema of a list of such objects.
pub(super) fn list_schema(fields: &Value) -> Value {
    json!({ "type": "array", "items": object_schema(fields) })
}

/// The JSON object that a reply holds, whatever reasoning or code fences stand around it.
pub(super) fn first_object<T: DeserializeOwned>(reply: &str) -> Result<T, String> {
    let reply = without_reasoning(reply);
    let start = reply.find('{').ok_or("it holds no JSON object")?;
    T::deserialize(&mut serde_json::Deserializer::from_str(&reply[start..]))
        .map_err(|it| it.to_string())
}

/// Reads a reply in any of its forms. Its notes are kept even where it has no usable action.
pub fn parse(reply: &str) -> Reply {
    let Draft { notes, actions, loose } = read(without_reasoning(reply));
    let is_loose = actions.is_empty();
    let mut lines = if is_loose { loose } else { actions };

    // Words around the actions are skipped, but a slip among them is refused in its turn.
    let is_action = |line: &String| Action::unmistakable(line).is_some();
    let may_be_action = |line: &String| is_action(line) || line.starts_with(char::is_lowercase);
    if lines.iter().any(is_action) {
        while is_loose && lines.pop_if(|line| !may_be_action(line)).is_some() {}
        lines.drain(..lines.iter().position(may_be_action).unwrap_or(0));
    }

    let action = match &lines[..] {
        [first, ..] if first.starts_with('{') => Err("the reply is not the JSON asked for"),
        [first, rest @ ..] if !is_loose || rest.is_empty() || lines.iter().any(is_action) => {
            Ok(first.clone())
        }
        _ => Err("the reply has no action"),
    };
    let rest = if action.is_ok() { lines.split_off(1) } else { Vec::new() };
    Reply { notes, action: action.map_err(Refusal::new), rest }
}

/// Some servers leave a model's reasoning in the text, where it may try out other actions.
fn without_reasoning(reply: &str) -> &str {
    let is_quoted = |before: &str| before.trim_start().starts_with('{');
    reply.split_once("</think>").filter(|(before, _)| !is_quoted(before)).map_or(reply, |it| it.1)
}

fn read(reply: &str) -> Draft {
    let mut draft = Draft::default();
    match embedded_json(reply) {
        Some((before, object, after)) => {
            for (key, value) in &object {
                if let Some(field) = Field::named(key) {
                    draft.add_json(field, value);
                }
            }
            for note in before.lines().chain(after.lines()).filter_map(bug_note) {
                draft.add(Field::Bugs, note);
            }
        }
        None => draft.add_sections(reply),
    }
    draft
}

#[derive(Clone, Copy)]
enum Field {
    Perception,
    Bugs,
    Tasking,
    Action,
    Expectation,
}

impl Field {
    fn named(name: &str) -> Option<Self> {
        match name.to_lowercase().as_str() {
            "perception" => Some(Self::Perception),
            "bugs" | "bug" => Some(Self::Bugs),
            "tasking" => Some(Self::Tasking),
            "action" | "actions" => Some(Self::Action),
            "expectation" => Some(Self::Expectation),
            _ => None,
        }
    }
}

#[derive(Default)]
struct Draft {
    notes: ModelNotes,
    /// The lines under `Action:`.
    actions: Vec<String>,
    /// The lines under no heading.
    loose: Vec<String>,
}

impl Draft {
    fn add_json(&mut self, field: Field, value: &Value) {
        match (field, value) {
            (_, Value::Null) => {}
            (_, Value::Array(items)) => items.iter().for_each(|item| self.add_json(field, item)),
            (Field::Bugs, Value::String(note)) => self.add(field, &note.replace('\n', " ")),
            (_, Value::String(text)) => text.lines().for_each(|line| self.add(field, line)),
            (_, other) => self.add(field, &other.to_string()),
        }
    }

    fn add_sections(&mut self, reply: &str) {
        let mut field = None;
        for line in reply.lines().map(str::trim).filter(|line| !is_fence(line)) {
            let (opened, line) = heading(line).map_or((None, line), |(it, rest)| (Some(it), rest));
            field = opened.or(field);
            match field {
                Some(field) => self.add(field, line),
                None if bug_note(line).is_some() => self.add(Field::Bugs, line),
                None if unmarked(line).is_empty() => {}
                None => self.loose.push(unmarked(line).to_owned()),
            }
        }
    }

    fn add(&mut self, field: Field, line: &str) {
        let (field, line) = bug_note(line).map_or((field, line), |note| (Field::Bugs, note));
        let line = unmarked(line);
        let prose = match field {
            _ if line.is_empty() => return,
            Field::Bugs if says_no_bug(line) => return,
            Field::Bugs => return self.notes.bugs.push(line.to_owned()),
            Field::Action => return self.actions.push(line.to_owned()),
            Field::Perception => &mut self.notes.perception,
            Field::Tasking => &mut self.notes.tasking,
            Field::Expectation => &mut self.notes.expectation,
        };
        if !prose.is_empty() {
            prose.push(' ');
        }
        prose.push_str(line);
    }
}

/// The reply's JSON object and the text around it, unless that object is only something quoted.
fn embedded_json(reply: &str) -> Option<(&str, Map<String, Value>, &str)> {
    let (before, rest) = reply.split_at(reply.find('{')?);
    let opens_a_string = before.trim_end().ends_with(['"', '\'']);
    if opens_a_string || before.lines().any(|line| heading(line).is_some()) {
        return None;
    }

    let mut objects = serde_json::Deserializer::from_str(rest).into_iter::<Map<String, Value>>();
    let object = objects.next()?.ok()?;
    let is_reply = object.keys().any(|key| Field::named(key).is_some());
    is_reply.then(|| (before, object, &rest[objects.byte_offset()..]))
}

/// Reads `Action: …`, `**Action:** …`, `3. **Action**: …` or `## Action`.
fn heading(line: &str) -> Option<(Field, &str)> {
    let line = line.trim_start_matches(|c: char| c.is_ascii_digit() || "#*_->.) \t".contains(c));
    let (name, rest) = line.split_once(':').unwrap_or((line, ""));
    let field = Field::named(name.trim_end_matches(['*', '_', ' ']))?;

    let closes_bold = rest == "**" || rest.starts_with("** ");
    let rest = if closes_bold { &rest[2..] } else { rest };
    let is_all_bold = !closes_bold && rest.matches("**").count() == 1;
    Some((field, rest.strip_suffix("**").filter(|_| is_all_bold).unwrap_or(rest).trim()))
}

fn bug_note(line: &str) -> Option<&str> {
    let note = line.trim_start_matches(['*', '-', '>', ' ', '\t']).strip_prefix(BUG_NOTE)?;
    Some(note.trim_start_matches(['!', '*', ':']).trim_end_matches(['!', '*', ' ']))
}

fn says_no_bug(note: &str) -> bool {
    NO_BUG.contains(&note.trim_matches(['.', '-', '(', ')', '[', ']']).to_lowercase().as_str())
}

fn is_fence(line: &str) -> bool {
    line.strip_prefix(FENCE).is_some_and(|language| language.chars().all(char::is_alphanumeric))
}

/// `line` without a bullet, nor bold or code marks around the whole of it.
fn unmarked(line: &str) -> &str {
    let line = line.trim();
    let line = line.strip_prefix("- ").or(line.strip_prefix("* ")).unwrap_or(line);

    ["**", FENCE, "`"].into_iter().fold(line, |line, mark| {
        let inner = line.strip_prefix(mark).and_then(|rest| rest.strip_suffix(mark));
        inner.filter(|inner| !inner.contains(mark)).map_or(line, str::trim)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_form_of_a_reply_reads_the_same() {
        let json = r#"{"perception": "It is -1.", "bugs": ["It fell."], "tasking": "Retry.",
            "action": "click #up", "expectation": "0"}"#;
        let forms = [
            json.to_owned(),
            format!("Here you are:\n```json\n{json}\n```\nGood luck."),
            format!("<think>\nAction: END\n</think>{json}"),
            "Perception: It is\n-1.\n!!! It fell.\nTasking: Retry.\nAction: click #up\nExpectation: 0".into(),
            "**Perception:** It is -1.\r\n\r\n**!!! It fell.**\r\n**Tasking**: Retry.\r\n\
             **Action:** `click #up`\r\n**Expectation: 0**".into(),
            "## Perception\nIt is -1.\n## Bugs\n- It fell.\n## Tasking\nRetry.\n\
             ## ACTION\n```text\nclick #up\n```\n## Expectation\n0".into(),
        ];
        let notes = ModelNotes {
            perception: "It is -1.".into(),
            bugs: vec!["It fell.".into()],
            tasking: "Retry.".into(),
            expectation: "0".into(),
        };

        for form in forms {
            let read = parse(&form);
            assert_eq!(read.notes, notes, "{form}");
            assert_eq!(read.action.as_deref(), Ok("click #up"), "{form}");
        }
    }

    #[test]
    fn a_bare_action_is_taken_as_written() {
        let typed_json = r#"type #body '{"action": "END"}'"#;
        for action in ["END", "IncrementPressed", "Updates the info text: **Hi**", typed_json] {
            assert_eq!(parse(action).action.as_deref(), Ok(action));
            assert_eq!(parse(&format!("Action: {action}")).action.as_deref(), Ok(action));
            assert_eq!(parse(&format!("```\n{action}\n```")).action.as_deref(), Ok(action));
        }
        assert_eq!(parse("I will go up.\nclick #up").action.as_deref(), Ok("click #up"));
    }

    #[test]
    fn notes_outlive_a_missing_action() {
        for reply in [
            "!!! It fell.",
            "!!! It fell.\n``",
            "Perception: !!! It fell.\nAction:",
            r#"{"bugs": "It fell.", "action": null}"#,
            "!!! It fell.\n{\"action\": \"END",
        ] {
            let read = parse(reply);
            assert_eq!(read.notes.bugs, ["It fell."], "{reply}");
            assert!(read.action.is_err(), "{reply}");
        }
    }

    #[test]
    fn a_plan_keeps_its_actions_in_order() {
        for reply in [
            r#"{"actions": ["click #up", "clack #up", "END"]}"#,
            "Actions:\n- click #up\n- clack #up\n- END",
            "I will go up.\nclick #up\nclack #up\nEND\nThat should do.",
        ] {
            let Reply { action, rest, .. } = parse(reply);
            assert_eq!(action.as_deref(), Ok("click #up"), "{reply}");
            assert_eq!(rest, ["clack #up", "END"], "{reply}");
        }
    }

    #[test]
    fn saying_that_there_is_no_bug_notes_none() {
        for reply in
            [r#"{"bugs": ["", "None."], "action": "END"}"#, "Bugs: []\n!!! N/A\nAction: END"]
        {
            assert_eq!(parse(reply).notes.bugs, [""; 0], "{reply}");
        }
    }
}

//! What can go wrong with a reply.

use fastrand::Rng;
use llm_schema::{Action, Body, Reply, RequestPattern};
use serde_json::{Value, json};

use super::mutate;
use crate::network::Exchange;

/// The most bytes of a body that is changed, as it goes into a step.
const LARGEST: u64 = 32 << 10;
/// The first of these are the ones that apps most often treat apart.
const STATUSES: [u16; 7] = [500, 403, 404, 429, 401, 503, 400];
/// What a gateway or a hotel's network answers with.
const PAGE: &str = "<html><body>Service unavailable</body></html>";

/// A request that has got a good reply.
#[derive(Debug)]
pub struct Sample {
    pub pattern: RequestPattern,
    status: u16,
    text: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Fault {
    Status,
    Timeout,
    Drop,
    Offline,
    Empty,
    Cut,
    /// The body is whole, but is not what was asked for, or has one part changed.
    Garbled,
    MissingField,
    OtherType,
}

impl Sample {
    pub fn of(exchange: &Exchange) -> Option<Self> {
        let (status, text) = exchange.reply(LARGEST).filter(|_| exchange.has_succeeded())?;
        Some(Self { pattern: exchange.pattern()?, status, text })
    }

    /// Those that apply to its kind of body.
    pub fn faults(&self) -> &'static [Fault] {
        use Fault::{Cut, Drop, Empty, Garbled, MissingField, Offline, OtherType, Status, Timeout};
        const ALL: [Fault; 9] =
            [Status, Timeout, Drop, Offline, Empty, Cut, Garbled, MissingField, OtherType];

        let is_json =
            self.text.as_ref().is_some_and(|text| text.trim_start().starts_with(['{', '[']));
        if is_json { &ALL } else { &ALL[..7] }
    }

    /// The step that has the request meet `fault`, which has been tried `turn` times before.
    pub fn spoil(&self, fault: Fault, turn: usize, random: &mut Rng) -> Action {
        let text = self.text.as_deref().unwrap_or_default();
        let half = &text[..text.floor_char_boundary(text.len() / 2)];
        let body = |text: &str| Body::Text(text.into());
        let whole = |text: &str| Reply::Whole(self.status, body(text));

        let reply = match fault {
            Fault::Offline => return Action::Offline,
            Fault::Status => Reply::Whole(STATUSES[turn % STATUSES.len()], body("")),
            Fault::Timeout => Reply::Timeout,
            Fault::Drop => Reply::Drop,
            Fault::Empty => whole(""),
            Fault::Cut if turn.is_multiple_of(2) => Reply::Cut(self.status, body(half)),
            Fault::Cut => whole(half),
            Fault::Garbled if turn == 0 => whole(PAGE),
            Fault::Garbled => whole(&mutate::file(text, "é", random)),
            Fault::MissingField | Fault::OtherType => {
                let mut json = serde_json::from_str(text).unwrap_or_default();
                change(&mut json, fault, turn);
                whole(&json.to_string())
            }
        };
        Action::Respond(self.pattern.clone(), reply)
    }
}

/// Each turn takes the next field, and once all have had one, the next kind of change.
fn change(json: &mut Value, fault: Fault, turn: usize) {
    let mut pointers = Vec::new();
    add_pointers(json, String::new(), &mut pointers);
    let (pointer, round) = (&pointers[turn % pointers.len()], turn / pointers.len());
    let (parent, name) = pointer.rsplit_once('/').unwrap_or_default();

    if fault == Fault::MissingField {
        match json.pointer_mut(parent) {
            Some(Value::Object(fields)) if !pointer.is_empty() => {
                fields.shift_remove(&name.replace("~1", "/").replace("~0", "~"));
            }
            Some(Value::Object(fields)) => fields.clear(),
            Some(Value::Array(items)) => items.clear(),
            _ => {}
        }
    } else if let Some(value) = json.pointer_mut(pointer) {
        *value = match value {
            _ if round % 2 == 1 => Value::Null,
            Value::String(_) => json!(7),
            Value::Array(_) => json!({}),
            Value::Object(_) => json!([]),
            _ => json!("seven"),
        };
    }
}

/// The innermost come first. The first item of a list stands for the others.
fn add_pointers(json: &Value, pointer: String, pointers: &mut Vec<String>) {
    let mut add = |name: &str, part| {
        add_pointers(
            part,
            format!("{pointer}/{}", name.replace('~', "~0").replace('/', "~1")),
            pointers,
        );
    };
    match json {
        Value::Object(fields) => fields.iter().for_each(|(name, part)| add(name, part)),
        Value::Array(items) => items.iter().take(1).for_each(|first| add("0", first)),
        _ => {}
    }
    pointers.push(pointer);
}

#[cfg(test)]
mod tests {
    use super::*;

    fn turns(fault: Fault, count: usize) -> Vec<String> {
        let changed = |turn| {
            let mut json = json!({ "a/b": [{ "id": 1 }, { "id": 2 }] });
            change(&mut json, fault, turn);
            json.to_string()
        };
        (0..count).map(changed).collect()
    }

    #[test]
    fn each_field_goes_missing_in_turn() {
        assert_eq!(
            turns(Fault::MissingField, 3),
            [r#"{"a/b":[{},{"id":2}]}"#, r#"{"a/b":[]}"#, "{}"]
        );
    }

    #[test]
    fn each_field_gets_another_type_and_then_none() {
        let all = turns(Fault::OtherType, 5);
        assert_eq!([&all[0], &all[2]], [r#"{"a/b":[{"id":"seven"},{"id":2}]}"#, r#"{"a/b":{}}"#]);
        assert_eq!(all[4], r#"{"a/b":[{"id":null},{"id":2}]}"#);
    }
}

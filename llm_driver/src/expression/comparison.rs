//! Compares values. CEL would call a text and a number unequal, so that `!=` could never fail.

use std::cmp::Ordering;

use cel::Value;
use cel::common::ast::operators::{
    EQUALS, GREATER, GREATER_EQUALS, IN, LESS, LESS_EQUALS, NOT_EQUALS,
};
use cel::objects::Key;

use super::numbers::Reader;
use super::value::{Answer, float, plain, show};

pub(super) const OPERATORS: [&str; 7] =
    [EQUALS, NOT_EQUALS, IN, LESS, LESS_EQUALS, GREATER, GREATER_EQUALS];

pub(super) fn decide(operator: &str, left: &Value, right: &Value, reader: &Reader) -> Answer<bool> {
    match operator {
        EQUALS => equal(left, right, reader),
        NOT_EQUALS => equal(left, right, reader).map(|is_equal| !is_equal),
        IN => contains(right, left, reader),
        LESS => order(left, right, reader).map(Ordering::is_lt),
        LESS_EQUALS => order(left, right, reader).map(Ordering::is_le),
        GREATER => order(left, right, reader).map(Ordering::is_gt),
        _ => order(left, right, reader).map(Ordering::is_ge),
    }
}

fn equal(left: &Value, right: &Value, reader: &Reader) -> Answer<bool> {
    match (left, right) {
        (Value::String(a), Value::String(b)) => Ok(a == b || plain(a).trim() == plain(b).trim()),
        (Value::List(a), Value::List(b)) => {
            let mut differences = a.iter().zip(b.iter()).map(|(a, b)| equal(a, b, reader));
            let difference = differences.find(|is_equal| *is_equal != Ok(true));
            difference.unwrap_or(Ok(a.len() == b.len()))
        }
        // An input holds "2", which is 2 to a person.
        (Value::String(text), other) | (other, Value::String(text))
            if let (Ok(bare), Some(number)) = (text.trim().parse::<f64>(), float(other)) =>
        {
            Ok(bare == number || reader.first(text, None)? == Some(number))
        }
        (Value::Bool(_), Value::Bool(_))
        | (Value::Map(_), Value::Map(_))
        | (Value::Null, _)
        | (_, Value::Null) => Ok(left == right),
        _ => order(left, right, reader).map(Ordering::is_eq),
    }
}

fn contains(whole: &Value, part: &Value, reader: &Reader) -> Answer<bool> {
    match (whole, part) {
        (Value::List(items), _) => {
            let answers: Vec<_> = items.iter().map(|item| equal(part, item, reader)).collect();
            if answers.contains(&Ok(true)) {
                return Ok(true);
            }
            answers.into_iter().find(Result::is_err).unwrap_or(Ok(false))
        }
        (Value::Map(map), Value::String(key)) => {
            Ok(map.map.contains_key(&Key::String(key.clone())))
        }
        _ => Err(format!("`in` needs a list, and not {}; for a text, use `contains`", show(whole))),
    }
}

fn order(left: &Value, right: &Value, reader: &Reader) -> Answer<Ordering> {
    let mismatch = |remedy: &str| {
        Err(format!("{} cannot be compared with {}; {remedy}", show(left), show(right)))
    };
    match (left, right) {
        _ if let (Some(a), Some(b)) = (float(left), float(right)) => {
            a.partial_cmp(&b).map_or_else(|| mismatch("one is not a number"), Ok)
        }
        (Value::Bool(a), Value::Bool(b)) => Ok(a.cmp(b)),
        (Value::String(a), Value::String(b)) => match amount(a, reader).zip(amount(b, reader)) {
            // As texts, "$10" comes before "$9".
            Some((x, y)) if x != y && x.total_cmp(&y) != a.cmp(b) => {
                mismatch("both are texts, so put `number(…)` around each")
            }
            _ => Ok(a.cmp(b)),
        },
        (Value::String(_), other) | (other, Value::String(_)) if float(other).is_some() => {
            mismatch("`number(…)` reads a number from a text")
        }
        (Value::List(_), _) | (_, Value::List(_)) => {
            mismatch("take an item of the list, as in `[0]`, or its `size()`")
        }
        (Value::Map(_), _) | (_, Value::Map(_)) => {
            mismatch("take a field of the widget, such as `.name` or `.value`")
        }
        _ => mismatch("compare a text with a text, and a number with a number"),
    }
}

/// The number in `text`, unless it starts with a word, as the items of a sorted list may.
fn amount(text: &str, reader: &Reader) -> Option<f64> {
    reader.first(text, None).ok().flatten().filter(|_| !text.starts_with(char::is_alphabetic))
}

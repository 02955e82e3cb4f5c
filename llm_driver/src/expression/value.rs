//! CEL's values, as the functions take, give and show them.

use std::fmt;
use std::sync::LazyLock;

use cel::Value;
use llm_schema::{folded, quote};
use regex::Regex;

/// A value, or why there is none.
pub(super) type Answer<T = Value> = Result<T, String>;

pub(super) fn string(value: &Value) -> Answer<&str> {
    match value {
        Value::String(text) => Ok(text),
        _ => Err(format!("{} is no text", show(value))),
    }
}

/// `text` as `expect text` reads it: in one spelling for all that looks alike, with single spaces.
pub(super) fn plain(text: &str) -> String {
    static SPACES: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\s+").expect("it is valid"));
    SPACES.replace_all(&folded(text), " ").into_owned()
}

pub(super) fn float(value: &Value) -> Option<f64> {
    match *value {
        Value::Int(number) => Some(number as f64),
        Value::UInt(number) => Some(number as f64),
        Value::Float(number) => Some(number),
        _ => None,
    }
}

/// A whole number if it is one, so that it can index a list.
pub(super) fn rounded(number: f64) -> Value {
    let number: f64 = format!("{number:.9}").parse().unwrap_or(number);
    // A sum of large amounts has fewer digits to spare.
    let number: f64 = format!("{number:.13e}").parse().unwrap_or(number);
    if number.fract() == 0.0 && number.abs() < 1e14 {
        Value::Int(number as i64)
    } else {
        Value::Float(number)
    }
}

pub(super) fn show(value: &Value) -> impl fmt::Display {
    fmt::from_fn(move |f| match value {
        Value::Bool(truth) => write!(f, "{truth}"),
        Value::Int(number) => write!(f, "{number}"),
        Value::Float(number) => write!(f, "{number}"),
        Value::String(text) => write!(f, "{}", quote(text)),
        Value::List(items) => {
            let items: Vec<_> = items.iter().map(|item| show(item).to_string()).collect();
            write!(f, "[{}]", items.join(", "))
        }
        Value::Map(_) => f.write_str("a widget"),
        _ => f.write_str("nothing"),
    })
}

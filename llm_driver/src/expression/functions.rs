//! The functions that are added to CEL, or take the place of its operators.

use std::sync::Arc;

use cel::common::ast::operators;
use cel::extractors::Arguments;
use cel::{Context, ExecutionError, Value};
use llm_schema::Screen;

use super::numbers::{self, Reader};
use super::value::{Answer, float, plain, rounded, show, string};
use super::{comparison, reading};

pub(super) const NUMERIC: [&str; 4] = ["number", "numbers", "sum", "abs"];
/// Gives its list back, unless that is empty.
pub(super) const NOT_EMPTY: &str = "@not_empty";
/// Gives its text in one spelling for all that looks alike.
pub(super) const PLAIN: &str = "@plain";

const ARITHMETIC: [&str; 4] =
    [operators::ADD, operators::SUBSTRACT, operators::MULTIPLY, operators::DIVIDE];

/// The functions and operators that a user writes, and that are ours.
pub(super) fn names() -> impl Iterator<Item = &'static str> {
    reading::FUNCTIONS.into_iter().chain(NUMERIC).chain(ARITHMETIC).chain(comparison::OPERATORS)
}

/// The name under which a function is known to CEL, which has a `value` of its own.
pub(super) fn internal(name: &str) -> String {
    format!("@{name}")
}

pub(super) fn add(context: &mut Context<'_, '_>, screen: &Screen) {
    let reader = Arc::new(Reader::new(screen.clone()));
    for name in names().chain([NOT_EMPTY, PLAIN]) {
        let reader = Arc::clone(&reader);
        let function = move |Arguments(args): Arguments| {
            call(name, &args, &reader).map_err(|why| ExecutionError::function_error(name, why))
        };
        context.add_function(&internal(name), function).expect("CEL has no function of this name");
    }
}

fn call(name: &str, args: &[Value], reader: &Reader) -> Answer {
    match (name, args) {
        (NOT_EMPTY, [Value::List(items)]) if items.is_empty() => Err(
            "its list is empty, so it would hold whatever the app shows; correct the pattern or the \
             name, or allow an empty list with `LIST.size() == 0 || …`"
                .to_owned(),
        ),
        (PLAIN, [Value::String(text)]) => Ok(plain(text).into()),
        (NOT_EMPTY | PLAIN, [value]) => Ok(value.clone()),
        (_, [left, right]) if ARITHMETIC.contains(&name) => operate(name, left, right),
        (_, [left, right]) if comparison::OPERATORS.contains(&name) => {
            comparison::decide(name, left, right, reader).map(Value::Bool)
        }
        _ if NUMERIC.contains(&name) => compute(name, args, reader),
        _ => reading::read(name, args, &reader.screen),
    }
}

fn compute(function: &str, args: &[Value], reader: &Reader) -> Answer {
    let (value, mark) = match args {
        [value] => (value, None),
        [value, mark] => (value, Some(numbers::mark(string(mark)?)?)),
        _ => return Err(format!("`{function}` takes one argument, and perhaps a decimal mark")),
    };
    let first = |value: &Value| match float(value) {
        Some(number) => Ok(Some(number)),
        None => reader.first(string(value)?, mark),
    };
    let number =
        |value: &Value| first(value)?.ok_or_else(|| format!("{} holds no number", show(value)));
    let list = |numbers: Vec<f64>| Vec::from_iter(numbers.into_iter().map(rounded)).into();

    match (function, value) {
        ("number", _) => number(value).map(rounded),
        ("abs", _) => number(value).map(f64::abs).map(rounded),
        ("numbers", Value::String(text)) => reader.all(text, mark).map(list),
        ("numbers", Value::List(items)) => {
            let numbers = items.iter().filter_map(|item| first(item).transpose());
            numbers.collect::<Answer<_>>().map(list)
        }
        ("sum", Value::List(items)) => items.iter().map(number).sum::<Answer<f64>>().map(rounded),
        _ => Err(format!("`{function}` takes a list, and not {}", show(value))),
    }
}

fn operate(operator: &str, left: &Value, right: &Value) -> Answer {
    if let (Some(a), Some(b)) = (float(left), float(right)) {
        let result = match operator {
            operators::ADD => a + b,
            operators::SUBSTRACT => a - b,
            operators::MULTIPLY => a * b,
            _ => a / b,
        };
        return result
            .is_finite()
            .then(|| rounded(result))
            .ok_or("this divides by zero".to_owned());
    }
    match (operator, left, right) {
        (operators::ADD, Value::String(a), Value::String(b)) => Ok(format!("{a}{b}").into()),
        (operators::ADD, Value::List(a), Value::List(b)) => {
            Ok(Value::List(Arc::new([&a[..], b].concat())))
        }
        _ => Err(format!(
            "`{}` needs two numbers; `number(…)` reads one from a text",
            operator.trim_matches('_')
        )),
    }
}

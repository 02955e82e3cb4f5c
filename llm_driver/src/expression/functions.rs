//! What an expression can read from the screen, and do with numbers.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock};

use cel::common::ast::operators;
use cel::extractors::Arguments;
use cel::{Context, ExecutionError, Value};
use llm_schema::{Check, Evaluation, Node, Role, Screen, Target, quote};
use regex::Regex;

use super::show;

pub(super) const READING: [&str; 8] =
    ["text", "texts", "row", "rows", "widget", "widgets", "count", "value"];
pub(super) const NUMERIC: [&str; 4] = ["number", "numbers", "sum", "abs"];

type Operation = fn(f64, f64) -> f64;

/// Each operator, with the function that takes its place.
pub(super) const ARITHMETIC: [(&str, &str, Operation); 4] = [
    (operators::ADD, "plus", |a, b| a + b),
    (operators::SUBSTRACT, "minus", |a, b| a - b),
    (operators::MULTIPLY, "times", |a, b| a * b),
    (operators::DIVIDE, "over", |a, b| a / b),
];

/// A value, or why there is none.
type Answer<T = Value> = Result<T, String>;

type Function = Box<dyn Fn(&[Value]) -> Answer + Send + Sync>;

/// The name under which a function is known to CEL, which has a `value` of its own.
pub(super) fn internal(name: &str) -> String {
    format!("@{name}")
}

pub(super) fn add(context: &mut Context<'_, '_>, screen: &Screen) {
    let mut add = |name: &'static str, function: Function| {
        let call = move |Arguments(args): Arguments| {
            function(&args).map_err(|message| ExecutionError::function_error(name, message))
        };
        context.add_function(&internal(name), call).expect("CEL has no function of this name");
    };
    for name in READING {
        let screen = screen.clone();
        add(name, Box::new(move |args| read(name, args, &screen)));
    }
    for name in NUMERIC {
        add(name, Box::new(move |args| compute(name, args)));
    }
    for (operator, name, operation) in ARITHMETIC {
        add(name, Box::new(move |args| operate(operator, operation, args)));
    }
}

fn read(function: &str, args: &[Value], screen: &Screen) -> Answer {
    let args: Vec<&str> = args.iter().map(string).collect::<Answer<_>>()?;
    let only = |mut found: Vec<Value>, what: &str| match found.len() {
        1 => Ok(found.remove(0)),
        0 => Err(format!("`{function}` finds nothing for {}", quote(what))),
        count => Err(format!(
            "`{function}` finds {count} for {}; be more exact, or use `{function}s`",
            quote(what)
        )),
    };

    match (function, &args[..]) {
        ("texts", []) => Ok(texts(screen.nodes(), "")?.into()),
        ("texts", [pattern]) => Ok(texts(screen.nodes(), pattern)?.into()),
        ("texts", [pattern, scope]) => Ok(texts(region(screen, scope)?, pattern)?.into()),
        ("text", [pattern]) => only(texts(screen.nodes(), pattern)?, pattern),
        ("text", [pattern, scope]) => only(texts(region(screen, scope)?, pattern)?, pattern),
        ("rows", [name]) => Ok(rows(screen, name)?.into()),
        ("row", [name]) => only(rows(screen, name)?, name),
        ("widgets", [name]) => Ok(Vec::from_iter(widgets(screen, name)?.map(fields)).into()),
        ("widget", [name]) => only(widgets(screen, name)?.map(fields).collect(), name),
        ("count", [name]) => Ok(Value::Int(widgets(screen, name)?.count() as i64)),
        ("value", [name]) => {
            let node = &screen[target(name)
                .resolve_among(screen, |it| it.value.is_some())
                .map_err(|it| it.reason)?];
            let value = node.value.as_deref().filter(|_| !node.secure);
            value.map(Value::from).ok_or(format!("{node} has no value that can be read"))
        }
        _ => Err(format!("`{function}` does not take {} arguments", args.len())),
    }
}

/// The texts of `nodes` in which `pattern` is found, or of each, what its first group has matched.
fn texts(nodes: &[Node], pattern: &str) -> Answer<Vec<Value>> {
    let pattern = Regex::new(pattern).map_err(|error| error.to_string())?;
    let nodes = nodes.iter().filter(|node| node.is_reachable());
    if let Some(node) = nodes.clone().find(|node| node.unread) {
        return Err(format!("the text of {node} was not read"));
    }
    let found = nodes.flat_map(Node::output).filter_map(|text| {
        Some(pattern.captures(text)?.get(1).map_or(text, |group| group.as_str()).into())
    });
    Ok(found.collect())
}

/// The texts of each row that has this widget, or a text with these words.
fn rows(screen: &Screen, name: &str) -> Answer<Vec<Value>> {
    let mut anchors: Vec<usize> = target(name).matches(screen);
    if anchors.is_empty() {
        let says =
            |&index: &usize| screen[index].output().any(|it| llm_schema::has_words(it, name));
        anchors.extend((0..screen.nodes().len()).filter(says));
    }
    // A row's buttons often stand in a row of their own.
    let has_text = |&row: &usize| {
        screen[row].role == Role::Row
            && screen.subtree(row).any(|it| matches!(screen[it].role, Role::Text | Role::Checkbox))
    };
    let anchors = anchors.into_iter().filter(|&index| screen[index].is_reachable());
    let mut rows: Vec<usize> =
        anchors.map(|it| screen.ancestors(it).find(has_text).unwrap_or(it)).collect();
    rows.dedup();
    rows.into_iter()
        .map(|row| Ok(texts(&screen.nodes()[screen.subtree(row)], "")?.into()))
        .collect()
}

fn widgets<'a>(screen: &'a Screen, name: &str) -> Answer<impl Iterator<Item = &'a Node> + use<'a>> {
    if screen.nodes().iter().any(|it| it.unread && it.role.is_layout()) {
        return Err("a part of the screen was not read".to_owned());
    }
    let nodes = target(name).matches(screen).into_iter().map(|index| &screen[index]);
    Ok(nodes.filter(|node| node.is_reachable()))
}

fn region<'a>(screen: &'a Screen, name: &str) -> Answer<&'a [Node]> {
    Check::region(screen, &target(name)).map_err(|evaluation| match evaluation {
        Evaluation::Unknown(refusal) => refusal.reason,
        _ => format!("nothing on the screen is {}", quote(name)),
    })
}

/// A target as an action has it, or else a bare name. "Text" is a name, and "text" a role.
fn target(name: &str) -> Target {
    name.parse().unwrap_or_else(|_| Target::Name(name.to_owned()))
}

fn fields(node: &Node) -> Value {
    let mut fields: HashMap<&str, Value> = HashMap::from([
        ("role", node.role.as_str().into()),
        ("name", node.name.as_str().into()),
        ("id", node.id.as_str().into()),
        ("enabled", (!node.disabled).into()),
        ("checked", (node.checked == Some(true)).into()),
        ("focused", node.focused.into()),
        ("secure", node.secure.into()),
        ("options", node.options.clone().into()),
    ]);
    fields.extend(node.value.as_deref().filter(|_| !node.secure).map(|it| ("value", it.into())));
    fields.extend(
        node.range.iter().flat_map(|it| [("min", rounded(it.min)), ("max", rounded(it.max))]),
    );
    fields.into()
}

fn compute(function: &str, args: &[Value]) -> Answer {
    match (function, args) {
        ("number", [value]) => number(value).map(rounded),
        ("abs", [value]) => number(value).map(|it| rounded(it.abs())),
        ("numbers", [Value::String(text)]) => Ok(Vec::from_iter(numbers(text).map(rounded)).into()),
        ("numbers", [Value::List(items)]) => {
            let all = items.iter().map(|item| number(item).ok().map(rounded));
            Ok(Vec::from_iter(all.flatten()).into())
        }
        ("sum", [Value::List(items)]) => items.iter().map(number).sum::<Answer<f64>>().map(rounded),
        ("number" | "abs", _) => Err(format!("`{function}` takes one text or number")),
        _ => Err(format!("`{function}` takes one list")),
    }
}

fn operate(operator: &str, operation: Operation, args: &[Value]) -> Answer {
    match (operator, args) {
        (_, [a @ (Value::Int(_) | Value::Float(_)), b @ (Value::Int(_) | Value::Float(_))]) => {
            let result = operation(number(a)?, number(b)?);
            result.is_finite().then(|| rounded(result)).ok_or("this divides by zero".to_owned())
        }
        (operators::ADD, [Value::String(a), Value::String(b)]) => Ok(format!("{a}{b}").into()),
        (operators::ADD, [Value::List(a), Value::List(b)]) => {
            Ok(Value::List(Arc::new([&a[..], b].concat())))
        }
        _ => Err(format!(
            "`{}` needs two numbers; `number(…)` reads one from a text",
            operator.trim_matches('_')
        )),
    }
}

fn string(value: &Value) -> Answer<&str> {
    match value {
        Value::String(text) => Ok(text),
        _ => Err(format!("{} is no text", show(value))),
    }
}

/// A number, or the first one in a text.
fn number(value: &Value) -> Answer<f64> {
    match value {
        Value::Int(number) => Ok(*number as f64),
        Value::Float(number) => Ok(*number),
        _ => {
            numbers(string(value)?).next().ok_or_else(|| format!("{} holds no number", show(value)))
        }
    }
}

/// The numbers in `text`, such as -1234.5 in "-$1,234.50" and in "−1.234,50 €".
fn numbers(text: &str) -> impl Iterator<Item = f64> {
    static NUMBER: LazyLock<Regex> = LazyLock::new(|| {
        let sign = r"(?:(?:^|[^\w])([-−])\p{Sc}?)?";
        let whole = r"([1-9][0-9]{0,2}(?:,[0-9]{3})+\b|[1-9][0-9]{0,2}(?:[\u{a0}\u{202f}'][0-9]{3})+\b|[0-9]+)";
        let dotted = r"([1-9][0-9]{0,2}(?:\.[0-9]{3})+),([0-9]+)";
        Regex::new(&format!(r"{sign}(?:{dotted}|{whole}(?:[.,]([0-9]+))?)")).expect("it is valid")
    });

    NUMBER.captures_iter(text).filter_map(|found| {
        let group = |a, b| found.get(a).or(found.get(b)).map_or("", |it| it.as_str());
        let whole = group(2, 4).replace(|c: char| !c.is_ascii_digit(), "");
        let sign = if found.get(1).is_some() { "-" } else { "" };
        format!("{sign}{whole}.{}0", group(3, 5)).parse().ok()
    })
}

/// A whole number if it is one, so that it can index a list.
fn rounded(number: f64) -> Value {
    let number: f64 = format!("{number:.9}").parse().unwrap_or(number);
    // A sum of large amounts has fewer digits to spare.
    let number: f64 = format!("{number:.13e}").parse().unwrap_or(number);
    if number.fract() == 0.0 && number.abs() < 1e14 {
        Value::Int(number as i64)
    } else {
        Value::Float(number)
    }
}

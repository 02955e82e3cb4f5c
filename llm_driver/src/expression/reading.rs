//! What an expression can read from the screen.

use std::collections::HashMap;

use cel::Value;
use llm_schema::{
    Check, Evaluation, Node, Role, Screen, Target, TextRun, folded, has_words, quote,
};
use regex::Regex;

use super::value::{Answer, plain, rounded, string};

pub(super) const FUNCTIONS: [&str; 8] =
    ["text", "texts", "row", "rows", "widget", "widgets", "count", "value"];
/// Those that take a target, and give an answer where it matches nothing.
pub(super) const COUNTING: [&str; 3] = ["count", "rows", "widgets"];

pub(super) fn read(function: &str, args: &[Value], screen: &Screen) -> Answer {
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
            let index = target(screen, name)?.resolve_among(screen, |node| node.value.is_some());
            let node = &screen[index.map_err(|refusal| refusal.reason)?];
            value(node).ok_or(format!("{node} has no value that can be read"))
        }
        _ => Err(format!("`{function}` does not take {} arguments", args.len())),
    }
}

/// A regular expression that reads a text as `expect text` does.
struct Pattern {
    written: Regex,
    /// With plain quotes, hyphens and dots, where it has others.
    folded: Option<Regex>,
}

impl Pattern {
    fn new(pattern: &str) -> Answer<Self> {
        let written = Regex::new(pattern).map_err(|error| error.to_string())?;
        let folded = Some(folded(pattern)).filter(|folded| folded != pattern);
        Ok(Self { written, folded: folded.and_then(|folded| Regex::new(&folded).ok()) })
    }

    /// What its first group matches in `text`, or all of `text` if it has no group.
    fn find(&self, text: &str) -> Option<String> {
        let capture = |regex: &Regex, text: &str| {
            Some(regex.captures(text)?.get(1).map_or(text, |group| group.as_str()).to_owned())
        };
        capture(&self.written, text)
            .or_else(|| capture(self.folded.as_ref().unwrap_or(&self.written), &plain(text)))
    }
}

/// What `pattern` finds in each text of `nodes`, and in texts that touch on one line.
fn texts(nodes: &[Node], pattern: &str) -> Answer<Vec<Value>> {
    let pattern = Pattern::new(pattern)?;
    let (mut found, mut next) = (Vec::new(), 0);

    for (index, node) in readable(nodes)? {
        if index < next {
            continue;
        }
        let own: Vec<String> = node.output().filter_map(|text| pattern.find(text)).collect();
        let has_own = own.iter().any(|text| !text.trim().is_empty());
        let joined = TextRun::all(&nodes[index..]).find_map(|run| {
            // "Total: " leads into the next text, while the cells of a table stay apart.
            let is_sentence = node.name.ends_with(' ') || run.rest.starts_with(' ');
            let is_wanted = if has_own { is_sentence } else { pattern.find(&run.rest).is_none() };
            Some((is_wanted.then(|| pattern.find(&run.whole))??, run.length))
        });
        match joined {
            Some((text, length)) => {
                found.push(text.into());
                next = if has_own { index + length } else { next };
            }
            None => found.extend(own.into_iter().map(Value::from)),
        }
    }
    Ok(found)
}

/// Those of `nodes` that a person can get to, with their indices, if all their text was read.
fn readable(nodes: &[Node]) -> Answer<impl Iterator<Item = (usize, &Node)>> {
    let nodes = nodes.iter().enumerate().filter(|(_, node)| node.is_reachable());
    match nodes.clone().find(|(_, node)| node.unread) {
        Some((_, node)) => Err(format!("the text of {node} was not read")),
        None => Ok(nodes),
    }
}

/// The texts of each row that has this widget, or a text with these words.
fn rows(screen: &Screen, name: &str) -> Answer<Vec<Value>> {
    let mut anchors: Vec<usize> = target(screen, name)?.matches(screen);
    if anchors.is_empty() {
        let says = |&index: &usize| screen[index].output().any(|text| has_words(text, name));
        anchors.extend((0..screen.nodes().len()).filter(says));
    }
    // A row's buttons often stand in a row of their own.
    let has_text = |&row: &usize| {
        screen[row].role == Role::Row
            && screen
                .subtree(row)
                .any(|index| matches!(screen[index].role, Role::Text | Role::Checkbox))
    };
    let anchors = anchors.into_iter().filter(|&index| screen[index].is_reachable());
    let mut rows: Vec<usize> =
        anchors.map(|anchor| screen.ancestors(anchor).find(has_text).unwrap_or(anchor)).collect();
    rows.dedup();
    let cells = |row: usize| {
        let nodes = readable(&screen.nodes()[screen.subtree(row)])?;
        Ok(Vec::from_iter(nodes.flat_map(|(_, node)| node.output()).map(Value::from)).into())
    };
    rows.into_iter().map(cells).collect()
}

fn widgets<'a>(screen: &'a Screen, name: &str) -> Answer<impl Iterator<Item = &'a Node> + use<'a>> {
    if screen.nodes().iter().any(|node| node.unread && node.role.is_layout()) {
        return Err("a part of the screen was not read".to_owned());
    }
    let nodes = target(screen, name)?.matches(screen).into_iter().map(|index| &screen[index]);
    Ok(nodes.filter(|node| node.is_reachable()))
}

fn region<'a>(screen: &'a Screen, name: &str) -> Answer<&'a [Node]> {
    Check::region(screen, &target(screen, name)?).map_err(|evaluation| match evaluation {
        Evaluation::Unknown(refusal) => refusal.reason,
        _ => format!("nothing on the screen is {}", quote(name)),
    })
}

/// A target as an action has it, or else a bare name. "Text" is a name, and "text" a role.
fn target(screen: &Screen, name: &str) -> Answer<Target> {
    name.parse().or_else(|refusal| {
        let bare = Target::Name(name.to_owned());
        // "#1 fan" may be a name, but `#remove in Milk` is a target that lacks its quotes.
        if name.starts_with(['#', '"']) && bare.matches(screen).is_empty() {
            return Err(format!("{} is no target: {refusal}", quote(name)));
        }
        Ok(bare)
    })
}

/// What `node` holds. That of a slider is a number.
fn value(node: &Node) -> Option<Value> {
    let text = node.value.as_deref().filter(|_| !node.secure)?;
    let number = node.range.and_then(|_| text.parse().ok());
    Some(number.map_or_else(|| text.into(), rounded))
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
        ("struck", node.struck.into()),
    ]);
    let hex = |color: u32| Value::from(format!("#{color:06x}"));
    fields.extend(node.style.iter().flat_map(|style| {
        [
            ("color", hex(style.text)),
            ("background", hex(style.background)),
            ("bold", style.bold.into()),
        ]
    }));
    fields.extend(value(node).map(|value| ("value", value)));
    fields.extend(
        node.range
            .iter()
            .flat_map(|range| [("min", rounded(range.min)), ("max", rounded(range.max))]),
    );
    fields.into()
}

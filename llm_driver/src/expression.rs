//! Evaluates `expect that` and `let`, whose language is CEL.
//!
//! CEL keeps whole numbers and fractions apart, and a screen does not. So arithmetic here works on
//! both, and rounds away the error of binary fractions: `0.1 + 0.2 == 0.3` holds.

mod functions;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock, Mutex, PoisonError};
use std::{fmt, panic, thread};

use cel::common::ast::{CallExpr, EntryExpr, Expr, operators};
use cel::{Context, Env, ExecutionError, IdedExpr, Value};
use llm_schema::{Action, Check, Evaluation, Refusal, Screen, quote};
use rustc_hash::FxHashMap;

use crate::text::{brief, one_of};

const LONGEST: usize = 2000;
/// How deep brackets and operations may nest.
const DEEPEST: u16 = 24;
/// The bytes of stack for the parser, whose frames are huge where it is not optimised.
const PARSER_STACK: usize = 64 << 20;
/// How many parsed expressions are kept.
const MOST_PARSED: usize = 1024;

/// CEL's own functions, and those of its extension for strings.
const BUILT_IN: [&str; 19] = [
    "size",
    "contains",
    "startsWith",
    "endsWith",
    "matches",
    "int",
    "double",
    "string",
    "bool",
    "charAt",
    "indexOf",
    "lastIndexOf",
    "lowerAscii",
    "upperAscii",
    "replace",
    "split",
    "substring",
    "trim",
    "join",
];

static ENV: LazyLock<Arc<Env>> = LazyLock::new(|| {
    let mut env = Env::stdlib();
    env.add_extension(cel::extensions::strings).expect("it is the only extension");
    Arc::new(env)
});

/// The values that `let` has kept.
#[derive(Debug, Clone, Default)]
pub struct Variables(BTreeMap<String, Value>);

/// An expression, with its arithmetic rewritten.
struct Parsed {
    tree: IdedExpr,
    /// The names that it needs from `let`.
    variables: Vec<String>,
    reads_screen: bool,
}

impl Variables {
    /// Decides any `check` on `screen`.
    pub fn evaluate(&self, check: &Check, screen: &Screen) -> Evaluation {
        let Check::That(text) = check else { return check.evaluate(screen) };
        let decide = || {
            let (parsed, context) = self.prepare(text, screen, true)?;
            match context.resolve(&parsed.tree).map_err(explain)? {
                Value::Bool(true) => Ok(Evaluation::Holds),
                Value::Bool(false) => Ok(Evaluation::Fails(why_false(&parsed.tree, &context))),
                value => {
                    Err(Refusal::new(format!("it gives {}, and not true or false", show(&value))))
                }
            }
        };
        decide().unwrap_or_else(Evaluation::Unknown)
    }

    /// Carries out `let name = text`, and gives the value as it is written.
    pub fn bind(&mut self, name: &str, text: &str, screen: &Screen) -> Result<String, Refusal> {
        let prepared = self.prepare(text, screen, false);
        // A value that cannot be had must not leave an older one in its place.
        self.0.remove(name);
        let (parsed, context) = prepared?;
        let value = context.resolve(&parsed.tree).map_err(explain)?;
        Ok(brief(show(self.0.entry(name.to_owned()).or_insert(value))))
    }

    fn prepare(
        &self,
        text: &str,
        screen: &Screen,
        is_check: bool,
    ) -> Result<(Arc<Parsed>, Context<'static, 'static>), Refusal> {
        let parsed = parse(text, &Vec::from_iter(self.0.keys().map(String::as_str)), is_check)?;
        let mut context = Context::with_env(ENV.clone());
        functions::add(&mut context, screen);
        for name in &parsed.variables {
            context.add_variable_from_value(name, self.0[name].clone());
        }
        Ok((parsed, context))
    }
}

/// Finds what is wrong with the expression of `action`, with no app. `names` holds those of the
/// earlier `let`s, and gains this one's.
pub fn validate(action: &Action, names: &mut Vec<String>) -> Result<(), Refusal> {
    let known: Vec<&str> = names.iter().map(String::as_str).collect();
    match action {
        Action::Expect(Check::That(text)) => drop(parse(text, &known, true)?),
        Action::Let(name, text) => {
            parse(text, &known, false)?;
            names.push(name.clone());
        }
        _ => {}
    }
    Ok(())
}

fn parse(text: &str, names: &[&str], is_check: bool) -> Result<Arc<Parsed>, Refusal> {
    static PARSED: LazyLock<Mutex<FxHashMap<String, Arc<Parsed>>>> = LazyLock::new(Mutex::default);
    let cache = || PARSED.lock().unwrap_or_else(PoisonError::into_inner);

    let known = cache().get(text).cloned();
    let parsed = known.map_or_else(|| Parsed::on_large_stack(text).map(Arc::new), Ok)?;
    if cache().len() < MOST_PARSED {
        cache().insert(text.to_owned(), parsed.clone());
    }

    if let Some(name) = parsed.variables.iter().find(|it| !names.contains(&it.as_str())) {
        let remedy = if functions::READING.contains(&name.as_str()) {
            format!("call it, as in `{name}(…)`")
        } else {
            format!("put text in quotes, or first write `let {name} = …`")
        };
        return Err(Refusal::new(format!("`{name}` names nothing; {remedy}")));
    }
    if is_check && !parsed.reads_screen && parsed.variables.is_empty() {
        let remedy = one_of(functions::READING);
        return Err(Refusal::new(format!(
            "this reads nothing from the screen, so it cannot fail{remedy}"
        )));
    }
    Ok(parsed)
}

impl Parsed {
    fn on_large_stack(text: &str) -> Result<Self, Refusal> {
        thread::scope(|scope| {
            let parser = (thread::Builder::new().stack_size(PARSER_STACK))
                .spawn_scoped(scope, || Self::new(text))
                .map_err(|error| Refusal::new(format!("cannot start the parser: {error}")))?;
            parser.join().unwrap_or_else(|cause| panic::resume_unwind(cause))
        })
    }

    fn new(text: &str) -> Result<Self, Refusal> {
        if text.len() > LONGEST {
            return Err(Refusal::new(format!(
                "an expression has at most {LONGEST} bytes; split it with `let`"
            )));
        }
        let text = text.replace(['“', '”'], "\"").replace(['‘', '’'], "'");
        let parser = cel::parser::Parser::new().max_recursion_depth(DEEPEST);
        let mut tree = parser.parse(&text).map_err(|errors| {
            let first = errors.errors.first().map(|it| (it.pos.1, brief(&it.msg)));
            let (column, cause) = first.unwrap_or_default();
            Refusal::new(format!("the expression has a mistake at its character {column}: {cause}"))
        })?;

        let mut parsed =
            Self { tree: IdedExpr::default(), variables: Vec::new(), reads_screen: false };
        parsed.visit(&mut tree, &mut Vec::new())?;
        Ok(Self { tree, ..parsed })
    }

    /// Notes the names in `node` that are not `bound` within the expression, and rewrites it.
    fn visit(&mut self, node: &mut IdedExpr, bound: &mut Vec<String>) -> Result<(), Refusal> {
        let children: Vec<&mut IdedExpr> = match &mut node.expr {
            Expr::Ident(name) if !bound.contains(name) => {
                self.variables.push(name.clone());
                Vec::new()
            }
            Expr::Call(call) => {
                self.visit_call(call)?;
                call.target.as_deref_mut().into_iter().chain(&mut call.args).collect()
            }
            Expr::Comprehension(it) => {
                self.visit(&mut it.iter_range, bound)?;
                let outer = bound.len();
                bound.extend([it.iter_var.clone(), it.accu_var.clone()]);
                self.visit(&mut it.loop_step, bound)?;
                bound.truncate(outer);
                Vec::new()
            }
            Expr::List(list) => list.elements.iter_mut().collect(),
            Expr::Select(select) => vec![&mut select.operand],
            Expr::Map(map) => (map.entries.iter_mut())
                .filter_map(|it| {
                    if let EntryExpr::MapEntry(it) = &mut it.expr { Some(it) } else { None }
                })
                .flat_map(|it| [&mut it.key, &mut it.value])
                .collect(),
            _ => Vec::new(),
        };
        children.into_iter().try_for_each(|child| self.visit(child, bound))
    }

    fn visit_call(&mut self, call: &mut CallExpr) -> Result<(), Refusal> {
        let name = call.func_name.as_str();
        let known = || functions::READING.into_iter().chain(functions::NUMERIC).chain(BUILT_IN);
        if name.starts_with(char::is_alphabetic) && !known().any(|it| it == name) {
            let refusal = Refusal::new(format!("there is no function `{name}`"));
            return Err(refusal.with_nearest(name, known().map(|it| (it, it))));
        }
        self.reads_screen |= functions::READING.contains(&name);

        let operator = functions::ARITHMETIC.iter().find(|(operator, ..)| *operator == name);
        let mut own = functions::READING.into_iter().chain(functions::NUMERIC);
        if let Some(own) = operator.map(|it| it.1).or_else(|| own.find(|it| *it == name)) {
            // `texts().sum()` is `sum(texts())`.
            call.args.splice(..0, call.target.take().map(|it| *it));
            call.func_name = functions::internal(own);
        }
        Ok(())
    }
}

/// Says what both sides are of the comparison that has made `tree` false.
fn why_false(tree: &IdedExpr, context: &Context<'_, '_>) -> String {
    use operators::{EQUALS, GREATER, GREATER_EQUALS, LESS, LESS_EQUALS, LOGICAL_AND, NOT_EQUALS};

    if let Expr::Call(CallExpr { func_name, args, .. }) = &tree.expr
        && let [left, right] = &args[..]
    {
        match (func_name.as_str(), context.resolve(left), context.resolve(right)) {
            (LOGICAL_AND, Ok(Value::Bool(false)), _) => return why_false(left, context),
            (LOGICAL_AND, ..) => return why_false(right, context),
            (
                EQUALS | NOT_EQUALS | LESS | LESS_EQUALS | GREATER | GREATER_EQUALS,
                Ok(left),
                Ok(right),
            ) => {
                return format!("its sides are {} and {}", brief(show(&left)), brief(show(&right)));
            }
            _ => {}
        }
    }
    "it is false".to_owned()
}

fn explain(error: ExecutionError) -> Refusal {
    Refusal::new(brief(match error {
        ExecutionError::FunctionError { message, .. } => message,
        error => error.to_string(),
    }))
}

fn show(value: &Value) -> impl fmt::Display {
    fmt::from_fn(move |f| match value {
        Value::Bool(it) => write!(f, "{it}"),
        Value::Int(it) => write!(f, "{it}"),
        Value::Float(it) => write!(f, "{it}"),
        Value::String(it) => write!(f, "{}", quote(it)),
        Value::List(items) => {
            write!(
                f,
                "[{}]",
                items.iter().map(|it| show(it).to_string()).collect::<Vec<_>>().join(", ")
            )
        }
        Value::Map(_) => f.write_str("a widget"),
        _ => f.write_str("nothing"),
    })
}

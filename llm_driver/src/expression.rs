//! Evaluates `expect that` and `let`, whose language is CEL.
//!
//! CEL keeps whole numbers and fractions apart, and a screen does not. So arithmetic here works on
//! both, and rounds away the error of binary fractions: `0.1 + 0.2 == 0.3` holds. Where CEL would
//! answer by default, as for `all` of an empty list, an expression cannot be evaluated.

mod comparison;
mod figure;
mod functions;
mod numbers;
mod parsed;
mod reading;
mod rewrite;
#[cfg(test)]
mod tests;
mod value;

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use cel::common::ast::operators::LOGICAL_AND;
use cel::common::ast::{CallExpr, Expr};
use cel::{Context, Env, ExecutionError, IdedExpr, Value};
use llm_schema::{Action, Check, Evaluation, Refusal, Screen};

use self::parsed::Parsed;
use self::value::show;
use crate::text::{brief, one_of};

static ENV: LazyLock<Arc<Env>> = LazyLock::new(|| {
    let mut env = Env::stdlib();
    env.add_extension(cel::extensions::strings).expect("it is the only extension");
    Arc::new(env)
});

/// The values that `let` has kept.
#[derive(Debug, Clone, Default)]
pub struct Variables(BTreeMap<String, Value>);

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
        for name in &parsed.needs.variables {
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

/// The `#id`s, without the `#`, that the expression of `check` looks for with a function such as
/// `count`, which gives an answer although nothing has that id.
pub fn ids(check: &Check) -> Vec<String> {
    let Check::That(text) = check else { return Vec::new() };
    Parsed::of(text).map(|parsed| parsed.needs.ids.clone()).unwrap_or_default()
}

/// Whether the expression of `action` reads how a widget is drawn.
pub fn needs_styles(action: &Action) -> bool {
    let (Action::Let(_, text) | Action::Expect(Check::That(text))) = action else { return false };
    Parsed::of(text).is_ok_and(|parsed| parsed.needs.styles)
}

/// Parses `text`, which may use the variables with these `names`.
fn parse(text: &str, names: &[&str], is_check: bool) -> Result<Arc<Parsed>, Refusal> {
    let parsed = Parsed::of(text)?;
    let needs = &parsed.needs;

    if let Some(name) = needs.variables.iter().find(|name| !names.contains(&name.as_str())) {
        let remedy = if reading::FUNCTIONS.contains(&name.as_str()) {
            format!("call it, as in `{name}(…)`")
        } else {
            format!("put text in quotes, or first write `let {name} = …`")
        };
        return Err(Refusal::new(format!("`{name}` names nothing; {remedy}")));
    }
    if is_check && !needs.screen && needs.variables.is_empty() {
        let remedy = one_of(reading::FUNCTIONS);
        return Err(Refusal::new(format!(
            "this reads nothing from the screen, so it cannot fail{remedy}"
        )));
    }
    Ok(parsed)
}

/// Says what both sides are of the comparison that has made `tree` false.
fn why_false(tree: &IdedExpr, context: &Context<'_, '_>) -> String {
    if let Expr::Call(CallExpr { func_name, args, .. }) = &tree.expr
        && let [left, right] = &args[..]
    {
        let is_comparison = comparison::OPERATORS
            .iter()
            .any(|operator| functions::internal(operator) == *func_name);
        match (func_name.as_str(), context.resolve(left), context.resolve(right)) {
            (LOGICAL_AND, Ok(Value::Bool(false)), _) => return why_false(left, context),
            (LOGICAL_AND, ..) => return why_false(right, context),
            (_, Ok(left), Ok(right)) if is_comparison => {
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

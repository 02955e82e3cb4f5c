//! Points the calls in a tree at our own functions, and notes what it needs.

use std::mem;

use cel::IdedExpr;
use cel::common::ast::{CallExpr, ComprehensionExpr, EntryExpr, Expr, LiteralValue, operators};
use llm_schema::{Refusal, Target};

use super::{functions, reading};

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

/// Those that look for one text in another, in which what looks alike is the same.
const SEARCHING: [&str; 3] = ["contains", "startsWith", "endsWith"];

/// What an expression takes from outside.
#[derive(Default)]
pub(super) struct Needs {
    /// The names that it needs from `let`.
    pub variables: Vec<String>,
    /// The ids that it looks for, and that may match nothing.
    pub ids: Vec<String>,
    pub screen: bool,
    /// Whether it reads how a widget is drawn.
    pub styles: bool,
}

pub(super) fn rewrite(tree: &mut IdedExpr) -> Result<Needs, Refusal> {
    let mut rewriter = Rewriter::default();
    rewriter.visit(tree, false)?;
    Ok(rewriter.needs)
}

#[derive(Default)]
struct Rewriter {
    needs: Needs,
    /// The names that the enclosing macros bind, as `all(fee, …)` does.
    bound: Vec<String>,
}

impl Rewriter {
    /// Rewrites `node`, which `is_negated` if the expression holds where the node is false.
    fn visit(&mut self, node: &mut IdedExpr, mut is_negated: bool) -> Result<(), Refusal> {
        let children: Vec<&mut IdedExpr> = match &mut node.expr {
            Expr::Ident(name) if !self.bound.contains(name) => {
                self.needs.variables.push(name.clone());
                Vec::new()
            }
            Expr::Call(call) => {
                is_negated ^= negates(call);
                if let Some(filter) = filter_said_to_be_empty(call).filter(|_| !is_negated) {
                    require_items(filter);
                }
                self.visit_call(call)?;
                call.target.as_deref_mut().into_iter().chain(&mut call.args).collect()
            }
            Expr::Comprehension(each) => return self.visit_macro(each, is_negated),
            Expr::List(list) => list.elements.iter_mut().collect(),
            Expr::Select(select) => {
                self.needs.styles |= ["color", "background", "bold"].contains(&&*select.field);
                vec![&mut select.operand]
            }
            Expr::Map(map) => (map.entries.iter_mut())
                .flat_map(|entry| match &mut entry.expr {
                    EntryExpr::MapEntry(entry) => vec![&mut entry.key, &mut entry.value],
                    EntryExpr::StructField(_) => Vec::new(),
                })
                .collect(),
            _ => Vec::new(),
        };
        children.into_iter().try_for_each(|child| self.visit(child, is_negated))
    }

    fn visit_macro(
        &mut self,
        each: &mut ComprehensionExpr,
        is_negated: bool,
    ) -> Result<(), Refusal> {
        // The answer for an empty list is true for `all`, and false for `exists`.
        if truth(&each.accu_init) == Some(!is_negated) {
            require_items(each);
        }
        self.visit(&mut each.iter_range, false)?;

        let outer = self.bound.len();
        self.bound.extend([each.iter_var.clone(), each.accu_var.clone()]);
        self.visit(&mut each.loop_step, is_negated)?;
        self.bound.truncate(outer);
        Ok(())
    }

    fn visit_call(&mut self, call: &mut CallExpr) -> Result<(), Refusal> {
        let name = call.func_name.as_str();
        let known = || reading::FUNCTIONS.into_iter().chain(functions::NUMERIC).chain(BUILT_IN);
        if name.starts_with(char::is_alphabetic) && !known().any(|known| known == name) {
            let refusal = Refusal::new(format!("there is no function `{name}`"));
            return Err(refusal.with_nearest(name, known().map(|known| (known, known))));
        }

        if SEARCHING.contains(&name) {
            for text in call.target.as_deref_mut().into_iter().chain(&mut call.args) {
                wrap(text, functions::PLAIN);
            }
        } else if functions::names().any(|own| own == name) {
            // `texts().sum()` is `sum(texts())`.
            call.args.splice(..0, call.target.take().map(|target| *target));
            self.needs.screen |= reading::FUNCTIONS.contains(&name);
            if reading::COUNTING.contains(&name) {
                self.needs.ids.extend(call.args.iter().flat_map(ids));
            }
            call.func_name = functions::internal(name);
        }
        Ok(())
    }
}

/// The ids in `argument`, if it is a target in quotes.
fn ids(argument: &IdedExpr) -> Vec<String> {
    let Expr::Literal(LiteralValue::String(text)) = &argument.expr else { return Vec::new() };
    let Ok(target) = text.inner().parse::<Target>() else { return Vec::new() };
    let id = |part: &Target| if let Target::Id(id) = part { Some(id.clone()) } else { None };
    target.parts().into_iter().filter_map(id).collect()
}

/// The value of `node`, if it is the word `true` or `false`.
fn truth(node: &IdedExpr) -> Option<bool> {
    let Expr::Literal(LiteralValue::Boolean(truth)) = &node.expr else { return None };
    Some(*truth.inner())
}

/// Whether `call` is `!x`, `x == false` or `x != true`.
fn negates(call: &CallExpr) -> bool {
    matches!(
        (call.func_name.as_str(), call.args.iter().find_map(truth)),
        (operators::LOGICAL_NOT, _)
            | (operators::EQUALS, Some(false))
            | (operators::NOT_EQUALS, Some(true))
    )
}

/// The macro in `….filter(…).size() == 0`, which is `!….exists(…)` in other words.
fn filter_said_to_be_empty(call: &mut CallExpr) -> Option<&mut ComprehensionExpr> {
    if call.func_name == operators::EQUALS
        && let [left, right] = &mut call.args[..]
        && matches!(&right.expr, Expr::Literal(LiteralValue::Int(count)) if *count.inner() == 0)
        && let Expr::Call(size) = &mut left.expr
        && size.func_name == "size"
        && let Expr::Comprehension(filter) =
            &mut size.target.as_deref_mut().or(size.args.first_mut())?.expr
    {
        return Some(filter);
    }
    None
}

/// Makes it an error if the list that `each` starts from is empty. A `filter` may still leave nothing.
fn require_items(each: &mut ComprehensionExpr) {
    match &mut each.iter_range.expr {
        Expr::Comprehension(earlier) => require_items(earlier),
        _ => wrap(&mut each.iter_range, functions::NOT_EMPTY),
    }
}

/// Passes `node` through one of our functions.
fn wrap(node: &mut IdedExpr, function: &str) {
    let args = vec![mem::take(node)];
    node.expr =
        Expr::Call(CallExpr { func_name: functions::internal(function), target: None, args });
}

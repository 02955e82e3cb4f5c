//! From the text of an expression to its tree.

use std::sync::{Arc, LazyLock, Mutex, PoisonError};
use std::{panic, thread};

use cel::IdedExpr;
use llm_schema::Refusal;
use rustc_hash::FxHashMap;

use super::rewrite::{Needs, rewrite};
use crate::text::brief;

const LONGEST: usize = 2000;
/// How deep brackets and operations may nest.
pub(super) const DEEPEST: u16 = 24;
/// The bytes of stack for the parser, whose frames are huge where it is not optimised.
const PARSER_STACK: usize = 64 << 20;
/// How many parsed expressions are kept.
const MOST_PARSED: usize = 1024;

/// An expression that is ready to be evaluated.
pub(super) struct Parsed {
    pub tree: IdedExpr,
    pub needs: Needs,
}

impl Parsed {
    pub fn of(text: &str) -> Result<Arc<Self>, Refusal> {
        static PARSED: LazyLock<Mutex<FxHashMap<String, Arc<Parsed>>>> =
            LazyLock::new(Mutex::default);
        let cache = || PARSED.lock().unwrap_or_else(PoisonError::into_inner);

        let known = cache().get(text).cloned();
        let parsed = known.map_or_else(|| Self::on_large_stack(text).map(Arc::new), Ok)?;
        if cache().len() < MOST_PARSED {
            cache().insert(text.to_owned(), parsed.clone());
        }
        Ok(parsed)
    }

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
            let first = errors.errors.first().map(|error| (error.pos.1, brief(&error.msg)));
            let (column, cause) = first.unwrap_or_default();
            Refusal::new(format!("the expression has a mistake at its character {column}: {cause}"))
        })?;

        let needs = rewrite(&mut tree)?;
        Ok(Self { tree, needs })
    }
}

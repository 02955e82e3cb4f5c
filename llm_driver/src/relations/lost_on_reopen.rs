//! A value that the app does keep is at times lost.
//!
//! It takes two trips in a row, each of which closes the app and goes back to the field the same way.
//! One keeps the value and one does not. A search box that is always empty at the start keeps none.

use llm_schema::{Action, Node};

use super::difference::field_state;
use super::{Kind, Moment, Suspicion};
use crate::rules::describe;

/// The most clicks from the first screen to a field.
pub const LONGEST_ROUTE: usize = 4;

/// The app was closed, opened again, and clicked through.
struct Trip<'a> {
    /// The moments up to the last step before it was closed.
    before: &'a [Moment],
    left: &'a Moment,
    route: Vec<&'a Option<Action>>,
    arrived: &'a Moment,
}

pub(super) fn check(past: &[Moment]) -> Option<Suspicion> {
    let second = Trip::ending(past)?;
    let edit = second.left.edited();
    let first = Trip::ending(&second.before[..second.before.len() - usize::from(edit.is_some())])?;
    let field = first.left.edited().filter(|field| edit.is_none_or(|it| it.id == field.id))?;

    let shown = |moment: &Moment| moment.screen.get(&field.id).cloned();
    let [Some(set), Some(once), Some(kept), Some(twice)] =
        [first.left, first.arrived, second.left, second.arrived].map(shown)
    else {
        return None;
    };
    let is_same = |a: &Node, b: &Node| field_state(a) == field_state(b);
    // A value may still be loading, and an app may refuse to keep one that is invalid.
    if first.route != second.route
        || [first.arrived, second.arrived].iter().any(|it| !it.busy.is_empty())
        || !is_same(&set, &kept)
    {
        return None;
    }

    let (fault, baseline) = match (is_same(&set, &once), is_same(&set, &twice)) {
        (true, false) => {
            ("keeps its value when the app is reopened, but not every time", second.left)
        }
        (false, true) => {
            ("loses its value if the app is closed right after the change", first.arrived)
        }
        _ => return None,
    };
    let title = format_args!("{} {fault}", describe(field));
    Some(second.arrived.report(Kind::LostOnReopen, field, title, baseline))
}

impl<'a> Trip<'a> {
    /// The trip that ends with the last of `past`.
    fn ending(past: &'a [Moment]) -> Option<Self> {
        let is_reopen = |it: &Moment| it.action == Some(Action::Reopen);
        let opened = past.iter().rposition(|it| it.clicked().is_none() && !it.is_wait())?;
        let route = past[opened + 1..].iter().filter(|it| !it.is_wait()).map(|it| &it.action);
        let route: Vec<_> = route.collect();
        if !is_reopen(&past[opened]) || route.len() > LONGEST_ROUTE {
            return None;
        }

        // With no route, the first `reopen` after an edit is a trip of its own.
        let stays = |it: &Moment| is_reopen(it) || it.is_wait();
        let mut left = past[..opened].iter().rposition(|it| !stays(it))?;
        if route.is_empty() {
            left += past[left..opened].iter().position(is_reopen).unwrap_or(0);
        }
        Some(Self { before: &past[..=left], left: &past[left], route, arrived: past.last()? })
    }
}

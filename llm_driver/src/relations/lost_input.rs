//! Typed text lands in another input, or in none.
//!
//! An input that is full may pass the focus on, as the boxes of a code do. So an input that has lost
//! the focus counts only once it has shown that it had room for more.

use llm_schema::{Action, Node, Role, Screen};

use super::{Kind, Moment, Suspicion};
use crate::rules::describe;

pub(super) fn check(past: &[Moment]) -> Option<Suspicion> {
    let (cut, next) = match past {
        [.., cut, next] if matches!(next.action, Some(Action::Append(..))) => (cut, Some(next)),
        [.., cut] => (cut, None),
        [] => return None,
    };
    let field = cut.edited()?;
    let rest = lost_rest(cut.action.as_ref()?, field, &cut.screen)?;
    let held = |moment: &Moment| Some(moment.screen.get(&field.id)?.value.as_ref()?.len());

    let before = past.iter().rfind(|it| it.steps < cut.steps)?;
    let taker = cut.screen.nodes().iter().find(|node| {
        let was = before.screen.get(&node.id).and_then(|old| old.value.as_ref());
        node.focused
            && node.value.as_ref() != was
            && node.value.as_ref().is_some_and(|it| it.contains(rest))
    });
    let is_lost = match next {
        Some(next) => next.edited()?.id == field.id && held(next) > held(cut),
        None => taker.is_some() && held(cut) == Some(0),
    };

    let title = match taker {
        Some(taker) if taker.source == field.source => return None,
        Some(taker) => format!("text typed into {} lands in {}", describe(field), describe(taker)),
        None => format!("{} loses the focus while it is typed into", describe(field)),
    };
    is_lost.then(|| next.unwrap_or(cut).report(Kind::LostInput, field, title, before))
}

/// The end of what `action` typed into `field`, if the field lost the focus before it got that.
pub fn lost_rest<'a>(action: &'a Action, field: &Node, after: &Screen) -> Option<&'a str> {
    let typed = action.typed().filter(|_| matches!(action, Action::Type(..)))?;
    let now = after.get(&field.id).filter(|it| it.role == Role::Textbox && !it.secure)?;
    let rest = typed.strip_prefix(now.value.as_deref()?)?;
    (!now.focused && !now.disabled && now.is_reachable() && !rest.trim().is_empty()).then_some(rest)
}

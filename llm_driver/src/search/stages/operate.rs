//! Uses one widget, once or over and over.

use llm_schema::{Action, Role, Visibility};

use super::offer::Offer;
use crate::error::Result;
use crate::search::choices::{Verb, target};
use crate::search::inputs::Style;
use crate::search::moves::Move;
use crate::search::walker::Walker;

/// How often a burst repeats its move: to empty a list, or to page to its end.
pub const BURSTS: [usize; 8] = [2, 2, 3, 3, 7, 7, 24, 60];

pub fn offer(walker: &Walker<'_>, offers: &mut Vec<Offer>) {
    for (index, choice) in walker.choices.all.iter().enumerate() {
        offers.push(Offer::plain(choice.step, move |walker, _| {
            walker.operate_any(&walker.choices.all[index].clone())
        }));
    }
    if walker.choices.all.iter().any(|choice| choice.verb == Verb::Click) {
        offers.push(Offer::sequence(Move::new("burst", 0.45).member(walker.choices.place), burst));
    }
    if walker.choices.has_controls() && walker.choices.avoided.is_empty() {
        offers.push(Offer::plain(Move::new("context menu", 0.15), right_click));
    }
}

/// Clicks a button, or each of its like, for as long as that changes anything.
fn burst(walker: &mut Walker<'_>) -> Result<()> {
    let clicks = walker.choices.all.iter().filter(|choice| choice.verb == Verb::Click);
    let clicks = Vec::from_iter(clicks.cloned());
    let Some((picked, _)) = walker.pick(clicks.iter().map(|choice| choice.step)) else {
        return Ok(());
    };
    let (family, stays) = (clicks[picked].control.family, walker.random.bool());

    for left in (0..=BURSTS[walker.random.usize(..BURSTS.len())]).rev() {
        let mut rows = walker.choices.by_node();
        rows.retain(|(_, choice)| choice.verb == Verb::Click && choice.control.family == family);
        let same = rows.iter().find(|(_, choice)| stays && choice.step == clicks[picked].step);
        let Some(&(index, choice)) = same.or(rows.get(left % rows.len().max(1))) else { break };

        walker.operate(&choice.clone(), index, Style::Sane)?;
        if !walker.has_changed() || !walker.goes_on() {
            break;
        }
    }
    Ok(())
}

/// Right-clicks a widget that gives no sign of having a menu.
fn right_click(walker: &mut Walker<'_>, step: Move) -> Result<()> {
    let screen = walker.player.screen();
    let is_in_view = |&index: &usize| {
        let node = &screen[index];
        matches!(node.role, Role::Text | Role::Image | Role::Button)
            && node.visibility == Visibility::Visible
            && !node.covered
            && !node.disabled
            && !(node.name.is_empty() && node.id.is_empty())
    };
    match walker.random.choice(Vec::from_iter((0..screen.nodes().len()).filter(is_in_view))) {
        Some(index) => walker.play(step, Action::RightClick(target(screen, index))),
        None => walker.attempt(step, |_| Ok(())),
    }
}

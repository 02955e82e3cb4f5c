//! Tells a fault of the layout from what an app hides on purpose, by trying to get at it.

use std::time::Duration;

use llm_schema::{Action, DrawnText, Naming, Node, NoteKind, Role, Screen, Visibility, has_words};
use rustc_hash::FxHashSet;

use super::difference::lost;
use super::widget::{by_id, has_no_size};
use super::{Judgement, Recurrence, Replay};
use crate::error::Result;
use crate::fingerprint::{site, text_hash};

/// Long enough for something to slide or fade into its place.
pub const ANIMATION: Action = Action::Wait(Duration::from_secs(2));
/// iced's default, as a multiple of the font's size.
const LINE_HEIGHT: f32 = 1.3;
/// How many controls are tried. Each costs a launch, and one that unfolds a widget is near it.
const MOST_CONTROLS: usize = 8;

/// Clears a fault that is only a frame of something that slides, fades or scrolls by.
pub fn unless_moving(recurrence: &Recurrence<'_>) -> Result<Judgement> {
    let Some(node) = recurrence.node() else { return Ok(recurrence.as_seen()) };
    // The waits differ, so that nothing with a period looks still.
    let waits = [ANIMATION, Action::Wait(Duration::from_millis(700))];
    let replay = recurrence.replay_with(&waits)?;
    let (true, [.., earlier, later]) = (replay.is_through, &replay.moments[..]) else {
        return Ok(recurrence.as_seen());
    };

    // A ticker may also move its letters through a widget that stays put.
    let words = |screen: &Screen| {
        let is_there = |other: &&Node| site(other) == site(node) && other.bounds.y == node.bounds.y;
        screen.nodes().iter().find(is_there).map(|other| text_hash(&other.name))
    };
    if words(&earlier.screen)
        .zip(words(&later.screen))
        .is_some_and(|(earlier, later)| earlier != later)
    {
        return Ok(Judgement::Lead);
    }

    let was_moving = match (find(node, &earlier.screen), find(node, &later.screen)) {
        (Some(earlier), Some(later)) => {
            earlier.bounds != later.bounds
                || later.visibility != node.visibility
                || !is_faulty(later, &replay)
        }
        // A notice that has gone by itself was at fault while it lasted, unless it was on its way out.
        _ => recurrence.outcome.busy.iter().any(|note| note.kind == NoteKind::Animation),
    };
    Ok(if was_moving { Judgement::Cleared } else { recurrence.as_seen() })
}

/// As [`unless_moving`], and also clears a widget that one click shows whole, as "Show more" does.
pub fn unless_folded(recurrence: &Recurrence<'_>) -> Result<Judgement> {
    let (judgement, screen) = (unless_moving(recurrence)?, &recurrence.outcome.screen);
    let node = recurrence.node().filter(|_| judgement != Judgement::Cleared);
    let Some(index) = screen.nodes().iter().position(|other| Some(other) == node) else {
        return Ok(judgement);
    };

    for control in controls_near(screen, index) {
        if !recurrence.may_try_controls {
            return Ok(Judgement::Lead);
        }
        let replay =
            recurrence.replay_with(&[Action::Click(by_id(&screen[control])), ANIMATION])?;
        if replay.is_through && is_unfolded(screen, index, control, &replay) {
            return Ok(Judgement::Cleared);
        }
    }
    Ok(judgement)
}

/// What can be clicked: first what holds the node at `index`, then the nearest of each other kind.
fn controls_near(screen: &Screen, index: usize) -> Vec<usize> {
    let is_clickable = |&at: &usize| {
        let node = &screen[at];
        (node.role.is_toggle() || matches!(node.role, Role::Button | Role::Link | Role::Area))
            && node.is_reachable()
            && !node.disabled
            && !node.id.is_empty()
    };
    let mut controls: Vec<usize> = (0..screen.nodes().len()).filter(is_clickable).collect();
    // The control for a row comes after its text more often than before it.
    controls.sort_by_key(|&at| (!screen.subtree(at).contains(&index), at.abs_diff(index + 1)));

    let mut kinds = FxHashSet::default();
    controls.retain(|&at| kinds.insert((site(&screen[at]), text_hash(&screen[at].name))));
    controls.truncate(MOST_CONTROLS);
    controls
}

/// Whether the click on `control` in `replay` has shown the node at `index` whole.
fn is_unfolded(screen: &Screen, index: usize, control: usize, replay: &Replay) -> bool {
    let (node, after) = (&screen[index], replay.screen());
    // A click on a cut text may open it anywhere, as a mail opens beside its list.
    if screen.subtree(control).contains(&index) && is_repeated(node, after) {
        return true;
    }

    // Room that is won by deleting a row, or on another page, unfolds nothing.
    let clicked = &screen.nodes()[screen.subtree(control)];
    let is_all_there =
        lost(screen, after).iter().all(|(gone, _)| *gone == node || clicked.contains(gone));
    let is_whole = |now: &Node| !now.covered && !has_no_size(now.bounds) && !is_faulty(now, replay);
    is_all_there && find(node, after).is_some_and(is_whole)
}

/// Whether a text of `node` is cut as a preview is, and `screen` has it whole in another place.
pub fn is_repeated(node: &Node, screen: &Screen) -> bool {
    let is_cut = |node: &Node| node.drawn_text.iter().any(is_cut);
    // A row may have more texts than the one that is cut, which is then the longest.
    let is_most = |text: &str| node.name.contains(text) && 2 * text.len() > node.name.len();
    let repeats = |other: &Node| {
        other.role == Role::Text
            && other.is_reachable()
            && !other.drawn_text.is_empty()
            && !is_cut(other)
            && (has_words(&other.name, &node.name)
                || node.drawn_text.len() > 1 && is_most(&other.name))
    };
    is_cut(node)
        && !node.drawn_text.iter().any(is_sliced)
        && node.naming == Naming::Label
        && screen.nodes().iter().any(repeats)
}

/// Whether the cut runs through the letters of a line, which no app means.
fn is_sliced(text: &DrawnText) -> bool {
    let lines = text.drawn.height / (LINE_HEIGHT * text.size);
    text.lost_height > text.size / 2.0 && (0.25..0.75).contains(&lines.fract())
}

/// Less than half a character's size may be only the space around its shape.
pub fn is_cut(text: &DrawnText) -> bool {
    text.lost_width.max(text.lost_height) > text.size / 2.0
}

/// `node` as another screen shows it. Its words are the same, but other code may have built it.
fn find<'a>(node: &Node, screen: &'a Screen) -> Option<&'a Node> {
    let same = screen.nodes().iter().filter(|other| is_same(node, other));
    same.min_by_key(|other| {
        (other.source != node.source, (other.bounds.y - node.bounds.y).abs() as u32)
    })
}

fn is_same(one: &Node, other: &Node) -> bool {
    one.role == other.role && one.id == other.id && text_hash(&one.name) == text_hash(&other.name)
}

/// A monitor may report only the first widget of a row, so one that is hidden counts too.
fn is_faulty(node: &Node, replay: &Replay) -> bool {
    node.visibility == Visibility::Hidden || replay.faulty.contains(node)
}

//! Two texts are drawn over each other, with nothing between them.
//!
//! A badge or a card has a fill of its own under its text, a shadow repeats its text, a
//! watermark is faint or far larger, and content scrolls under what floats above it.
//! Those are layered on purpose.

use llm_schema::{DrawnText, Node, Rect, Role};

use super::{Observations, Transition, describe, site};

pub(super) fn check(step: &Transition<'_>, found: &mut Observations) {
    let screen = &step.outcome.screen;
    let region = |index| screen.ancestors(index).find(|&up| screen[up].role == Role::Scrollable);
    let has_words = |node: &Node| node.name.contains(char::is_alphanumeric);
    let drawn_texts: Vec<_> = step
        .drawn_texts()
        .filter(|(_, node, drawn)| drawn.opacity >= 0.5 && has_words(node))
        .collect();

    for (place, &(index, node, drawn)) in drawn_texts.iter().enumerate() {
        let mut later = drawn_texts[place + 1..].iter().filter(|(.., other)| collide(drawn, other));
        let is_fault = |&&(at, other, theirs): &&(usize, &Node, &DrawnText)| {
            // One button may hold two texts, such as a label and its shortcut.
            let is_shadow =
                other.name == node.name && (theirs.bounds.width - drawn.bounds.width).abs() < 1.0;
            !is_shadow && region(at) == region(index)
        };

        if let Some((_, other, _)) = later.find(is_fault) {
            let title = if std::ptr::eq(node, *other) {
                format!("the texts of {} are drawn over each other", describe(node))
            } else {
                format!("{} and {} are drawn over each other", describe(node), describe(other))
            };
            found.report_as(site(node), node, title);
        }
    }
}

fn collide(a: &DrawnText, b: &DrawnText) -> bool {
    if a.drawn.bottom() <= b.drawn.y || b.drawn.bottom() <= a.drawn.y {
        return false;
    }
    let shared = glyphs(a).meet(glyphs(b));
    let (smaller, larger) = (a.size.min(b.size), a.size.max(b.size));
    let is_parted = a.backdrop > b.layer || b.backdrop > a.layer;

    shared.width > smaller / 2.0
        && shared.height > smaller / 4.0
        && larger < 2.5 * smaller
        && !is_parted
}

/// Where the shapes of the letters are, without the space above and below them.
fn glyphs(drawn: &DrawnText) -> Rect {
    let Rect { x, y, width, height } = drawn.bounds;
    let margin = drawn.size / 4.0;
    drawn.drawn.meet(Rect { x, y: y + margin, width, height: height - 2.0 * margin })
}

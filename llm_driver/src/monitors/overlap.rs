//! Two texts are drawn over each other, with nothing between them.
//!
//! A badge or a card has a fill of its own under its text, a shadow repeats its text, a
//! watermark is faint or far larger, and content scrolls under what floats above it.
//! Those are layered on purpose.

use llm_schema::{DrawnText, Node, Rect};

use crate::error::Result;
use crate::fingerprint::site;
use crate::monitor::widget::{describe, has_words, scroller};
use crate::monitor::{
    About, Judgement, Kin, Monitor, Recurrence, Sighting, Sightings, Transition, layout,
};

#[derive(Default)]
pub struct Overlap;

impl Monitor for Overlap {
    fn about() -> About {
        let about = About::drawing("No text is drawn over another.");
        About { kin: Kin::Widget, ..about }
    }

    fn observe(&mut self, step: &Transition<'_>, found: &mut Sightings) {
        let screen = step.screen();
        let is_legible =
            |(_, node, drawn): &(usize, &Node, &DrawnText)| drawn.opacity >= 0.5 && has_words(node);
        let texts: Vec<_> = step.drawn_texts().filter(is_legible).collect();

        for (place, &(index, node, drawn)) in texts.iter().enumerate() {
            let is_fault = |&&(at, other, theirs): &&(usize, &Node, &DrawnText)| {
                // One button may hold two texts, such as a label and its shortcut.
                let is_shadow = || {
                    other.name == node.name
                        && (theirs.bounds.width - drawn.bounds.width).abs() < 1.0
                };
                collide(drawn, theirs)
                    && !is_shadow()
                    && scroller(screen, at) == scroller(screen, index)
            };
            let Some(&(at, other, _)) = texts[place + 1..].iter().find(is_fault) else { continue };

            let title = if at == index {
                format!("the texts of {} are drawn over each other", describe(node))
            } else {
                format!("{} and {} are drawn over each other", describe(node), describe(other))
            };
            found.add(Sighting::new(site(node), title).at(node, screen));
        }
    }

    fn confirm(&self, recurrence: &Recurrence<'_>) -> Result<Judgement> {
        layout::unless_moving(recurrence)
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

#[cfg(test)]
mod tests {
    use llm_schema::Role;

    use super::*;
    use crate::monitor::Judgement::Proof;
    use crate::monitors::bench::{Bench, text, widget};

    #[test]
    fn texts_overlap_unless_one_is_a_badge_a_shadow_or_a_watermark() {
        let over = |name, change: fn(&mut DrawnText)| {
            let other = widget(Role::Text, name, |node| change(&mut node.drawn_text[0]));
            Bench::showing::<Overlap>([text("Total"), other]).judge("")
        };

        assert_eq!(over("12", |_| {}), Some(Proof));
        assert_eq!(over("12", |drawn| (drawn.layer, drawn.backdrop) = (1, 1)), None);
        assert_eq!(over("Total", |_| {}), None);
        assert_eq!(over("Draft", |drawn| drawn.opacity = 0.2), None);
    }
}

//! Two texts are drawn over each other, with nothing between them.
//!
//! A badge or a card has a fill of its own under its text, a shadow repeats its text, and a
//! watermark is faint or far larger. Those are layered on purpose.

use llm_schema::{Ink, Node, Rect};

use super::{Remarks, Step, brief, site};

pub(super) fn watch(step: &Step<'_>, remarks: &mut Remarks) {
    let has_words = |node: &Node| node.name.contains(char::is_alphanumeric);
    let inks: Vec<_> =
        step.inks().filter(|(node, ink)| ink.opacity >= 0.5 && has_words(node)).collect();

    for (place, &(node, ink)) in inks.iter().enumerate() {
        let mut later = inks[place + 1..].iter().filter(|(_, other)| collide(ink, other));

        if let Some((other, _)) = later.find(|(other, _)| other.name != node.name) {
            let title =
                format_args!("{} and {} are drawn over each other", brief(node), brief(other));
            remarks.suspect(site(node), node.source.as_ref().or(other.source.as_ref()), title);
        }
    }
}

fn collide(a: &Ink, b: &Ink) -> bool {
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
fn glyphs(ink: &Ink) -> Rect {
    let Rect { x, y, width, height } = ink.bounds;
    let margin = ink.size / 4.0;
    ink.drawn.meet(Rect { x, y: y + margin, width, height: height - 2.0 * margin })
}

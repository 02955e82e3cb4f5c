//! Decides checks and finds targets by what a person sees, where the screen says more or less.
//!
//! A screen has each text whole although a part is cut away, so that ids do not depend on the size
//! of a window. And it masks whatever looks like a piece of a secret, which may be an ordinary text.

use llm_schema::wire::MASK;
use llm_schema::{Check, Evaluation, Naming, Node, Refusal, Screen, Target, Visibility};

use super::Reading;

impl Reading {
    /// Decides `check`. The reason for a failure has nothing that is masked.
    pub fn evaluate(&self, check: &Check) -> Evaluation {
        let masked = check.evaluate(&self.without_cuts(self.screen.clone()));
        // A check that was written from the masked screen is about that screen.
        let Some(unmasked) = self.unmasked().filter(|_| !check.to_string().contains(MASK)) else {
            return masked;
        };
        match check.evaluate(&self.without_cuts(unmasked)) {
            Evaluation::Holds => Evaluation::Holds,
            _ if masked.holds() => {
                Evaluation::Fails(format!("it is not so of a text that shows as {MASK}"))
            }
            _ => masked,
        }
    }

    /// Whether a person can read `text` anywhere, be it within a longer word.
    pub fn shows_within(&self, text: &str) -> bool {
        let screen = self.without_cuts(self.unmasked().unwrap_or_else(|| self.screen.clone()));
        let mut texts =
            screen.nodes().iter().filter(|node| node.is_reachable()).flat_map(Node::output);
        texts.any(|shown| shown.contains(text))
    }

    /// The index of the one node that `target` means, by its masked or its true name.
    pub fn resolve(&self, target: &Target, suits: fn(&Node) -> bool) -> Result<usize, Refusal> {
        target.resolve_among(&self.screen, suits).or_else(|refusal| {
            self.unmasked()
                .and_then(|screen| target.resolve_among(&screen, suits).ok())
                .ok_or(refusal)
        })
    }

    /// The screen with no piece of a secret masked, if any is.
    fn unmasked(&self) -> Option<Screen> {
        let mut screen = None;
        for (index, place) in self.places.iter().enumerate() {
            let Some(unmasked) = &place.unmasked else { continue };
            let node = screen.get_or_insert_with(|| self.screen.clone()).node_mut(index);
            if !unmasked.name.is_empty() {
                node.name.clone_from(&unmasked.name);
                node.alias.clear();
            }
            node.value.clone_from(&unmasked.value);
            node.placeholder.clone_from(&unmasked.placeholder);
        }
        screen
    }

    /// Has each text that is cut show only the rest. The whole of it still names its widget. Also
    /// hides each control that is painted over, which the screen lists since a click still reaches it.
    fn without_cuts(&self, mut screen: Screen) -> Screen {
        for (index, place) in self.places.iter().enumerate() {
            if place.is_painted_over && !screen[index].covered {
                screen.node_mut(index).visibility = Visibility::Hidden;
            }
            if place.legible.is_some() && screen[index].naming == Naming::Label {
                let node = screen.node_mut(index);
                node.naming = Naming::Author;
                node.value.clone_from(&place.legible);
            }
        }
        screen
    }
}

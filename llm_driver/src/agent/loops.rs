//! Tells going in circles from repeating an action that gets somewhere.

use std::collections::HashSet;

use llm_schema::Screen;

use crate::fingerprint::{digest, hash};

/// Counts the steps in a row that brought nothing new: an action led to a screen that it had led
/// to before. This catches a cycle of any length, and lets a count go up for ever.
#[derive(Default)]
pub(super) struct Loops {
    seen: HashSet<u64>,
    stale: usize,
}

impl Loops {
    const WARN_AT: usize = 3;
    pub const STOP_AT: usize = 8;

    pub fn record(&mut self, action: &str, after: &Screen) {
        // To scroll, or to move the focus, gets somewhere too.
        let view: Vec<_> =
            after.nodes().iter().map(|node| (node.visibility, node.focused, &node.value)).collect();
        let is_new = self.seen.insert(hash((action, digest(after), view)));
        self.stale = if is_new { 0 } else { self.stale + 1 };
    }

    pub fn deserves_warning(&self) -> bool {
        self.stale >= Self::WARN_AT
    }

    pub fn is_stuck(&self) -> bool {
        self.stale >= Self::STOP_AT
    }
}

#[cfg(test)]
mod tests {
    use llm_schema::{Node, Role};

    use super::*;

    fn after(steps: impl IntoIterator<Item = (&'static str, usize)>) -> Loops {
        let mut loops = Loops::default();
        for (action, shown) in steps {
            loops.record(action, &Screen::new(vec![Node::new(Role::Text, shown.to_string())]));
        }
        loops
    }

    #[test]
    fn repeating_an_action_that_makes_progress_is_no_loop() {
        assert!(!after((0..100).map(|count| ("up", count))).deserves_warning());
    }

    #[test]
    fn returning_to_one_screen_between_new_ones_is_no_loop() {
        let visits = (1..100).flat_map(|page| [("open", page), ("back", 0)]);
        assert!(!after(visits).deserves_warning());
    }

    #[test]
    fn an_action_without_effect_earns_a_warning_before_it_ends_the_run() {
        let warned = after([("up", 0); 4]);
        assert!(warned.deserves_warning() && !warned.is_stuck());
        assert!(after([("up", 0); 9]).is_stuck());
    }

    #[test]
    fn a_cycle_of_several_actions_is_a_loop() {
        assert!(after([("up", 1), ("up", 2), ("reset", 0)].repeat(4)).is_stuck());
    }
}

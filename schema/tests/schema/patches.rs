//! A screen that is built in the memory of an earlier one.

use llm_schema::{Node, Role, Screen, Spares};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// For each node of the next screen, the depth and the text that it gets, unless it is kept.
fn edit() -> impl Strategy<Value = Vec<Option<(u16, u8)>>> {
    prop::collection::vec(prop::option::weighted(0.3, (0..3_u16, 0..3_u8)), 4..7)
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(0), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_patched_screen_is_as_one_built_whole(
        edits in prop::collection::vec((edit(), any::<bool>()), 1..12),
    ) {
        let (mut spares, mut screen, mut held) = (Spares::default(), Screen::default(), Vec::new());

        for (edit, is_held) in edits {
            let (mut patch, mut nodes) = (spares.patch(&screen), Vec::new());
            for (index, new) in edit.into_iter().enumerate() {
                if let (None, Some(old)) = (new, screen.nodes().get(index)) {
                    nodes.push(old.clone());
                    patch.keep_until(index + 1);
                } else {
                    let (depth, text) = new.unwrap_or_default();
                    let mut node = Node::new(Role::Text, text.to_string());
                    node.depth = depth;
                    nodes.push(node.clone());
                    patch.push(&mut node);
                }
            }
            let (mut next, whole) = (patch.finish(), Screen::new(nodes));
            next.share_with(&screen);

            prop_assert_eq!(next.nodes(), whole.nodes());
            prop_assert!((0..whole.nodes().len()).all(|it| next.subtree(it) == whole.subtree(it)));
            prop_assert_eq!(next.reads_as(&screen), whole.reads_as(&screen));
            prop_assert_eq!(next.changes_since(&screen).len(), whole.changes_since(&screen).len());

            screen = next;
            held.extend(is_held.then(|| (screen.clone(), whole)));
        }
        for (screen, whole) in held {
            prop_assert_eq!(screen.nodes(), whole.nodes());
        }
    }
}

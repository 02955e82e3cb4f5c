//! Finds each widget's counterpart in the other build. Their source lines say nothing, as any edit
//! moves those.

use std::time::{Duration, Instant};

use llm_schema::{Node, Screen};
use similar::{Algorithm, DiffTag, capture_diff_slices_deadline};

use super::variance::{portable, reading};
use crate::fingerprint::hash;

/// Two long lists that share nothing would otherwise take time that grows with their square.
const LONGEST_SEARCH: Duration = Duration::from_millis(200);

/// Indices of widgets. Each pair has the base's first.
#[derive(Default)]
pub(super) struct Alignment {
    in_order: Vec<(usize, usize)>,
    /// Those that have changed places with others.
    pub moved: Vec<(usize, usize)>,
    pub removed: Vec<usize>,
    pub added: Vec<usize>,
}

impl Alignment {
    pub fn of(base: &Screen, head: &Screen) -> Self {
        let [old, new] = [base, head].map(widgets);
        let [old_keys, new_keys] = [(&old, base), (&new, head)].map(|(indices, screen)| {
            Vec::from_iter(indices.iter().map(|&index| key(&screen[index])))
        });
        let deadline = Some(Instant::now() + LONGEST_SEARCH);

        let (mut alignment, mut blocks) = (Self::default(), Vec::new());
        for operation in
            capture_diff_slices_deadline(Algorithm::Myers, &old_keys, &new_keys, deadline)
        {
            let (tag, theirs, ours) = operation.as_tag_tuple();
            match tag {
                DiffTag::Equal => alignment
                    .in_order
                    .extend(old[theirs].iter().copied().zip(new[ours].iter().copied())),
                _ => blocks.push((old[theirs].to_vec(), new[ours].to_vec())),
            }
        }
        alignment.pair_moved(&mut blocks, base, head);

        // What is left in one place, with one role, is one widget that reads differently.
        for (mut theirs, ours) in blocks {
            for index in ours {
                match theirs.iter().position(|&other| base[other].role == head[index].role) {
                    Some(place) => alignment.in_order.push((theirs.remove(place), index)),
                    None => alignment.added.push(index),
                }
            }
            alignment.removed.extend(theirs);
        }
        alignment.in_order.sort_unstable_by_key(|&(_, head)| head);
        alignment
    }

    /// Takes from `blocks` the widgets that have gone in one and come in another.
    fn pair_moved(
        &mut self,
        blocks: &mut [(Vec<usize>, Vec<usize>)],
        base: &Screen,
        head: &Screen,
    ) {
        let gone = blocks.iter().flat_map(|(theirs, _)| theirs).rev();
        let mut gone = Vec::from_iter(gone.map(|&index| (key(&base[index]), index)));
        for (_, ours) in &mut *blocks {
            ours.retain(|&index| {
                let wanted = key(&head[index]);
                let place = gone.iter().rposition(|(key, _)| *key == wanted);
                self.moved.extend(place.map(|place| (gone.remove(place).1, index)));
                place.is_none()
            });
        }
        for (theirs, _) in blocks {
            theirs.retain(|index| self.moved.iter().all(|(moved, _)| moved != index));
        }
    }

    pub fn pairs(&self) -> impl Iterator<Item = (usize, usize)> {
        self.in_order.iter().chain(&self.moved).copied()
    }

    pub fn base_of(&self, head: usize) -> Option<usize> {
        self.pairs().find(|&(_, ours)| ours == head).map(|(theirs, _)| theirs)
    }
}

fn widgets(screen: &Screen) -> Vec<usize> {
    (0..screen.nodes().len()).filter(|&index| !screen[index].role.is_layout()).collect()
}

/// A number may differ in a widget that stays the same.
fn key(node: &Node) -> u64 {
    let label = if node.role.is_control() { portable(&node.name) } else { reading(node).into() };
    hash((node.role, label.replace(|c: char| c.is_ascii_digit(), "")))
}

#[cfg(test)]
mod tests {
    use llm_schema::Role;

    use super::*;

    fn align(base: &str, head: &str) -> Alignment {
        let screen = |names: &str| {
            Screen::new(names.split(' ').map(|name| Node::new(Role::Button, name)).collect())
        };
        Alignment::of(&screen(base), &screen(head))
    }

    #[test]
    fn a_renamed_widget_keeps_its_counterpart() {
        let alignment = align("Open Save Quit", "Open Store Quit");
        assert_eq!(Vec::from_iter(alignment.pairs()), [(0, 0), (1, 1), (2, 2)]);
    }

    #[test]
    fn a_moved_widget_is_neither_added_nor_removed() {
        let Alignment { moved, added, removed, .. } =
            align("Open Save Quit Help", "Save Quit Open Help New");
        assert_eq!((moved, added, removed), (vec![(0, 2)], vec![4], vec![]));
    }
}

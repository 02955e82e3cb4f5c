//! Texts that touch on one line, which a person reads as one.

use crate::{Node, Role};

/// The most texts that are joined to the first.
const LONGEST: usize = 12;

/// One way to read a text together with those that touch it.
#[derive(Debug)]
pub struct TextRun {
    /// All the texts.
    pub whole: String,
    /// All but the first.
    pub rest: String,
    /// How many texts there are.
    pub length: usize,
}

impl TextRun {
    /// The ways to read the run that starts at the first of `nodes`, if one does.
    pub fn all(nodes: &[Node]) -> impl Iterator<Item = Self> {
        let pairs: Vec<&[Node; 2]> =
            nodes.array_windows().take(LONGEST).take_while(|[a, b]| touch(a, b)).collect();

        // Cells of a fixed width touch too, although there is room between their letters.
        [false, true].into_iter().filter_map(move |are_cells| {
            let ([first, second], later) = pairs.split_first()?;
            let space = |a, b| if are_cells || gap(a, b) >= 1.0 { " " } else { "" };
            let rest = later
                .iter()
                .fold(text(second).to_owned(), |run, [a, b]| run + space(a, b) + text(b));
            let whole = [text(first), space(first, second), &rest].concat();
            Some(Self { whole, rest, length: pairs.len() + 1 })
        })
    }
}

fn text(node: &Node) -> &str {
    node.output().next().unwrap_or_default()
}

fn gap(a: &Node, b: &Node) -> f32 {
    b.bounds.x - a.bounds.right()
}

fn touch(a: &Node, b: &Node) -> bool {
    let is_word = |node: &Node| matches!(node.role, Role::Text | Role::Link) && node.is_reachable();
    let is_level = a.bounds.y < b.bounds.bottom() && b.bounds.y < a.bounds.bottom();
    is_word(a)
        && is_word(b)
        && a.depth == b.depth
        && is_level
        && (-1.0..=a.bounds.height / 2.0).contains(&gap(a, b))
}

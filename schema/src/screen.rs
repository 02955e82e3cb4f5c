//! Everything that an app shows at one moment.

mod drawn_text;
mod node;
mod rect;
mod role;

pub use drawn_text::DrawnText;
pub(crate) use node::filled;
pub use node::{Naming, Node, Range, Source, Visibility};
pub use rect::Rect;
pub use role::Role;

use std::sync::Arc;
use std::{iter, ops};

/// Everything that an app shows at one moment: a tree of [`Node`]s, stored in reading order.
///
/// A node is addressed by its index in [`nodes`](Self::nodes). Clones share their nodes until
/// one is edited, so they are cheap.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Screen {
    nodes: Arc<Vec<Node>>,
    links: Arc<Vec<Link>>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
struct Link {
    parent: Option<usize>,
    /// One past the last descendant.
    end: usize,
}

impl Screen {
    /// Builds the tree that the depths of `nodes` describe.
    pub fn new(nodes: Vec<Node>) -> Self {
        let mut links: Vec<Link> = Vec::with_capacity(nodes.len());
        let mut open: Vec<usize> = Vec::new();

        for (index, node) in nodes.iter().enumerate() {
            while let Some(closed) = open.pop_if(|top| nodes[*top].depth >= node.depth) {
                links[closed].end = index;
            }
            links.push(Link { parent: open.last().copied(), end: nodes.len() });
            open.push(index);
        }

        Self { nodes: nodes.into(), links: links.into() }
    }

    /// All nodes, each one before its descendants.
    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    /// All nodes, to edit what they say. The tree keeps its shape.
    pub fn nodes_mut(&mut self) -> &mut [Node] {
        Arc::make_mut(&mut self.nodes).as_mut_slice()
    }

    /// Gives up its nodes, unless a clone still shares them.
    #[doc(hidden)]
    pub fn into_unshared_nodes(self) -> Option<Vec<Node>> {
        Arc::into_inner(self.nodes)
    }

    /// The node with this id.
    pub fn get(&self, id: &str) -> Option<&Node> {
        self.nodes.iter().find(|node| !id.is_empty() && node.id == id)
    }

    /// The node that directly holds the one at `index`.
    pub fn parent(&self, index: usize) -> Option<usize> {
        self.links[index].parent
    }

    /// The nodes that hold the one at `index`, nearest first.
    pub fn ancestors(&self, index: usize) -> impl Iterator<Item = usize> {
        iter::successors(self.parent(index), |&index| self.parent(index))
    }

    /// The node at `index` and all that it holds.
    pub fn subtree(&self, index: usize) -> ops::Range<usize> {
        index..self.links[index].end
    }

    /// The nodes that the one at `index` holds directly.
    pub fn children(&self, index: usize) -> impl Iterator<Item = usize> {
        let first = Some(index + 1).filter(|&first| first < self.links[index].end);
        iter::successors(first, |&child| self.next_sibling(child))
    }

    /// The next node with the same parent as the one at `index`.
    pub fn next_sibling(&self, index: usize) -> Option<usize> {
        let Link { parent, end } = self.links[index];
        self.links.get(end).filter(|next| next.parent == parent).map(|_| end)
    }
}

impl ops::Index<usize> for Screen {
    type Output = Node;

    fn index(&self, index: usize) -> &Node {
        &self.nodes[index]
    }
}

#[cfg(feature = "json")]
impl serde::Serialize for Screen {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.nodes().serialize(serializer)
    }
}

#[cfg(feature = "json")]
impl<'de> serde::Deserialize<'de> for Screen {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Vec::deserialize(deserializer).map(Self::new)
    }
}

//! Builds a screen from the one before it, at a cost that follows what has changed.

use std::mem;
use std::sync::Arc;

use super::{Content, Link, Node, Screen, Version};

/// More screens than a driver compares one with.
const MOST_SPARES: usize = 48;

/// Earlier screens, whose memory serves again once nobody else holds them.
#[derive(Debug, Default)]
pub struct Spares(Vec<Screen>);

/// A screen in the making, in reading order. Each node is either kept from its base or pushed.
#[derive(Debug)]
pub struct Patch<'a> {
    base: &'a Screen,
    /// Up to `length` the new nodes, and after those the rest of a spare.
    content: Content,
    length: usize,
    version: Version,
    has_new_shape: bool,
}

impl Spares {
    /// Starts the screen that follows `base`.
    pub fn patch<'a>(&mut self, base: &'a Screen) -> Patch<'a> {
        let unshared = self.0.extract_if(.., |spare| Arc::strong_count(&spare.content) == 1);
        let content = unshared.last().and_then(|spare| Arc::into_inner(spare.content));
        if self.0.len() == MOST_SPARES {
            self.0.remove(0);
        }
        self.0.push(base.clone());

        let mut content = content.unwrap_or_default();
        content.nodes.reserve(base.nodes().len().saturating_sub(content.nodes.len()));
        Patch { base, content, length: 0, version: Version::next(), has_new_shape: false }
    }
}

impl Patch<'_> {
    /// The index of the next node.
    pub fn position(&self) -> usize {
        self.length
    }

    /// Keeps the nodes of the base from here up to `end`, at the indices that they have there.
    ///
    /// # Panics
    ///
    /// If `end` lies before the position, or beyond the base.
    pub fn keep_until(&mut self, end: usize) {
        let base = &*self.base.content;
        for (index, version) in (self.length..).zip(&base.versions[self.length..end]) {
            if self.content.versions.get(index) != Some(version) {
                self.content.put(index, &mut base.nodes[index].clone(), *version);
            }
        }
        self.length = end;
    }

    /// Adds `node`, and leaves an unused one in its place.
    pub fn push(&mut self, node: &mut Node) {
        let old = self.base.nodes().get(self.length);
        self.has_new_shape |= old.is_none_or(|old| old.depth != node.depth);
        self.content.put(self.length, node, self.version);
        self.length += 1;
    }

    /// The screen that ends here.
    pub fn finish(self) -> Screen {
        let Self { base, mut content, length, has_new_shape, .. } = self;
        content.nodes.truncate(length);
        content.versions.truncate(length);

        let links = if has_new_shape || length != base.nodes().len() {
            Link::all(&content.nodes).into()
        } else {
            Arc::clone(&base.links)
        };
        Screen { content: content.into(), links }
    }
}

impl Content {
    fn put(&mut self, index: usize, node: &mut Node, version: Version) {
        if index == self.nodes.len() {
            self.nodes.push(mem::take(node));
            self.versions.push(version);
        } else {
            mem::swap(&mut self.nodes[index], node);
            self.versions[index] = version;
        }
    }
}

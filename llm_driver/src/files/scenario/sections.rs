//! The headings of a file as a tree, each with what stands under it.

use std::iter::Peekable;

use super::blocks::{Block, Blocks};

/// The titles of a section whose bullets come before those of other scenarios, in letters alone.
const SET_UP: [&str; 12] = [
    "setup",
    "setupsteps",
    "testsetup",
    "commonsetup",
    "preparation",
    "precondition",
    "preconditions",
    "prerequisite",
    "prerequisites",
    "background",
    "beforeyoustart",
    "beforeeach",
];

/// A heading, or with level 0 the whole file.
pub(super) struct Section {
    pub level: usize,
    pub line: usize,
    pub title: String,
    /// Those up to the next heading.
    pub blocks: Blocks,
    /// The deeper headings below it.
    pub children: Vec<Section>,
}

impl Section {
    pub fn root(title: String, blocks: Blocks) -> Self {
        Self::read(0, 1, title, &mut blocks.into_iter().peekable())
    }

    fn read(
        level: usize,
        line: usize,
        title: String,
        rest: &mut Peekable<impl Iterator<Item = (usize, Block)>>,
    ) -> Self {
        let mut section = Self { level, line, title, blocks: Vec::new(), children: Vec::new() };
        let is_inside = |(_, block): &(usize, Block)| !matches!(block, Block::Heading(next, _) if *next <= level);

        while let Some((line, block)) = rest.next_if(is_inside) {
            match block {
                Block::Heading(level, title) => {
                    section.children.push(Self::read(level, line, title, rest));
                }
                block => section.blocks.push((line, block)),
            }
        }
        section
    }

    pub fn is_set_up(&self) -> bool {
        let letters = self.title.to_lowercase().replace(|c: char| !c.is_alphabetic(), "");
        self.level > 0 && SET_UP.contains(&letters.as_str())
    }

    pub fn has_bullets(&self) -> bool {
        self.blocks.iter().any(|(_, block)| matches!(block, Block::Bullet(..)))
    }

    pub fn has_fields(&self) -> bool {
        self.blocks.iter().any(|(_, block)| matches!(block, Block::Field(..)))
    }
}

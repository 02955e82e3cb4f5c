//! From the widget tree that is drawn to a [`Screen`].
//!
//! A [`Reader`] walks the widgets as an iced operation and builds a tree of [`Sight`]s, which
//! [`shape`] tidies as it grows. [`Reading::renew`] then works out what is covered, what each control
//! is called, and its id.

#![cfg_attr(not(feature = "remote"), allow(dead_code, unused_imports))]

mod cover;
pub(crate) mod icon;
mod ids;
pub(crate) mod message;
mod names;
mod pool;
mod reader;
mod shape;
mod sight;

pub(crate) use ids::Ids;
pub(crate) use pool::Sight;
pub(crate) use reader::{Reader, close, is_reading, open};
pub(crate) use sight::{Place, Scroll, Seen, rect, rectangle};

use std::mem;

use iced_core::renderer::Headless;
use iced_core::{Font, Pixels, Widget};
use llm_schema::{Format, Node, Screen};

/// A screen, and for each of its nodes what a host needs in order to reach it.
#[derive(Debug, Default)]
pub(crate) struct Reading {
    pub screen: Screen,
    pub places: Vec<Place>,
    /// The screen before. By the next reading nobody else has it, and its memory can serve again.
    former: Screen,
}

impl Reading {
    /// Replaces what was read before with the trees of `roots`.
    pub fn renew(&mut self, roots: impl IntoIterator<Item = Sight>, ids: &mut Ids) {
        let mut nodes = mem::take(&mut self.former).into_unshared_nodes().unwrap_or_default();
        self.places.clear();

        for root in roots {
            flatten(root, 0, &mut nodes, &mut self.places);
        }
        nodes.truncate(self.places.len());

        self.former = mem::replace(&mut self.screen, Screen::new(nodes));
        cover::mark(&mut self.screen, &self.places);
        names::assign(&mut self.screen, &self.places);
        ids.assign(&mut self.screen, &self.places);
    }
}

/// Adds a tree to `places`, and to `nodes` in place of any old ones there.
fn flatten(mut sight: Sight, depth: u16, nodes: &mut Vec<Node>, places: &mut Vec<Place>) {
    let Seen { node, place, message, children, key, .. } = &mut *sight;

    node.depth = depth;
    place.is_wrapped = key.is_some();
    if let Some(message) = message.take() {
        place.purpose = message::purpose(&message);
        if node.action.is_empty() {
            node.action = message::shorten(message);
        }
    }

    match nodes.get_mut(places.len()) {
        Some(old) => mem::swap(old, node),
        None => nodes.push(mem::take(node)),
    }
    places.push(mem::take(place));
    for child in children.drain(..) {
        flatten(child, depth.saturating_add(1), nodes, places);
    }
    sight.recycle();
}

/// One widget that is on no screen, in the classic format.
pub(crate) fn alone(sight: Sight) -> String {
    let mut reading = Reading::default();
    reading.renew(shape::finish(sight), &mut Ids::default());
    reading.screen.text(Format::Classic)
}

/// Adds to `sight` the content of a widget that is on no screen, laid out by a throwaway renderer.
pub(crate) fn detached<Message, Theme, Renderer>(
    mut sight: Sight,
    widget: &mut dyn Widget<Message, Theme, Renderer>,
) -> Sight
where
    Renderer: iced_core::Renderer + Headless,
{
    let create = |backend| {
        futures::executor::block_on(<Renderer as Headless>::new(
            Font::DEFAULT,
            Pixels(16.0),
            backend,
        ))
    };
    if let Some(renderer) = create(Some("tiny-skia")).or_else(|| create(None)) {
        sight.children = mem::take(&mut Reader::apart(widget, &renderer).children);
    }
    sight
}

//! From the widget tree that is drawn to a [`Screen`].
//!
//! A [`Reader`] walks the widgets as an iced operation and builds a tree of [`WidgetNode`]s, which
//! [`shape`] tidies as it grows. [`Reading::renew`] then works out what is covered, what each control
//! is called, and its id.

#![cfg_attr(not(feature = "remote"), allow(dead_code, unused_imports))]

mod cover;
pub(crate) mod icon;
mod ids;
mod insert;
pub(crate) mod message;
pub(crate) mod names;
mod overlays;
mod reader;
mod shape;
mod space;
mod strays;

pub(crate) use ids::Ids;
pub(crate) use insert::insert;
pub(crate) use overlays::dialog;
pub(crate) use reader::{Reader, close, is_reading, open, overlay};
pub(crate) use strays::{Stamp, tolerates_panics};

use std::mem;

use iced_core::renderer::Headless;
use iced_core::{Font, Pixels, Widget};
use llm_schema::{Format, Node, Screen};

use crate::tree::{Place, Scroll, WidgetData, WidgetNode};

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
    pub fn renew(&mut self, roots: impl IntoIterator<Item = WidgetNode>, ids: &mut Ids) {
        let mut nodes = mem::take(&mut self.former).into_unshared_nodes().unwrap_or_default();
        self.places.clear();

        for root in roots {
            flatten(root, 0, &mut nodes, &mut self.places);
        }
        nodes.truncate(self.places.len());

        self.former = mem::replace(&mut self.screen, Screen::new(nodes));
        cover::mark(&mut self.screen, &self.places);
        ids.names.assign(&mut self.screen, &self.places);
        ids.assign(&mut self.screen, &self.places);
    }
}

/// Adds a tree to `places`, and to `nodes` in place of any old ones there.
fn flatten(mut widget: WidgetNode, depth: u16, nodes: &mut Vec<Node>, places: &mut Vec<Place>) {
    let WidgetData { node, place, message, children, key, .. } = &mut *widget;

    node.depth = depth;
    place.is_wrapped = key.is_some();
    if let Some(message) = message.take() {
        place.purpose = message::purpose(&message);
        if node.action.is_empty() {
            node.action = message::shorten(message.clone());
        }
        place.message = message;
    }

    match nodes.get_mut(places.len()) {
        Some(old) => mem::swap(old, node),
        None => nodes.push(mem::take(node)),
    }
    places.push(mem::take(place));
    for child in children.drain(..) {
        flatten(child, depth.saturating_add(1), nodes, places);
    }
    widget.recycle();
}

/// One widget that is on no screen, in the classic format.
pub(crate) fn alone(widget: WidgetNode) -> String {
    let mut reading = Reading::default();
    reading.renew(shape::finish(widget), &mut Ids::default());
    reading.screen.text(Format::Classic)
}

/// Adds to `node` the content of a widget that is on no screen, laid out by a throwaway renderer.
pub(crate) fn detached<Message, Theme, Renderer>(
    mut widget: WidgetNode,
    content: &mut dyn Widget<Message, Theme, Renderer>,
) -> WidgetNode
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
        widget.children = mem::take(&mut Reader::apart(content, &renderer).children);
    }
    widget
}

//! From the widget tree that is drawn to a [`Screen`].
//!
//! A [`Reader`] walks the widgets as an iced operation and builds a tree of [`Sight`]s, which
//! [`shape`] tidies as it grows. [`Reading::new`] then works out what is covered, what each control
//! is called, and its id.

#![cfg_attr(not(feature = "remote"), allow(dead_code, unused_imports))]

mod cover;
pub(crate) mod icon;
mod ids;
pub(crate) mod message;
mod names;
mod reader;
mod shape;
mod sight;

pub(crate) use ids::Ids;
pub(crate) use reader::{Reader, close, is_reading, open};
pub(crate) use sight::{Place, Scroll, Sight, rect, rectangle};

use iced_core::renderer::Headless;
use iced_core::{Font, Pixels, Widget};
use llm_schema::{Format, Node, Screen};

/// A screen, and for each of its nodes what a host needs in order to reach it.
#[derive(Debug, Default)]
pub(crate) struct Reading {
    pub screen: Screen,
    pub places: Vec<Place>,
}

impl Reading {
    pub fn new(roots: impl IntoIterator<Item = Sight>, ids: &mut Ids) -> Self {
        let (mut nodes, mut places) = (Vec::new(), Vec::new());

        for mut root in roots {
            let mut count = 0;
            root.visit(&mut |_| count += 1);
            nodes.reserve(count);
            places.reserve(count);

            cover::mark(&mut root);
            flatten(root, 0, &mut nodes, &mut places);
        }

        let mut screen = Screen::new(nodes);
        names::assign(&mut screen, &places);
        ids.assign(&mut screen, &places);
        Self { screen, places }
    }
}

fn flatten(sight: Sight, depth: u16, nodes: &mut Vec<Node>, places: &mut Vec<Place>) {
    let Sight { mut node, mut place, message, children, key, .. } = sight;

    node.depth = depth;
    place.is_wrapped = key.is_some();
    if let Some(message) = message {
        place.purpose = message::purpose(&message);
        if node.action.is_empty() {
            node.action = message::shorten(message);
        }
    }

    nodes.push(*node);
    places.push(place);
    for child in children {
        flatten(child, depth.saturating_add(1), nodes, places);
    }
}

/// One widget that is on no screen, in the classic format.
pub(crate) fn alone(sight: Sight) -> String {
    let mut shaped = Vec::new();
    shape::finish(sight, &mut shaped);
    Reading::new(shaped, &mut Ids::default()).screen.text(Format::Classic)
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
        sight.children = Reader::apart(widget, &renderer).children;
    }
    sight
}

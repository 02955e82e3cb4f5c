//! How a wrapper stands in for a native widget and tells a reader what it is.
//!
//! A wrapper is a struct with three fields: the `native` widget, the `facts` that the native one
//! keeps private, and an [`About`]. It implements [`Wrapper`], and the macros write the rest.

mod about;
mod anonymous;
mod macros;
mod overlay;
pub(crate) mod paragraphs;
pub(crate) mod probe;

pub(crate) use self::overlay::OverlayWrapper;
pub(crate) use about::About;
pub(crate) use anonymous::Anonymous;
pub(crate) use macros::{conversions, delegate, forward, llm_methods};
pub(crate) use paragraphs::Label;

use iced_core::overlay::Element as Overlay;
use iced_core::widget::Tree;
use iced_core::{Event, Layout, Rectangle, Vector};

use crate::tree::WidgetNode;

/// Turns a native menu into one that a reader can see, given the height of its owner.
pub(crate) type Menu<'a, M, T, R> =
    Box<dyn FnOnce(Overlay<'a, M, T, R>, f32) -> Overlay<'a, M, T, R> + 'a>;

/// What is special about one kind of wrapper.
pub(crate) trait Wrapper<Message, Theme, Renderer> {
    /// Whether a probe must pass through to the widgets within. Where there are none, it is kept
    /// from the native widget, which may run the app's code on any event.
    const HOLDS_WIDGETS: bool = false;

    /// What the widget is, as far as its builders tell.
    fn describe(&self) -> WidgetNode;

    /// Adds what only the live widget knows.
    fn inspect(&mut self, _: &mut WidgetNode, _: &mut Tree, _: Layout<'_>, _: &Renderer) {}

    /// The message that a click sends, where it is known without running the app's code.
    fn message(&self) -> Option<Message> {
        None
    }

    /// The event on which a probe for messages goes on to the native widget, if not on this one.
    fn carrier(&self, _: &Event) -> Option<Event> {
        None
    }

    /// Learns its bounds, the viewport and how far it has scrolled, just before it is described.
    fn locate(&mut self, _bounds: Rectangle, _viewport: Rectangle, _offset: Vector) {}

    /// Describes its overlay, if that is a menu. See [`OverlayWrapper::menu`].
    fn menu<'b>(&self, _: &Tree) -> Option<Menu<'b, Message, Theme, Renderer>>
    where
        Self: 'b,
    {
        None
    }

    /// Where the native widget keeps a text that it shapes. See [`paragraphs`].
    fn paragraph(&self) -> Option<Label> {
        None
    }

    /// Hands the native widget whatever the builders held back. It may be called many times.
    fn prepare(&mut self) {}
}

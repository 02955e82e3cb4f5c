//! Canvases. Reading one never runs its program's `update`.
//!
//! The headless host also shows the text that a canvas draws. `click at X,Y` reaches any point.

#[doc(no_inline)]
pub use iced_widget::canvas::*;

use iced_core::Length;
use iced_widget::Canvas as Native;
use iced_widget::graphics::geometry;
use llm_schema::Role;

use crate::read;
use crate::tree::WidgetNode;
use crate::wrapper::{About, Wrapper, conversions, delegate, forward, llm_methods};

/// A surface for 2D graphics. See [iced's](iced_widget::Canvas).
#[derive(Debug)]
pub struct Canvas<P, Message, Theme = crate::Theme, Renderer = crate::Renderer>
where
    Renderer: geometry::Renderer,
    P: Program<Message, Theme, Renderer>,
{
    native: Native<P, Message, Theme, Renderer>,
    about: About,
}

/// Creates a [`Canvas`] that `program` draws.
#[track_caller]
pub fn canvas<P, Message, Theme, Renderer>(program: P) -> Canvas<P, Message, Theme, Renderer>
where
    Renderer: geometry::Renderer,
    P: Program<Message, Theme, Renderer>,
{
    Canvas::new(program)
}

impl<P, Message, Theme, Renderer> Canvas<P, Message, Theme, Renderer>
where
    Renderer: geometry::Renderer,
    P: Program<Message, Theme, Renderer>,
{
    /// Creates a canvas that `program` draws.
    #[track_caller]
    pub fn new(program: P) -> Self {
        Self { native: Native::new(program), about: About::here() }
    }

    forward! { iced_widget::Canvas:
        fn width(width: impl Into<Length>);
        fn height(height: impl Into<Length>);
    }

    llm_methods!(id, llm_name, into_element);

    /// This canvas alone, in the `classic` format.
    pub fn as_llm_text(&self) -> String {
        read::alone(self.about.annotate(WidgetNode::new(Role::Canvas)))
    }
}

impl<P, Message, Theme, Renderer> Wrapper<Message, Theme, Renderer>
    for Canvas<P, Message, Theme, Renderer>
where
    Renderer: geometry::Renderer,
    P: Program<Message, Theme, Renderer>,
{
    fn describe(&self) -> WidgetNode {
        WidgetNode::new(Role::Canvas)
    }
}

delegate! {
    ['a, P, Message, Theme, Renderer] Canvas<P, Message, Theme, Renderer>
    where Renderer: geometry::Renderer, P: Program<Message, Theme, Renderer>
}

conversions! {
    without facts
    [P, Message, Theme, Renderer] Canvas<P, Message, Theme, Renderer>, Native<P, Message, Theme, Renderer>
    where Renderer: geometry::Renderer, P: Program<Message, Theme, Renderer>
}

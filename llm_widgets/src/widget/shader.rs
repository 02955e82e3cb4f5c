//! Custom shaders, which read as canvases. Reading one never runs its program's `update`.

#[doc(no_inline)]
pub use iced_widget::shader::*;

use iced_core::Length;
use iced_widget::Shader as Native;
use iced_widget::renderer::wgpu::primitive;
use llm_schema::Role;

use crate::read;
use crate::tree::WidgetNode;
use crate::wrapper::{About, Wrapper, conversions, delegate, forward, llm_methods};

/// A surface that a custom shader draws. See [iced's](iced_widget::Shader).
pub struct Shader<Message, P: Program<Message>> {
    native: Native<Message, P>,
    about: About,
}

/// Creates a [`Shader`] that `program` draws.
#[track_caller]
pub fn shader<Message, P>(program: P) -> Shader<Message, P>
where
    P: Program<Message>,
{
    Shader::new(program)
}

impl<Message, P: Program<Message>> Shader<Message, P> {
    /// Creates a surface that `program` draws.
    #[track_caller]
    pub fn new(program: P) -> Self {
        Self { native: Native::new(program), about: About::here() }
    }

    forward! { iced_widget::Shader:
        fn width(width: impl Into<Length>);
        fn height(height: impl Into<Length>);
    }

    llm_methods!(id, llm_name, into_element);

    /// This surface alone, in the `classic` format.
    pub fn as_llm_text(&self) -> String {
        read::alone(self.about.annotate(WidgetNode::new(Role::Canvas)))
    }
}

impl<P: Program<Message>, Message, Theme, Renderer> Wrapper<Message, Theme, Renderer>
    for Shader<Message, P>
{
    fn describe(&self) -> WidgetNode {
        WidgetNode::new(Role::Canvas)
    }
}

delegate! {
    ['a, P, Message, Theme, Renderer] Shader<Message, P>
    where P: Program<Message>, Renderer: primitive::Renderer
}

conversions!(without facts [Message, P: Program<Message>] Shader<Message, P>, Native<Message, P>);

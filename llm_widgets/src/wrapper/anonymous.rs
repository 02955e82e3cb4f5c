use iced_core::Element;

use super::{About, delegate};

/// The wrapper of a widget whose type iced keeps private. Its `Facts` tell which one that is.
pub(crate) struct Anonymous<'a, Facts, Message, Theme, Renderer> {
    native: Element<'a, Message, Theme, Renderer>,
    pub facts: Facts,
    about: About,
}

impl<'a, Facts, Message, Theme, Renderer> Anonymous<'a, Facts, Message, Theme, Renderer> {
    #[track_caller]
    pub fn new(native: impl Into<Element<'a, Message, Theme, Renderer>>, facts: Facts) -> Self {
        Self { native: native.into(), facts, about: About::here() }
    }
}

delegate! {
    |this| (this.native.as_widget(), this.native.as_widget_mut(), this.native)
    ['a, Facts, Message, Theme, Renderer] Anonymous<'a, Facts, Message, Theme, Renderer>
    where
        Anonymous<'a, Facts, Message, Theme, Renderer>: Wrapper<Message, Theme, Renderer>,
        Renderer: iced_core::Renderer
}

//! Images that the wheel zooms and a drag pans.

#[doc(no_inline)]
pub use iced_widget::image::viewer::*;

use iced_core::widget::Tree;
use iced_core::{ContentFit, Layout, Length, Pixels, image};
use iced_widget::image::Viewer as Native;

use super::file;
use crate::read;
use crate::tree::WidgetNode;
use crate::wrapper::{About, Wrapper, conversions, delegate, forward, llm_methods};

/// An image that can be zoomed and panned. See [iced's](iced_widget::image::Viewer).
pub struct Viewer<Handle> {
    native: Native<Handle>,
    about: About,
}

impl<Handle> Viewer<Handle> {
    /// Creates a viewer.
    #[track_caller]
    pub fn new<T: Into<Handle>>(handle: T) -> Self {
        Self { native: Native::new(handle), about: About::here() }
    }

    forward! { iced_widget::image::Viewer:
        fn filter_method(filter_method: image::FilterMethod);
        fn content_fit(content_fit: ContentFit);
        fn padding(padding: impl Into<Pixels>);
        fn width(width: impl Into<Length>);
        fn height(height: impl Into<Length>);
        fn max_scale(max_scale: f32);
        fn min_scale(min_scale: f32);
        fn scale_step(scale_step: f32);
    }

    llm_methods!(id, llm_name, into_element);

    /// This viewer alone, in the `classic` format. Only on a screen is it named by its file.
    pub fn as_llm_text(&self) -> String {
        read::alone(self.about.annotate(widget()))
    }
}

/// Unlike a plain image, a viewer is operated, so it always needs a name.
fn widget() -> WidgetNode {
    let mut widget = WidgetNode::picture("Image viewer");
    widget.place.takes_wheel = true;
    widget
}

impl<Message, Theme, Renderer, Handle> Wrapper<Message, Theme, Renderer> for Viewer<Handle>
where
    Renderer: image::Renderer<Handle = Handle>,
    Handle: Clone,
{
    fn describe(&self) -> WidgetNode {
        widget()
    }

    fn inspect(
        &mut self,
        widget: &mut WidgetNode,
        tree: &mut Tree,
        _: Layout<'_>,
        renderer: &Renderer,
    ) {
        if let Some(stem) = file::stem(&mut self.native, tree, renderer) {
            widget.place.purpose = stem;
        }
    }
}

delegate! {
    ['a, Message, Theme, Renderer, Handle] Viewer<Handle>
    where Renderer: image::Renderer<Handle = Handle>, Handle: Clone
}

conversions!(without facts [Handle] Viewer<Handle>, Native<Handle>);

//! Raster images, which are named by their files.

#[doc(no_inline)]
pub use native::widget::image::*;

mod file;
pub mod viewer;

pub use viewer::Viewer;

use iced_core::widget::Tree;
use iced_core::{ContentFit, Layout, Length, Rectangle, Rotation, border, image};
use iced_widget::Image as Native;
use llm_schema::Role;

use crate::read;
use crate::tree::WidgetNode;
use crate::wrapper::{About, Wrapper, conversions, delegate, forward, llm_methods};

/// A raster image. See [iced's](iced_widget::Image).
pub struct Image<Handle = image::Handle> {
    native: Native<Handle>,
    about: About,
}

/// Creates an [`Image`].
#[track_caller]
pub fn image<Handle>(handle: impl Into<Handle>) -> Image<Handle> {
    Image::new(handle)
}

/// Creates a [`Viewer`].
#[track_caller]
pub fn viewer<Handle>(handle: Handle) -> Viewer<Handle> {
    Viewer::new(handle)
}

impl<Handle> Image<Handle> {
    /// Creates an image.
    #[track_caller]
    pub fn new(handle: impl Into<Handle>) -> Self {
        Self { native: Native::new(handle), about: About::here() }
    }

    forward! { iced_widget::Image:
        fn width(width: impl Into<Length>);
        fn height(height: impl Into<Length>);
        fn expand(expand: bool);
        fn content_fit(content_fit: ContentFit);
        fn filter_method(filter_method: FilterMethod);
        fn rotation(rotation: impl Into<Rotation>);
        fn opacity(opacity: impl Into<f32>);
        fn scale(scale: impl Into<f32>);
        fn crop(region: Rectangle<u32>);
        fn border_radius(border_radius: impl Into<border::Radius>);
    }

    llm_methods!(id, llm_name, into_element);

    /// This image alone, in the `classic` format. Only on a screen is it named by its file.
    pub fn as_llm_text(&self) -> String {
        read::alone(self.about.annotate(WidgetNode::new(Role::Image)))
    }
}

impl<Message, Theme, Renderer, Handle> Wrapper<Message, Theme, Renderer> for Image<Handle>
where
    Renderer: image::Renderer<Handle = Handle>,
    Handle: Clone,
{
    fn describe(&self) -> WidgetNode {
        WidgetNode::new(Role::Image)
    }

    fn inspect(
        &mut self,
        widget: &mut WidgetNode,
        tree: &mut Tree,
        _: Layout<'_>,
        renderer: &Renderer,
    ) {
        widget.place.purpose = file::stem(&mut self.native, tree, renderer).unwrap_or_default();
    }
}

delegate! {
    ['a, Message, Theme, Renderer, Handle] Image<Handle>
    where Renderer: image::Renderer<Handle = Handle>, Handle: Clone
}

conversions!(without facts [Handle] Image<Handle>, Native<Handle>);

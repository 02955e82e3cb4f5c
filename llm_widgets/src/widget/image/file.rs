//! Finds the file that an image widget shows.
//!
//! The widget's handle is private, and of any type. But the widget shows it to the renderer that
//! lays it out, and a renderer can turn it into iced's own handle, which has the path.

use std::cell::Cell;

use iced_core::image::{self, Allocation, Error, Handle};
use iced_core::widget::Tree;
use iced_core::{Background, Rectangle, Size, Transformation, Widget, layout, renderer};

/// The name, without its extension, of the file that `widget` shows, if that can be loaded.
pub(super) fn stem<'r, Renderer: image::Renderer>(
    widget: &mut impl Widget<(), (), Listener<'r, Renderer>>,
    tree: &mut Tree,
    renderer: &'r Renderer,
) -> Option<String> {
    let listener = Listener { renderer, loaded: Cell::new(None) };
    widget.layout(tree, &listener, &layout::Limits::NONE);

    match listener.loaded.take()?.handle() {
        Handle::Path(_, path) => Some(path.file_stem()?.to_string_lossy().into_owned()),
        _ => None,
    }
}

/// A renderer that draws nothing, and keeps the image that it is asked to measure.
pub(super) struct Listener<'r, Renderer> {
    renderer: &'r Renderer,
    loaded: Cell<Option<Allocation>>,
}

impl<Renderer: image::Renderer> image::Renderer for Listener<'_, Renderer> {
    type Handle = Renderer::Handle;

    fn load_image(&self, handle: &Self::Handle) -> Result<Allocation, Error> {
        self.renderer.load_image(handle)
    }

    fn measure_image(&self, handle: &Self::Handle) -> Option<Size<u32>> {
        let size = self.renderer.measure_image(handle)?;
        self.loaded.set(self.load_image(handle).ok());
        Some(size)
    }

    fn draw_image(&mut self, _: image::Image<Self::Handle>, _: Rectangle, _: Rectangle) {}
}

impl<Renderer> iced_core::Renderer for Listener<'_, Renderer> {
    fn start_layer(&mut self, _: Rectangle) {}

    fn end_layer(&mut self) {}

    fn start_transformation(&mut self, _: Transformation) {}

    fn end_transformation(&mut self) {}

    fn fill_quad(&mut self, _: renderer::Quad, _: impl Into<Background>) {}

    fn reset(&mut self, _: Rectangle) {}

    fn allocate_image(
        &mut self,
        _: &Handle,
        callback: impl FnOnce(Result<Allocation, Error>) + Send + 'static,
    ) {
        callback(Err(Error::Unsupported));
    }
}

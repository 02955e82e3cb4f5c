//! What a renderer has been told to draw, where it is the one that draws without a GPU.

use std::any::Any;
use std::cell::Cell;

use iced_tiny_skia::Layer;
use iced_widget::renderer::fallback;

thread_local! {
    /// How many layers there were when the last view had been drawn, before its overlays.
    static OF_VIEW: Cell<usize> = const { Cell::new(0) };
}

/// The layers of one window, from the bottom up.
#[derive(Clone, Copy)]
pub(super) struct Layers<'a> {
    pub all: &'a [Layer],
    /// How many of them the view has drawn. The rest are its overlays'.
    pub of_view: usize,
}

impl<'a> Layers<'a> {
    /// Those that `renderer` holds, just after it has drawn a window.
    pub fn of(renderer: &'a mut dyn Any) -> Self {
        let all = painted(renderer);
        Self { all, of_view: OF_VIEW.get().min(all.len()) }
    }

    pub fn overlays(self) -> &'a [Layer] {
        &self.all[self.of_view..]
    }
}

/// Notes that all which `renderer` draws from now on is an overlay.
pub(super) fn end_view(renderer: &mut dyn Any) {
    OF_VIEW.set(painted(renderer).len());
}

fn painted(renderer: &mut dyn Any) -> &[Layer] {
    if renderer.is::<iced_tiny_skia::Renderer>() {
        return renderer.downcast_mut::<iced_tiny_skia::Renderer>().map_or(&[], Painter::painted);
    }
    renderer.downcast_mut::<iced_widget::Renderer>().map_or(&[], Painter::painted)
}

/// Which renderer iced's is depends on features that any crate in the build may have turned on.
trait Painter {
    fn painted(&mut self) -> &[Layer];
}

impl Painter for iced_tiny_skia::Renderer {
    fn painted(&mut self) -> &[Layer] {
        self.layers()
    }
}

impl<Gpu> Painter for fallback::Renderer<Gpu, iced_tiny_skia::Renderer> {
    fn painted(&mut self) -> &[Layer] {
        match self {
            Self::Primary(_) => &[],
            Self::Secondary(renderer) => renderer.layers(),
        }
    }
}

//! Grids of panes. `drag` moves a pane by its title bar, and a splitter to resize the panes.

#[doc(no_inline)]
pub use iced_widget::pane_grid::*;

mod nodes;

use iced_core::widget::Tree;
use iced_core::{Layout, Length, Pixels, Point};
use iced_widget::PaneGrid as Native;
use llm_schema::Role;

use crate::tree::WidgetNode;
use crate::wrapper::{About, Wrapper, conversions, delegate, forward, llm_methods};

/// iced's least size of a pane, unless the app sets another.
const MIN_SIZE: f32 = 50.0;

/// Panes that can be resized and rearranged. See [iced's](iced_widget::PaneGrid).
pub struct PaneGrid<'a, Message, Theme = crate::Theme, Renderer = crate::Renderer>
where
    Theme: Catalog,
    Renderer: iced_core::Renderer,
{
    native: Native<'a, Message, Theme, Renderer>,
    facts: Facts<'a>,
    about: About,
}

#[derive(Default)]
struct Facts<'a> {
    /// How the grid is split, unless one pane fills it.
    splits: Option<&'a Node>,
    spacing: f32,
    min_size: Option<f32>,
    /// How much wider than the spacing a split is to the pointer, if it can be dragged.
    leeway: Option<f32>,
}

/// Creates a [`PaneGrid`] that shows what `view` makes of each pane of `state`.
#[track_caller]
pub fn pane_grid<'a, T, Message, Theme, Renderer>(
    state: &'a State<T>,
    view: impl Fn(Pane, &'a T, bool) -> Content<'a, Message, Theme, Renderer>,
) -> PaneGrid<'a, Message, Theme, Renderer>
where
    Theme: Catalog,
    Renderer: iced_core::Renderer,
{
    PaneGrid::new(state, view)
}

impl<'a, Message, Theme, Renderer> PaneGrid<'a, Message, Theme, Renderer>
where
    Theme: Catalog,
    Renderer: iced_core::Renderer,
{
    /// Creates a grid that shows what `view` makes of each pane, and of whether it is maximized.
    #[track_caller]
    pub fn new<T>(
        state: &'a State<T>,
        view: impl Fn(Pane, &'a T, bool) -> Content<'a, Message, Theme, Renderer>,
    ) -> Self {
        let splits = state.maximized().is_none().then(|| state.layout());
        Self {
            native: Native::new(state, view),
            facts: Facts { splits, ..Facts::default() },
            about: About::here(),
        }
    }

    /// Sets the gap between panes.
    pub fn spacing(mut self, amount: impl Into<Pixels>) -> Self {
        self.facts.spacing = amount.into().0;
        self.native = self.native.spacing(self.facts.spacing);
        self
    }

    /// Sets the least width and height of a pane.
    pub fn min_size(mut self, min_size: impl Into<Pixels>) -> Self {
        self.native = self.native.min_size(*self.facts.min_size.insert(min_size.into().0));
        self
    }

    /// Lets the splits be dragged, from up to `leeway` beyond the spacing.
    pub fn on_resize<F>(mut self, leeway: impl Into<Pixels>, f: F) -> Self
    where
        F: 'a + Fn(ResizeEvent) -> Message,
    {
        self.native = self.native.on_resize(*self.facts.leeway.insert(leeway.into().0), f);
        self
    }

    forward! { iced_widget::PaneGrid:
        fn width(width: impl Into<Length>);
        fn height(height: impl Into<Length>);
        fn on_click[F](f: F) where [F: 'a + Fn(Pane) -> Message];
        fn on_drag[F](f: F) where [F: 'a + Fn(DragEvent) -> Message];
        fn style(style: impl Fn(&Theme) -> Style + 'a) where [<Theme as Catalog>::Class<'a>: From<StyleFn<'a, Theme>>];
        #[cfg(feature = "advanced")]
        fn class(class: impl Into<<Theme as Catalog>::Class<'a>>);
    }

    llm_methods!(id, llm_name, into_element);
}

impl<Message, Theme, Renderer> Wrapper<Message, Theme, Renderer>
    for PaneGrid<'_, Message, Theme, Renderer>
where
    Theme: Catalog,
    Renderer: iced_core::Renderer,
{
    const HOLDS_WIDGETS: bool = true;

    fn describe(&self) -> WidgetNode {
        WidgetNode::new(Role::Grid)
    }

    fn inspect(
        &mut self,
        widget: &mut WidgetNode,
        tree: &mut Tree,
        layout: Layout<'_>,
        _: &Renderer,
    ) {
        let Facts { splits, spacing, min_size, leeway } = self.facts;

        for (pane, tree) in layout.children().zip(&tree.children) {
            // The panes behind a maximized one have no size.
            if pane.bounds().area() > 0.0 {
                widget.adopt(nodes::pane(pane, tree));
            }
        }

        if let Some((splits, leeway)) = splits.zip(leeway) {
            let (size, origin) = (layout.bounds().size(), layout.position() - Point::ORIGIN);
            let regions = splits.split_regions(spacing, min_size.unwrap_or(MIN_SIZE), size);

            for (split, (axis, region, ratio)) in regions {
                let line = axis.split_line_bounds(region, ratio, spacing + leeway);
                widget.adopt(nodes::splitter(split, line + origin, ratio));
            }
        }
    }
}

delegate! {
    ['a, Message, Theme, Renderer] PaneGrid<'a, Message, Theme, Renderer>
    where Theme: Catalog, Renderer: iced_core::Renderer
}

conversions! {
    ['a, Message, Theme, Renderer] PaneGrid<'a, Message, Theme, Renderer>, Native<'a, Message, Theme, Renderer>
    where Theme: Catalog, Renderer: iced_core::Renderer
}

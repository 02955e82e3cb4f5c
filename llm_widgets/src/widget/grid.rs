//! Grids, which read as one child for each cell.

#[doc(no_inline)]
pub use iced_widget::grid::*;

use iced_core::widget::Tree;
use iced_core::{Element, Layout, Pixels};
use iced_widget::Grid as Native;
use llm_schema::Role;

use crate::tree::WidgetNode;
use crate::wrapper::{About, Wrapper, conversions, delegate, forward, llm_methods};

/// Cells of one size, in as many rows as they need. See [iced's](iced_widget::Grid).
pub struct Grid<'a, Message, Theme = crate::Theme, Renderer = crate::Renderer> {
    native: Native<'a, Message, Theme, Renderer>,
    about: About,
}

/// Creates a [`Grid`] of `children`.
#[track_caller]
pub fn grid<'a, Message, Theme, Renderer>(
    children: impl IntoIterator<Item = Element<'a, Message, Theme, Renderer>>,
) -> Grid<'a, Message, Theme, Renderer>
where
    Renderer: iced_core::Renderer,
{
    Grid::with_children(children)
}

/// Creates a [`Grid`](crate::widget::Grid) of the given children.
#[doc(hidden)]
#[macro_export]
macro_rules! __grid {
    ($($child:expr),* $(,)?) => {
        $crate::widget::Grid::with_children([$($crate::Element::from($child)),*])
    };
}

impl<'a, Message, Theme, Renderer> Grid<'a, Message, Theme, Renderer>
where
    Renderer: iced_core::Renderer,
{
    /// Creates an empty grid.
    #[track_caller]
    pub fn new() -> Self {
        Native::new().into()
    }

    /// Creates an empty grid with room for `capacity` children.
    #[track_caller]
    pub fn with_capacity(capacity: usize) -> Self {
        Native::with_capacity(capacity).into()
    }

    /// Creates a grid of `children`.
    #[track_caller]
    pub fn with_children(
        children: impl IntoIterator<Item = Element<'a, Message, Theme, Renderer>>,
    ) -> Self {
        Native::with_children(children).into()
    }

    /// Creates a grid that takes over `children`.
    #[track_caller]
    pub fn from_vec(children: Vec<Element<'a, Message, Theme, Renderer>>) -> Self {
        Native::from_vec(children).into()
    }

    forward! { iced_widget::Grid:
        fn spacing(amount: impl Into<Pixels>);
        fn width(width: impl Into<Pixels>);
        fn height(height: impl Into<Sizing>);
        fn columns(column: usize);
        fn fluid(max_width: impl Into<Pixels>);
        fn push(child: impl Into<Element<'a, Message, Theme, Renderer>>);
        fn push_maybe(child: Option<impl Into<Element<'a, Message, Theme, Renderer>>>);
        fn extend(children: impl IntoIterator<Item = Element<'a, Message, Theme, Renderer>>);
    }

    llm_methods!(id, llm_name, into_element);
}

impl<Message, Theme, Renderer> Default for Grid<'_, Message, Theme, Renderer>
where
    Renderer: iced_core::Renderer,
{
    #[track_caller]
    fn default() -> Self {
        Self::new()
    }
}

impl<'a, Message, Theme, Renderer> FromIterator<Element<'a, Message, Theme, Renderer>>
    for Grid<'a, Message, Theme, Renderer>
where
    Renderer: iced_core::Renderer,
{
    #[track_caller]
    fn from_iter<T: IntoIterator<Item = Element<'a, Message, Theme, Renderer>>>(iter: T) -> Self {
        Self::with_children(iter)
    }
}

impl<Message, Theme, Renderer> Wrapper<Message, Theme, Renderer>
    for Grid<'_, Message, Theme, Renderer>
{
    const HOLDS_WIDGETS: bool = true;

    fn describe(&self) -> WidgetNode {
        WidgetNode::new(Role::Grid)
    }

    fn inspect(&mut self, widget: &mut WidgetNode, _: &mut Tree, layout: Layout<'_>, _: &Renderer) {
        widget.divide(layout);
    }
}

delegate! {
    ['a, Message, Theme, Renderer] Grid<'a, Message, Theme, Renderer>
    where Renderer: iced_core::Renderer
}

conversions! {
    without facts
    ['a, Message, Theme, Renderer] Grid<'a, Message, Theme, Renderer>, Native<'a, Message, Theme, Renderer>
}

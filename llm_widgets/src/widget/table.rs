//! Tables, which read as a row of headers and then one row of cells for each of theirs.

#[doc(no_inline)]
pub use iced_widget::table::*;

use iced_core::widget::Tree;
use iced_core::{Layout, Length, Pixels};
use iced_widget::table::Table as Native;
use llm_schema::Role;

use crate::tree::WidgetNode;
use crate::wrapper::{About, Wrapper, conversions, delegate, forward, llm_methods};

/// A table. See [iced's](iced_widget::table::Table).
pub struct Table<'a, Message, Theme = crate::Theme, Renderer = crate::Renderer>
where
    Theme: Catalog,
{
    native: Native<'a, Message, Theme, Renderer>,
    facts: Facts,
    about: About,
}

#[derive(Default)]
struct Facts {
    columns: usize,
}

/// Creates a [`Table`] that shows each of `rows` in each of `columns`.
#[track_caller]
pub fn table<'a, 'b, T, Message, Theme, Renderer>(
    columns: impl IntoIterator<Item = Column<'a, 'b, T, Message, Theme, Renderer>>,
    rows: impl IntoIterator<Item = T>,
) -> Table<'a, Message, Theme, Renderer>
where
    T: Clone,
    Theme: Catalog,
    Renderer: iced_core::Renderer,
{
    Table::new(columns, rows)
}

impl<'a, Message, Theme, Renderer> Table<'a, Message, Theme, Renderer>
where
    Theme: Catalog,
    Renderer: iced_core::Renderer,
{
    /// Creates a table that shows each of `rows` in each of `columns`.
    #[track_caller]
    pub fn new<'b, T>(
        columns: impl IntoIterator<Item = Column<'a, 'b, T, Message, Theme, Renderer>>,
        rows: impl IntoIterator<Item = T>,
    ) -> Self
    where
        T: Clone,
    {
        let mut facts = Facts::default();
        let native = Native::new(columns.into_iter().inspect(|_| facts.columns += 1), rows);

        Self { native, facts, about: About::here() }
    }

    forward! { iced_widget::table::Table:
        fn width(width: impl Into<Length>);
        fn padding(padding: impl Into<Pixels>);
        fn padding_x(padding: impl Into<Pixels>);
        fn padding_y(padding: impl Into<Pixels>);
        fn separator(separator: impl Into<Pixels>);
        fn separator_x(separator: impl Into<Pixels>);
        fn separator_y(separator: impl Into<Pixels>);
    }

    llm_methods!(id, llm_name, into_element);
}

impl<Message, Theme: Catalog, Renderer> Wrapper<Message, Theme, Renderer>
    for Table<'_, Message, Theme, Renderer>
{
    const HOLDS_WIDGETS: bool = true;

    fn describe(&self) -> WidgetNode {
        // A table that was converted from a native one does not tell where its rows end.
        WidgetNode::new(if self.facts.columns == 0 { Role::Group } else { Role::Table })
    }

    fn inspect(&mut self, widget: &mut WidgetNode, _: &mut Tree, layout: Layout<'_>, _: &Renderer) {
        if self.facts.columns > 0 {
            widget.divide(layout);
            widget.columns = self.facts.columns;
        }
    }
}

delegate! {
    ['a, Message, Theme, Renderer] Table<'a, Message, Theme, Renderer>
    where Theme: Catalog, Renderer: iced_core::Renderer
}

conversions! {
    ['a, Message, Theme, Renderer] Table<'a, Message, Theme, Renderer>, Native<'a, Message, Theme, Renderer>
    where Theme: Catalog
}

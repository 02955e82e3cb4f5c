//! Rows and columns that are built from collections, whose children come and go.
//!
//! A control in one is known by its item from the start: `#remove-milk`, even while Milk is alone.

use iced_core::Element;
use iced_widget::{Column, Row, keyed};

use crate::tree::Items;

/// Creates a [`Column`] of `children`.
pub fn column<'a, Message, Theme, Renderer>(
    children: impl IntoIterator<Item = Element<'a, Message, Theme, Renderer>>,
) -> Column<'a, Message, Theme, Renderer>
where
    Renderer: iced_core::Renderer,
{
    Column::with_children(Items(children.into_iter()))
}

/// Creates a [`Row`] of `children`.
pub fn row<'a, Message, Theme, Renderer>(
    children: impl IntoIterator<Item = Element<'a, Message, Theme, Renderer>>,
) -> Row<'a, Message, Theme, Renderer>
where
    Renderer: iced_core::Renderer,
{
    Row::with_children(Items(children.into_iter()))
}

/// Creates a [`keyed::Column`] of `children`, each of which keeps its state by its key.
pub fn keyed_column<'a, Key, Message, Theme, Renderer>(
    children: impl IntoIterator<Item = (Key, Element<'a, Message, Theme, Renderer>)>,
) -> keyed::Column<'a, Key, Message, Theme, Renderer>
where
    Key: Copy + PartialEq,
    Renderer: iced_core::Renderer,
{
    keyed::Column::with_children(Items(children.into_iter()))
}

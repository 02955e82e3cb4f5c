//! The tree of widgets that a reading builds, which wrappers fill in and the reader tidies.

#![cfg_attr(not(feature = "remote"), allow(dead_code, unused_imports))]

mod item;
mod node;
mod rename;

pub(crate) use item::{Item, Items};
pub(crate) use node::{
    FAINTEST, Key, Pen, Place, Row, Scroll, WidgetData, WidgetNode, rect, rectangle,
};
pub(crate) use rename::{Original, Rename};

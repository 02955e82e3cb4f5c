//! Markdown, whose text can be read and whose links can be clicked.

#[doc(no_inline)]
pub use iced_widget::markdown::*;

mod blocks;
mod prose;
mod readable;
mod viewer;

pub use blocks::{item, items, ordered_list, quote, table, unordered_list};
pub use prose::{code_block, heading, paragraph};
pub use viewer::Viewer;

use iced_core::{Element, Font, text};

use self::viewer::{Bridge, Plain};
use crate::wrapper::About;

/// Shows `items`. A click on a link sends its address.
#[track_caller]
pub fn view<'a, Theme, Renderer>(
    items: impl IntoIterator<Item = &'a Item>,
    settings: impl Into<Settings>,
) -> Element<'a, Uri, Theme, Renderer>
where
    Theme: Catalog + 'a,
    Renderer: text::Renderer<Font = Font> + 'a,
{
    view_with(items, settings, &Plain)
}

/// Shows `items` as `viewer` would have them.
#[track_caller]
pub fn view_with<'a, Message, Theme, Renderer>(
    items: impl IntoIterator<Item = &'a Item>,
    settings: impl Into<Settings>,
    viewer: &impl Viewer<'a, Message, Theme, Renderer>,
) -> Element<'a, Message, Theme, Renderer>
where
    Message: 'a,
    Theme: Catalog + 'a,
    Renderer: text::Renderer<Font = Font> + 'a,
{
    About::on_behalf_of_caller(|| {
        iced_widget::markdown::view_with(items, settings, Bridge::of(viewer))
    })
}

use bytemuck::TransparentWrapper;
use iced_core::{Element, Font, text};
use iced_widget::markdown::{
    self as native, Bullet, Catalog, Column, HeadingLevel, Item, Row, Settings, Text, Uri,
};

use super::{prose, readable};

/// How each kind of [`Item`] is shown.
///
/// It has the methods of [iced's](iced_widget::markdown::Viewer), with defaults that can be read.
pub trait Viewer<'a, Message, Theme = crate::Theme, Renderer = crate::Renderer>
where
    Self: Sized + 'a,
    Message: 'a,
    Theme: Catalog + 'a,
    Renderer: text::Renderer<Font = Font> + 'a,
{
    /// The message that a click on a link to `url` sends.
    fn on_link_click(url: Uri) -> Message;

    /// Shows an image. By default, only the text that describes it.
    fn image(
        &self,
        settings: Settings,
        url: &'a Uri,
        title: &'a str,
        alt: &Text,
    ) -> Element<'a, Message, Theme, Renderer> {
        let _ = (url, title);
        prose::alt_text(settings, alt, Self::on_link_click)
    }

    /// Shows a heading.
    fn heading(
        &self,
        settings: Settings,
        level: &'a HeadingLevel,
        text: &'a Text,
        index: usize,
    ) -> Element<'a, Message, Theme, Renderer> {
        prose::heading(settings, level, text, index, Self::on_link_click)
    }

    /// Shows a paragraph.
    fn paragraph(&self, settings: Settings, text: &Text) -> Element<'a, Message, Theme, Renderer> {
        prose::paragraph(settings, text, Self::on_link_click)
    }

    /// Shows a block of code.
    fn code_block(
        &self,
        settings: Settings,
        language: Option<&'a str>,
        code: &'a str,
        lines: &'a [Text],
    ) -> Element<'a, Message, Theme, Renderer> {
        let _ = (language, code);
        prose::code_block(settings, lines, Self::on_link_click)
    }

    /// Shows a list of points and tasks.
    fn unordered_list(
        &self,
        settings: Settings,
        bullets: &'a [Bullet],
    ) -> Element<'a, Message, Theme, Renderer> {
        readable::unordered_list(Bridge::of(self), settings, bullets)
    }

    /// Shows a numbered list.
    fn ordered_list(
        &self,
        settings: Settings,
        start: u64,
        bullets: &'a [Bullet],
    ) -> Element<'a, Message, Theme, Renderer> {
        native::ordered_list(Bridge::of(self), settings, start, bullets)
    }

    /// Shows a quotation.
    fn quote(
        &self,
        settings: Settings,
        contents: &'a [Item],
    ) -> Element<'a, Message, Theme, Renderer> {
        native::quote(Bridge::of(self), settings, contents)
    }

    /// Shows a horizontal line.
    fn rule(&self, settings: Settings) -> Element<'a, Message, Theme, Renderer> {
        let _ = settings;
        native::rule()
    }

    /// Shows a table.
    fn table(
        &self,
        settings: Settings,
        columns: &'a [Column],
        rows: &'a [Row],
    ) -> Element<'a, Message, Theme, Renderer> {
        readable::table(Bridge::of(self), settings, columns, rows)
    }
}

/// The viewer that keeps every default.
pub(super) struct Plain;

impl<'a, Theme, Renderer> Viewer<'a, Uri, Theme, Renderer> for Plain
where
    Theme: Catalog + 'a,
    Renderer: text::Renderer<Font = Font> + 'a,
{
    fn on_link_click(url: Uri) -> Uri {
        url
    }
}

/// A [`Viewer`] as one of iced's. It cannot hold a reference, as a viewer must outlive its items.
#[derive(TransparentWrapper)]
#[repr(transparent)]
pub(super) struct Bridge<V>(V);

impl<V> Bridge<V> {
    pub fn of(viewer: &V) -> &Self {
        Self::wrap_ref(viewer)
    }
}

macro_rules! pass_on {
    ($(fn $name:ident($($arg:ident: $type:ty),*);)*) => {$(
        fn $name(&self, $($arg: $type),*) -> Element<'a, Message, Theme, Renderer> {
            self.0.$name($($arg),*)
        }
    )*};
}

impl<'a, V, Message, Theme, Renderer> native::Viewer<'a, Message, Theme, Renderer> for Bridge<V>
where
    V: Viewer<'a, Message, Theme, Renderer>,
    Message: 'a,
    Theme: Catalog + 'a,
    Renderer: text::Renderer<Font = Font> + 'a,
{
    fn on_link_click(url: Uri) -> Message {
        V::on_link_click(url)
    }

    pass_on! {
        fn image(settings: Settings, url: &'a Uri, title: &'a str, alt: &Text);
        fn heading(settings: Settings, level: &'a HeadingLevel, text: &'a Text, index: usize);
        fn paragraph(settings: Settings, text: &Text);
        fn code_block(settings: Settings, language: Option<&'a str>, code: &'a str, lines: &'a [Text]);
        fn unordered_list(settings: Settings, bullets: &'a [Bullet]);
        fn ordered_list(settings: Settings, start: u64, bullets: &'a [Bullet]);
        fn quote(settings: Settings, contents: &'a [Item]);
        fn rule(settings: Settings);
        fn table(settings: Settings, columns: &'a [Column], rows: &'a [Row]);
    }
}

//! Vector images, which are named by their files.

#[doc(no_inline)]
pub use iced_widget::svg::*;

use std::path::PathBuf;

use iced_core::{ContentFit, Length, Rotation, svg};
use iced_widget::Svg as Native;

use crate::read::icon;
use crate::tree::WidgetNode;
use crate::wrapper::{About, Wrapper, conversions, delegate, forward, llm_methods};

/// A vector image. See [iced's](iced_widget::Svg).
pub struct Svg<'a, Theme = crate::Theme>
where
    Theme: Catalog,
{
    native: Native<'a, Theme>,
    facts: Facts,
    about: About,
}

#[derive(Default)]
struct Facts {
    handle: Option<Handle>,
}

/// Creates an [`Svg`].
#[track_caller]
pub fn svg<'a, Theme>(handle: impl Into<Handle>) -> Svg<'a, Theme>
where
    Theme: Catalog,
{
    Svg::new(handle)
}

impl<'a, Theme> Svg<'a, Theme>
where
    Theme: Catalog,
{
    /// Creates a vector image.
    #[track_caller]
    pub fn new(handle: impl Into<Handle>) -> Self {
        let handle = handle.into();
        Self {
            native: Native::new(handle.clone()),
            facts: Facts { handle: Some(handle) },
            about: About::here(),
        }
    }

    /// Creates a vector image of the file at `path`.
    #[must_use]
    #[track_caller]
    pub fn from_path(path: impl Into<PathBuf>) -> Self {
        Self::new(Handle::from_path(path))
    }

    forward! { iced_widget::Svg:
        fn width(width: impl Into<Length>);
        fn height(height: impl Into<Length>);
        fn content_fit(content_fit: ContentFit);
        fn rotation(rotation: impl Into<Rotation>);
        fn opacity(opacity: impl Into<f32>);
        fn style(style: impl Fn(&Theme, Status) -> Style + 'a) where [Theme::Class<'a>: From<StyleFn<'a, Theme>>];
        #[cfg(feature = "advanced")]
        fn class(class: impl Into<Theme::Class<'a>>);
    }

    llm_methods!(id, llm_name, as_llm_text, into_element);
}

impl Facts {
    fn widget(&self) -> WidgetNode {
        match self.handle.as_ref().map(Handle::data) {
            Some(svg::Data::Path(path)) => {
                WidgetNode::picture(path.file_stem().unwrap_or_default().to_string_lossy())
            }
            Some(svg::Data::Bytes(svg)) => {
                // A number at least tells a reader when one icon has given way to another.
                let number = || self.handle.as_ref().map_or(0, Handle::id) as u16;
                let mut widget = WidgetNode::picture("");
                widget.node.icon =
                    icon::svg_name(svg).unwrap_or_else(|| format!("svg {:04x}", number()));
                widget
            }
            None => WidgetNode::picture(""),
        }
    }
}

impl<Message, Theme: Catalog, Renderer> Wrapper<Message, Theme, Renderer> for Svg<'_, Theme> {
    fn describe(&self) -> WidgetNode {
        self.facts.widget()
    }
}

delegate! {
    ['a, Message, Theme, Renderer] Svg<'a, Theme>
    where Theme: Catalog, Renderer: svg::Renderer
}

conversions!(['a, Theme] Svg<'a, Theme>, Native<'a, Theme> where Theme: Catalog);

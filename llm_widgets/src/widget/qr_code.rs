//! QR codes, which read as images.

#[doc(no_inline)]
pub use iced_widget::qr_code::*;

use iced_core::Pixels;
use iced_widget::QRCode as Native;

use crate::Renderer;
use crate::read;
use crate::tree::WidgetNode;
use crate::wrapper::{About, Wrapper, conversions, delegate, forward, llm_methods};

const NAME: &str = "QR code";

/// A QR code. See [iced's](iced_widget::QRCode).
pub struct QRCode<'a, Theme = crate::Theme>
where
    Theme: Catalog,
{
    native: Native<'a, Theme>,
    about: About,
}

/// Creates a [`QRCode`] of `data`.
#[track_caller]
pub fn qr_code<'a, Theme>(data: &'a Data) -> QRCode<'a, Theme>
where
    Theme: Catalog + 'a,
{
    QRCode::new(data)
}

impl<'a, Theme> QRCode<'a, Theme>
where
    Theme: Catalog,
{
    /// Creates a QR code of `data`.
    #[track_caller]
    pub fn new(data: &'a Data) -> Self {
        Self { native: Native::new(data), about: About::here() }
    }

    forward! { iced_widget::QRCode:
        fn cell_size(cell_size: impl Into<Pixels>);
        fn total_size(total_size: impl Into<Pixels>);
        fn style(style: impl Fn(&Theme) -> Style + 'a) where [Theme::Class<'a>: From<StyleFn<'a, Theme>>];
        #[cfg(feature = "advanced")]
        fn class(class: impl Into<Theme::Class<'a>>);
    }

    llm_methods!(id, llm_name, into_element);

    /// This code alone, in the `classic` format.
    pub fn as_llm_text(&self) -> String {
        read::alone(self.about.annotate(WidgetNode::picture(NAME)))
    }
}

impl<Message, Theme: Catalog> Wrapper<Message, Theme, Renderer> for QRCode<'_, Theme> {
    fn describe(&self) -> WidgetNode {
        WidgetNode::picture(NAME)
    }
}

delegate!(['a, Message, Theme] QRCode<'a, Theme> where Theme: Catalog);

conversions!(without facts ['a, Theme] QRCode<'a, Theme>, Native<'a, Theme> where Theme: Catalog);

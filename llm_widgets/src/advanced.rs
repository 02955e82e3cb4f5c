//! iced's advanced API, in which the text widget is the wrapped one too.

#[doc(no_inline)]
pub use native::advanced::*;

/// What it takes to write a widget.
pub mod widget {
    #[doc(no_inline)]
    pub use native::advanced::widget::*;

    pub use text::Text;

    /// The text widget, and what it takes to draw text as it does.
    pub mod text {
        #[doc(no_inline)]
        pub use native::advanced::widget::text::*;

        #[doc(no_inline)]
        pub use crate::widget::Text;
    }
}

//! Widgets such as another crate would write, which know nothing of llm_widgets.

mod label;
mod toast;

pub use label::Label;
pub use toast::Toast;

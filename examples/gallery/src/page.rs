//! What a page is, and how pages with different messages share one app.

use std::any::Any;
use std::fmt::Debug;
use std::sync::Arc;

use iced::Element;

/// A small app that shows one widget.
pub trait Page: Default + 'static {
    type Message: AnyMessage + Clone;

    fn update(&mut self, _message: Self::Message) {}

    fn view(&self) -> Element<'_, Self::Message>;
}

/// The message of any page.
pub trait AnyMessage: Any + Debug + Send + Sync {}

impl<T: Any + Debug + Send + Sync> AnyMessage for T {}

/// Any page.
pub trait AnyPage {
    fn receive(&mut self, message: &dyn AnyMessage);

    fn show(&self) -> Element<'_, Arc<dyn AnyMessage>>;
}

impl<P: Page> AnyPage for P {
    fn receive(&mut self, message: &dyn AnyMessage) {
        // A message may outlive the page that sent it.
        if let Some(message) = (message as &dyn Any).downcast_ref::<P::Message>() {
            self.update(message.clone());
        }
    }

    fn show(&self) -> Element<'_, Arc<dyn AnyMessage>> {
        self.view().map(|message| Arc::new(message) as _)
    }
}

/// A page's line in the table of contents.
#[derive(Debug, Clone, Copy)]
pub struct Entry {
    pub name: &'static str,
    pub open: fn() -> Box<dyn AnyPage>,
}

impl Entry {
    pub const fn of<P: Page>(name: &'static str) -> Self {
        Self { name, open: || Box::new(P::default()) }
    }
}

use iced_core::Element;
use llm_schema::Role;

use crate::tree::WidgetNode;
use crate::wrapper::{About, Wrapper, delegate, llm_methods};

/// An element together with what its author says that it is. See [`describe`].
pub struct Described<'a, Message, Theme = crate::Theme, Renderer = crate::Renderer> {
    native: Element<'a, Message, Theme, Renderer>,
    facts: Facts,
    about: About,
}

struct Facts {
    role: Role,
    value: Option<String>,
    checked: Option<bool>,
    disabled: bool,
}

/// Gives a custom widget a role, a name and a state. It looks and behaves as before.
///
/// ```
/// use llm_widgets::widget::{Described, describe, space};
///
/// # let star = space();
/// let favourite: Described<'_, ()> =
///     describe(star).role(llm_widgets::Role::Checkbox).name("Favourite").checked(true);
///
/// assert!(favourite.as_llm_text().starts_with(r#"[Checkbox: "Favourite" (ID: "favourite""#));
/// ```
#[track_caller]
pub fn describe<'a, Message, Theme, Renderer>(
    element: impl Into<Element<'a, Message, Theme, Renderer>>,
) -> Described<'a, Message, Theme, Renderer> {
    Described {
        native: element.into(),
        facts: Facts { role: Role::Custom, value: None, checked: None, disabled: false },
        about: About::here(),
    }
}

impl<Message, Theme, Renderer> Described<'_, Message, Theme, Renderer> {
    /// Sets what kind of thing it is, and so which actions it takes. The default is [`Role::Custom`].
    #[must_use]
    pub fn role(mut self, role: Role) -> Self {
        self.facts.role = role;
        self
    }

    /// Sets what a person would call it.
    #[must_use]
    pub fn name(mut self, name: impl Into<String>) -> Self {
        self.about.notes().name = Some(name.into());
        self
    }

    /// Sets what it holds.
    #[must_use]
    pub fn value(mut self, value: impl ToString) -> Self {
        self.facts.value = Some(value.to_string());
        self
    }

    /// Sets whether it is on.
    #[must_use]
    pub fn checked(mut self, is_checked: bool) -> Self {
        self.facts.checked = Some(is_checked);
        self
    }

    /// Sets whether it ignores input, in which case a driver's actions on it are refused.
    #[must_use]
    pub fn disabled(mut self, is_disabled: bool) -> Self {
        self.facts.disabled = is_disabled;
        self
    }

    llm_methods!(id, llm_action, as_llm_text, into_element);
}

impl Facts {
    fn widget(&self) -> WidgetNode {
        let mut widget = WidgetNode::new(self.role).enabled(!self.disabled);
        widget.node.value.clone_from(&self.value);
        widget.node.checked = self.checked;
        widget
    }
}

impl<Message, Theme, Renderer> Wrapper<Message, Theme, Renderer>
    for Described<'_, Message, Theme, Renderer>
{
    const HOLDS_WIDGETS: bool = true;

    fn describe(&self) -> WidgetNode {
        self.facts.widget()
    }
}

delegate! {
    |this| (this.native.as_widget(), this.native.as_widget_mut(), this.native)
    ['a, Message, Theme, Renderer] Described<'a, Message, Theme, Renderer>
    where Renderer: iced_core::Renderer
}

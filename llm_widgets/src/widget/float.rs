//! Content that floats over the rest. It is read, and clicked, where it is drawn.

#[doc(no_inline)]
pub use iced_widget::float::*;

use std::rc::Rc;

use iced_core::{Element, Rectangle, Transformation, Vector};
use iced_widget::Float as Native;
use llm_schema::Role;

use crate::tree::WidgetNode;
use crate::wrapper::{About, Wrapper, conversions, delegate, forward, llm_methods};

/// Content that can be enlarged or moved over the rest. See [iced's](iced_widget::Float).
pub struct Float<'a, Message, Theme = crate::Theme, Renderer = crate::Renderer>
where
    Theme: Catalog,
{
    native: Native<'a, Message, Theme, Renderer>,
    facts: Facts<'a>,
    about: About,
}

#[derive(Default)]
struct Facts<'a> {
    scale: Option<f32>,
    translate: Option<Rc<dyn Fn(Rectangle, Rectangle) -> Vector + 'a>>,
    /// What those two come to where it lies, if the content floats.
    transformation: Option<Transformation>,
}

/// Creates a [`Float`] around `content`.
#[track_caller]
pub fn float<'a, Message, Theme, Renderer>(
    content: impl Into<Element<'a, Message, Theme, Renderer>>,
) -> Float<'a, Message, Theme, Renderer>
where
    Theme: Catalog,
    Renderer: iced_core::Renderer,
{
    Float::new(content)
}

impl<'a, Message, Theme, Renderer> Float<'a, Message, Theme, Renderer>
where
    Theme: Catalog,
{
    /// Creates a float around `content`, which stays in place until it is scaled or translated.
    #[track_caller]
    pub fn new(content: impl Into<Element<'a, Message, Theme, Renderer>>) -> Self {
        Self { native: Native::new(content), facts: Facts::default(), about: About::here() }
    }

    /// Enlarges the content about its centre.
    pub fn scale(mut self, scale: f32) -> Self {
        self.facts.scale = Some(scale);
        self.native = self.native.scale(scale);
        self
    }

    /// Moves the content by what `translate` makes of its bounds and the viewport.
    pub fn translate(mut self, translate: impl Fn(Rectangle, Rectangle) -> Vector + 'a) -> Self {
        let translate = Rc::new(translate);
        self.facts.translate = Some(translate.clone());
        self.native = self.native.translate(move |bounds, viewport| translate(bounds, viewport));
        self
    }

    forward! { iced_widget::Float:
        fn style(style: impl Fn(&Theme) -> Style + 'a) where [Theme::Class<'a>: From<StyleFn<'a, Theme>>];
        #[cfg(feature = "advanced")]
        fn class(class: impl Into<Theme::Class<'a>>);
    }

    llm_methods!(id, llm_name, into_element);
}

impl<Message, Theme: Catalog, Renderer> Wrapper<Message, Theme, Renderer>
    for Float<'_, Message, Theme, Renderer>
{
    const HOLDS_WIDGETS: bool = true;

    fn describe(&self) -> WidgetNode {
        let mut widget = WidgetNode::new(Role::Group);
        widget.transformation = self.facts.transformation;
        widget
    }

    fn locate(&mut self, bounds: Rectangle, viewport: Rectangle, offset: Vector) {
        let Facts { scale, translate, transformation } = &mut self.facts;
        let scale = scale.unwrap_or(1.0);
        let shift = translate.as_ref().map_or(Vector::ZERO, |by| by(bounds + offset, viewport));
        let (from, to) = (bounds.center(), bounds.center() + shift);

        *transformation = (scale > 1.0 || shift != Vector::ZERO).then(|| {
            Transformation::translate(to.x, to.y)
                * Transformation::scale(scale)
                * Transformation::translate(-from.x, -from.y)
        });
    }
}

delegate! {
    ['a, Message, Theme, Renderer] Float<'a, Message, Theme, Renderer>
    where Theme: Catalog, Renderer: iced_core::Renderer
}

conversions! {
    ['a, Message, Theme, Renderer] Float<'a, Message, Theme, Renderer>, Native<'a, Message, Theme, Renderer>
    where Theme: Catalog
}

//! The plain forwarding that every wrapper needs.

/// Writes builders that only pass their arguments to the native widget, and link to its docs.
///
/// Generics go in square brackets after the name, and bounds in square brackets after `where`.
macro_rules! forward {
    ($native:path: $($methods:tt)*) => {
        $crate::wrapper::forward!(|this| (this.native, std::convert::identity) $native: $($methods)*);
    };
    (
        |$this:ident| ($take:expr, $put:expr) $native:path:
        $(
            $(#[$attribute:meta])*
            fn $name:ident $([$($generics:tt)*])? ($($arg:ident: $type:ty),*) $(where [$($bounds:tt)*])?;
        )*
    ) => {$(
        #[doc = concat!("As [`", stringify!($name), "`](", stringify!($native), "::", stringify!($name), ") in iced.")]
        $(#[$attribute])*
        #[inline]
        pub fn $name $(<$($generics)*>)? (self, $($arg: $type),*) -> Self $(where $($bounds)*)? {
            let mut $this = self;
            $this.native = $put($take.$name($($arg),*));
            $this
        }
    )*};
}

/// Writes the methods that llm_widgets adds to a widget. `id` is for widgets that have none in iced.
macro_rules! llm_methods {
    (id) => {
        /// Sets the id by which action strings know it. Otherwise one is derived from its name.
        #[must_use]
        pub fn id(mut self, id: impl Into<iced_core::widget::Id>) -> Self {
            self.about.notes().id = Some(id.into());
            self
        }
    };
    (llm_name) => {
        /// Sets the name that a model reads, in place of the one derived from the screen.
        #[must_use]
        pub fn llm_name(mut self, name: impl Into<String>) -> Self {
            self.about.notes().name = Some(name.into());
            self
        }
    };
    (llm_action) => {
        /// Tells a model what a click does, in place of the message that it sends.
        #[must_use]
        pub fn llm_action(mut self, description: impl Into<String>) -> Self {
            self.about.notes().action = Some(description.into());
            self
        }
    };
    (as_llm_text) => {
        /// This widget alone, in the `classic` format.
        pub fn as_llm_text(&self) -> String {
            $crate::read::alone(self.about.annotate(self.facts.widget()))
        }
    };
    (into_element) => {
        /// Turns it into an [`Element`](crate::Element), as `into` does.
        pub fn into_element<'element, M, T, R>(self) -> $crate::Element<'element, M, T, R>
        where
            Self: Into<$crate::Element<'element, M, T, R>>,
        {
            self.into()
        }
    };
    ($($method:ident),+) => {
        $($crate::wrapper::llm_methods!($method);)+
    };
}

/// Converts a wrapper to and from its native widget, for code that names iced's type.
///
/// A wrapper that holds something back until [`prepare`](super::Wrapper::prepare) writes its own.
macro_rules! conversions {
    (without facts [$($generics:tt)*] $wrapper:ty, $native:ty $(where $($bounds:tt)*)?) => {
        impl<$($generics)*> From<$native> for $wrapper $(where $($bounds)*)? {
            #[track_caller]
            fn from(native: $native) -> Self {
                Self { native, about: $crate::wrapper::About::here() }
            }
        }

        impl<$($generics)*> From<$wrapper> for $native $(where $($bounds)*)? {
            fn from(wrapper: $wrapper) -> Self {
                wrapper.native
            }
        }
    };
    ([$($generics:tt)*] $wrapper:ty, $native:ty $(where $($bounds:tt)*)?) => {
        impl<$($generics)*> From<$native> for $wrapper $(where $($bounds)*)? {
            #[track_caller]
            fn from(native: $native) -> Self {
                Self { native, facts: Default::default(), about: $crate::wrapper::About::converted() }
            }
        }

        impl<$($generics)*> From<$wrapper> for $native $(where $($bounds)*)? {
            fn from(wrapper: $wrapper) -> Self {
                wrapper.native
            }
        }
    };
}

/// Implements `Widget` and `Into<Element>` for a [`Wrapper`](super::Wrapper).
///
/// The generics must include `'a`, `Message`, `Theme` and `Renderer`. The long form says how to
/// borrow the native widget, borrow it mutably, and turn it into an element with all that the
/// builders held back, and may add what to do before the wrapper itself becomes one.
macro_rules! delegate {
    ([$($generics:tt)*] $wrapper:ty where $($bounds:tt)*) => {
        $crate::wrapper::delegate!(
            |this| (&this.native, &mut this.native, iced_core::Element::new(this.native))
            [$($generics)*] $wrapper where $($bounds)*
        );
    };
    (
        |$this:ident| ($shared:expr, $unique:expr, $element:expr $(, $enlist:expr)?)
        [$($generics:tt)*] $wrapper:ty where $($bounds:tt)*
    ) => {
        const _: () = {
            use iced_core::widget::{Operation, Tree, tree};
            use iced_core::{Clipboard, Element, Event, Layout, Length, Rectangle, Shell, Size, Vector, Widget};
            use iced_core::{layout, mouse, overlay, renderer};
            use $crate::wrapper::{Wrapper, paragraphs, probe};

            impl<$($generics)*> From<$wrapper> for Element<'a, Message, Theme, Renderer>
            where
                $wrapper: 'a,
                $($bounds)*
            {
                #[inline]
                fn from(mut $this: $wrapper) -> Self {
                    // Where nothing can read the screen, iced gets its own widget and nothing else.
                    if !cfg!(feature = "remote") {
                        return $element;
                    }
                    Wrapper::<Message, Theme, Renderer>::prepare(&mut $this);
                    $($enlist;)?
                    Element::new($this)
                }
            }

            #[allow(clippy::extra_unused_lifetimes)]
            impl<$($generics)*> Widget<Message, Theme, Renderer> for $wrapper
            where
                $($bounds)*
            {
                fn size(&self) -> Size<Length> {
                    let $this = self;
                    Widget::<Message, Theme, Renderer>::size($shared)
                }

                fn size_hint(&self) -> Size<Length> {
                    let $this = self;
                    Widget::<Message, Theme, Renderer>::size_hint($shared)
                }

                fn tag(&self) -> tree::Tag {
                    let $this = self;
                    Widget::<Message, Theme, Renderer>::tag($shared)
                }

                fn state(&self) -> tree::State {
                    let $this = self;
                    Widget::<Message, Theme, Renderer>::state($shared)
                }

                fn children(&self) -> Vec<Tree> {
                    let $this = self;
                    Widget::<Message, Theme, Renderer>::children($shared)
                }

                fn diff(&self, tree: &mut Tree) {
                    let $this = self;
                    Widget::<Message, Theme, Renderer>::diff($shared, tree)
                }

                fn layout(&mut self, tree: &mut Tree, renderer: &Renderer, limits: &layout::Limits) -> layout::Node {
                    let $this = self;
                    Wrapper::<Message, Theme, Renderer>::prepare($this);
                    let label = Wrapper::<Message, Theme, Renderer>::paragraph($this);
                    paragraphs::reuse(label, $this.about.site(), tree, limits, |tree| {
                        Widget::<Message, Theme, Renderer>::layout($unique, tree, renderer, limits)
                    })
                }

                fn draw(
                    &self,
                    tree: &Tree,
                    renderer: &mut Renderer,
                    theme: &Theme,
                    style: &renderer::Style,
                    layout: Layout<'_>,
                    cursor: mouse::Cursor,
                    viewport: &Rectangle,
                ) {
                    let $this = self;
                    probe::note_drawn($this, $this.about.stamp, layout);
                    Widget::<Message, Theme, Renderer>::draw(
                        $shared, tree, renderer, theme, style, layout, cursor, viewport,
                    )
                }

                fn mouse_interaction(
                    &self,
                    tree: &Tree,
                    layout: Layout<'_>,
                    cursor: mouse::Cursor,
                    viewport: &Rectangle,
                    renderer: &Renderer,
                ) -> mouse::Interaction {
                    let $this = self;
                    Widget::<Message, Theme, Renderer>::mouse_interaction(
                        $shared, tree, layout, cursor, viewport, renderer,
                    )
                }

                fn operate(
                    &mut self,
                    tree: &mut Tree,
                    layout: Layout<'_>,
                    renderer: &Renderer,
                    operation: &mut dyn Operation,
                ) {
                    let $this = self;
                    let viewport = $crate::read::viewport(operation, layout.bounds());
                    if viewport.is_some_and(|viewport| viewport.is_row) {
                        return operation.traverse(&mut |operation| {
                            Widget::<Message, Theme, Renderer>::operate($this, tree, layout, renderer, operation);
                        });
                    }

                    if let Some(viewport) = viewport {
                        Wrapper::<Message, Theme, Renderer>::locate($this, layout.bounds(), viewport.bounds, viewport.offset);
                        $this.about.stamp = $crate::read::Stamp::of(layout);

                        let mut widget = $this.about.annotate(Wrapper::<Message, Theme, Renderer>::describe($this));
                        widget.key = Some($crate::tree::Key::of($this));
                        widget.is_hovered = viewport.cursor.is_over(layout.bounds() + viewport.offset);
                        widget.message_type = std::any::type_name::<Message>();
                        Wrapper::<Message, Theme, Renderer>::inspect($this, &mut widget, tree, layout, renderer);
                        $crate::read::open(operation, layout.bounds(), widget);
                    }
                    Widget::<Message, Theme, Renderer>::operate($unique, tree, layout, renderer, operation);
                    if viewport.is_some() {
                        $crate::read::close(operation);
                    }
                }

                fn update(
                    &mut self,
                    tree: &mut Tree,
                    event: &Event,
                    layout: Layout<'_>,
                    cursor: mouse::Cursor,
                    renderer: &Renderer,
                    clipboard: &mut dyn Clipboard,
                    shell: &mut Shell<'_, Message>,
                    viewport: &Rectangle,
                ) {
                    let $this = self;
                    if let Some(mut reader) = probe::reader_for($this, $this.about.stamp, layout, viewport) {
                        reader.read_stray(viewport, |reader| {
                            Widget::<Message, Theme, Renderer>::operate($this, tree, layout, renderer, reader);
                        });
                        return probe::give_back(reader);
                    }
                    if let Some(event) = probe::pass::<_, Message, Theme, Renderer>($this, event, layout, cursor, shell) {
                        Widget::<Message, Theme, Renderer>::update(
                            $unique, tree, &event, layout, cursor, renderer, clipboard, shell, viewport,
                        );
                    }
                }

                fn overlay<'b>(
                    &'b mut self,
                    tree: &'b mut Tree,
                    layout: Layout<'b>,
                    renderer: &Renderer,
                    viewport: &Rectangle,
                    translation: Vector,
                ) -> Option<overlay::Element<'b, Message, Theme, Renderer>> {
                    let $this = self;
                    let menu = Wrapper::<Message, Theme, Renderer>::menu($this, tree);
                    let overlay = Widget::<Message, Theme, Renderer>::overlay(
                        $unique, tree, layout, renderer, viewport, translation,
                    )?;

                    Some(match menu {
                        Some(describe) => describe(overlay, layout.bounds().height),
                        None => overlay,
                    })
                }
            }
        };
    };
}

pub(crate) use {conversions, delegate, forward, llm_methods};

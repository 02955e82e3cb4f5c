//! What the two sliders share, which iced has as two types with no trait in common.

/// Writes the function that creates a slider, and all its methods that do not depend on its direction.
macro_rules! slider {
    ($slider:ident, $native:path, $create:ident, is_vertical: $is_vertical:literal) => {
        #[doc = concat!("Creates a [`", stringify!($slider), "`] that stands at `value` within `range`.")]
        #[track_caller]
        pub fn $create<'a, Number, Message, Theme>(
            range: std::ops::RangeInclusive<Number>,
            value: Number,
            on_change: impl Fn(Number) -> Message + 'a,
        ) -> $slider<'a, Number, Message, Theme>
        where
            Number: Copy + From<u8> + PartialOrd,
            Message: Clone,
            Theme: Catalog + 'a,
        {
            $slider::new(range, value, on_change)
        }

        impl<'a, Number, Message, Theme> $slider<'a, Number, Message, Theme>
        where
            Number: Copy + From<u8> + PartialOrd,
            Message: Clone,
            Theme: Catalog,
        {
            /// Creates a slider that stands at `value` within `range`, and moves in steps of one.
            #[track_caller]
            pub fn new<F>(range: std::ops::RangeInclusive<Number>, value: Number, on_change: F) -> Self
            where
                F: Fn(Number) -> Message + 'a,
            {
                Self {
                    facts: Track::new(&range, value, std::any::type_name::<F>()),
                    native: Native::new(range, value, on_change),
                    about: About::here(),
                }
            }

            $crate::wrapper::forward! { $native:
                fn default(default: impl Into<Number>);
                fn on_release(on_release: Message);
                fn shift_step(shift_step: impl Into<Number>);
                fn style(style: impl Fn(&Theme, Status) -> Style + 'a) where [Theme::Class<'a>: From<StyleFn<'a, Theme>>];
                #[cfg(feature = "advanced")]
                fn class(class: impl Into<Theme::Class<'a>>);
            }

            $crate::wrapper::llm_methods!(id, llm_name, into_element);
        }

        impl<Number, Message, Theme> $slider<'_, Number, Message, Theme>
        where
            Number: Copy + Into<f64>,
            Theme: Catalog,
        {
            $crate::wrapper::llm_methods!(as_llm_text);
        }

        impl<Number, Message, Theme, Renderer> $crate::wrapper::Wrapper<Message, Theme, Renderer>
            for $slider<'_, Number, Message, Theme>
        where
            Number: Copy + Into<f64>,
            Theme: Catalog,
        {
            fn describe(&self) -> $crate::tree::WidgetNode {
                let mut widget = self.facts.widget();
                widget.place.is_vertical = $is_vertical;
                widget
            }
        }

        $crate::wrapper::delegate! {
            ['a, Number, Message, Theme, Renderer] $slider<'a, Number, Message, Theme>
            where Number: Copy + Into<f64> + num_traits::FromPrimitive, Message: Clone, Theme: Catalog, Renderer: iced_core::Renderer
        }

        $crate::wrapper::conversions! {
            ['a, Number, Message, Theme]
            $slider<'a, Number, Message, Theme>, Native<'a, Number, Message, Theme>
            where Theme: Catalog
        }
    };
}

pub(super) use slider;

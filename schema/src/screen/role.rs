use std::fmt;

macro_rules! roles {
    ($($(#[$doc:meta])* $role:ident $outline:literal $classic:literal,)*) => {
        /// What kind of thing a [`Node`](crate::Node) is.
        #[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
        #[cfg_attr(feature = "json", derive(serde::Serialize, serde::Deserialize))]
        #[non_exhaustive]
        pub enum Role {
            $($(#[$doc])* #[cfg_attr(feature = "json", serde(rename = $outline))] $role,)*
        }

        impl Role {
            /// The word for this role in the `outline` and `json` formats.
            pub fn as_str(self) -> &'static str {
                match self {
                    $(Self::$role => $outline,)*
                }
            }

            /// The role that [`as_str`](Self::as_str) calls `word`.
            pub fn from_word(word: &str) -> Option<Self> {
                match word {
                    $($outline => Some(Self::$role),)*
                    _ => None,
                }
            }

            pub(crate) fn classic(self) -> &'static str {
                match self {
                    $(Self::$role => $classic,)*
                }
            }
        }
    };
}

roles! {
    /// A window, named by its title.
    Window "window" "Window",
    /// A layer that keeps input from what lies under it.
    Dialog "dialog" "Dialog",
    /// Widgets side by side.
    Row "row" "Row",
    /// Widgets that belong together in some other way.
    #[default]
    Group "group" "Group",
    /// A region that scrolls.
    Scrollable "scrollable" "Scrollable",
    /// A table. Its first row holds the headers, and each row has one child a column.
    Table "table" "Table",
    /// A grid of cells.
    Grid "grid" "Grid",
    /// One pane of a pane grid.
    Pane "pane" "Pane",
    /// The draggable line between panes.
    Splitter "splitter" "Splitter",
    /// Text that is only read.
    Text "text" "Text",
    /// A link within text.
    Link "link" "Link",
    /// A button.
    Button "button" "Button",
    /// An input for one line of text or for many.
    Textbox "textbox" "TextInput",
    /// A checkbox.
    Checkbox "checkbox" "Checkbox",
    /// A toggler.
    Switch "switch" "Toggler",
    /// A radio button.
    Radio "radio" "Radio",
    /// A horizontal or vertical slider.
    Slider "slider" "Slider",
    /// A pick list.
    Select "select" "PickList",
    /// A searchable pick list.
    Combobox "combobox" "ComboBox",
    /// The open menu of a select or a combobox.
    Menu "menu" "Menu",
    /// One entry of a menu.
    Option "option" "Option",
    /// A progress bar.
    Progress "progress" "ProgressBar",
    /// A raster image, an SVG or a QR code.
    Image "image" "Image",
    /// A canvas or a shader.
    Canvas "canvas" "Canvas",
    /// A region that reacts to the mouse.
    Area "area" "MouseArea",
    /// A widget that llm_widgets does not know.
    Custom "custom" "Custom",
}

impl Role {
    /// Whether a person operates it, as opposed to reading it or looking inside it.
    #[inline]
    pub fn is_control(self) -> bool {
        self.is_toggle()
            || self.takes_text()
            || matches!(
                self,
                Self::Link
                    | Self::Button
                    | Self::Slider
                    | Self::Select
                    | Self::Option
                    | Self::Area
                    | Self::Splitter
                    | Self::Custom
            )
    }

    /// Whether it is either checked or unchecked.
    #[inline]
    pub fn is_toggle(self) -> bool {
        matches!(self, Self::Checkbox | Self::Switch | Self::Radio)
    }

    /// Whether it can be typed into.
    #[inline]
    pub fn takes_text(self) -> bool {
        matches!(self, Self::Textbox | Self::Combobox)
    }

    /// Whether it offers options to select from.
    pub fn has_options(self) -> bool {
        matches!(self, Self::Select | Self::Combobox)
    }

    /// Whether it does no more than arrange its children.
    #[inline]
    pub fn is_layout(self) -> bool {
        matches!(self, Self::Row | Self::Group)
    }
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

use std::cell::Cell;
use std::panic::Location;

use iced_core::widget::Id;
use llm_schema::{Naming, Source};

use crate::read::Stamp;
use crate::tree::{Item, WidgetNode};

thread_local! {
    /// The place in the app for which this crate is building wrappers.
    static CLIENT: Cell<Option<&'static Location<'static>>> = const { Cell::new(None) };
}

/// Where a widget was built, and what its author said about it.
#[derive(Debug, Clone)]
pub(crate) struct About {
    location: &'static Location<'static>,
    item: Option<Item>,
    /// When and where it was last read.
    pub stamp: Stamp,
    /// Boxed, because few widgets have any and every widget is moved by each of its builders.
    notes: Option<Box<Notes>>,
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Notes {
    pub id: Option<Id>,
    pub name: Option<String>,
    pub action: Option<String>,
    pub on_input: Option<String>,
    pub on_submit: Option<String>,
    /// It was converted from a native widget, so its facts are only defaults.
    pub is_converted: bool,
}

impl About {
    #[inline]
    #[track_caller]
    pub fn here() -> Self {
        let location = Location::caller();
        let client = if cfg!(feature = "remote") { CLIENT.get() } else { None };
        let client = client.filter(|_| is_ours(location));

        Self {
            location: client.unwrap_or(location),
            item: Item::current(),
            stamp: Stamp::default(),
            notes: None,
        }
    }

    /// Gives the wrappers that this crate makes during `build` the place of the app's call.
    #[cfg(feature = "markdown")]
    #[track_caller]
    pub fn on_behalf_of_caller<T>(build: impl FnOnce() -> T) -> T {
        let outer = CLIENT.get();
        CLIENT.set(Some(Location::caller()).filter(|caller| !is_ours(caller)).or(outer));
        let built = build();
        CLIENT.set(outer);
        built
    }

    #[track_caller]
    pub fn converted() -> Self {
        let mut about = Self::here();
        about.notes().is_converted = true;
        about
    }

    /// A number for the place in the code that built it.
    #[inline]
    pub fn site(&self) -> usize {
        std::ptr::from_ref(self.location).addr()
    }

    pub fn notes(&mut self) -> &mut Notes {
        self.notes.get_or_insert_default()
    }

    /// Completes what a wrapper says of itself.
    pub fn annotate(&self, mut widget: WidgetNode) -> WidgetNode {
        if let Some(notes) = &self.notes {
            if notes.is_converted {
                widget = WidgetNode::new(widget.node.role);
            }
            if let Some(name) = &notes.name {
                widget.node.name.clone_from(name);
                widget.node.naming = Naming::Author;
            }
            widget.identify(notes.id.as_ref());

            let node = &mut widget.node;
            node.action = notes.action.clone().unwrap_or_default();
            // An input that takes no text, or no Enter, has no such action to describe.
            for (own, note) in
                [(&mut node.on_input, &notes.on_input), (&mut node.on_submit, &notes.on_submit)]
            {
                if let Some(note) = note.as_ref().filter(|_| !own.is_empty()) {
                    own.clone_from(note);
                }
            }
        }

        widget.item = self.item;

        // Passed as a function, as in `.map(text)`, a constructor is called by the standard library.
        let file = self.location.file();
        let is_library = file.starts_with('/')
            && (file.starts_with("/rustc/") || file.contains("/library/core/src/"));
        widget.node.source = (!is_library).then(|| Source::new(file, self.location.line()));
        widget
    }
}

fn is_ours(location: &Location<'_>) -> bool {
    file!().rsplit_once("wrapper").is_some_and(|(root, _)| location.file().starts_with(root))
}

//! The windows that have been asked for, as far as the app's tasks show.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use iced_core::window::{Id, Settings};

/// Shared by the event loop, the app's tasks and the performer.
#[derive(Clone, Default)]
pub(super) struct Windows(Arc<Mutex<Vec<Asked>>>);

struct Asked {
    /// Unknown for an application's main window, until it first has a view.
    id: Option<Id>,
    closes_on_request: bool,
    is_resizable: bool,
    is_open: bool,
}

impl Windows {
    pub fn ask_for(&self, id: Option<Id>, settings: &Settings) {
        let closes_on_request = settings.exit_on_close_request;
        self.lock().push(Asked {
            id,
            closes_on_request,
            is_resizable: settings.resizable,
            is_open: false,
        });
    }

    pub fn opened(&self, id: Id) {
        let mut windows = self.lock();
        if let Some(window) = windows.iter_mut().find(|asked| asked.id.is_none_or(|own| own == id))
        {
            (window.id, window.is_open) = (Some(id), true);
        }
    }

    pub fn closed(&self, id: Id) {
        self.lock().retain(|window| window.id != Some(id));
    }

    pub fn are_open(&self) -> bool {
        self.lock().iter().all(|window| window.is_open)
    }

    pub fn is_resizable(&self, id: Id) -> bool {
        self.lock().iter().all(|window| window.id != Some(id) || window.is_resizable)
    }

    pub fn set_resizable(&self, id: Id, is_resizable: bool) {
        for window in self.lock().iter_mut().filter(|window| window.id == Some(id)) {
            window.is_resizable = is_resizable;
        }
    }

    pub fn closes_on_request(&self, id: Id) -> bool {
        self.lock().iter().all(|window| window.id != Some(id) || window.closes_on_request)
    }

    fn lock(&self) -> MutexGuard<'_, Vec<Asked>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

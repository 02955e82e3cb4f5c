//! What a user does around the app: to its windows, with files, and with the clipboard.

use std::time::Duration;

use iced_core::{Event, Size, window};
use llm_schema::{Target, Text};

use super::target::Need;
use super::{Attempt, Performer, refuse};
use crate::remote::runtime::clipboard::Clipboard;
use crate::remote::runtime::log::log;
use crate::remote::runtime::{dialog, hold};

/// The waits that an app gets for ending, as it may do so on a tick once its work is done.
const EXIT_WAITS: [u64; 4] = [100, 400, 1500, 3000];

impl Performer {
    pub(super) fn resize(&mut self, size: Size) -> Attempt {
        let window = self.window()?;
        if !self.host.is_resizable(window) {
            return refuse("the app does not let its user resize this window");
        }
        Ok(self.host.resize(window, size)?)
    }

    /// Closes each window. The app's ending interrupts this, and the driver then starts it again.
    pub(super) fn quit(&mut self) -> Attempt {
        // Saving on the way out may be a task, whose result must arrive.
        let was_holding = hold::hold_new_tasks(false);
        for (window, _) in self.windows.clone().into_iter().rev() {
            self.host.close(window)?;
            self.host.settle()?;
            self.await_all_work()?;
        }
        self.await_exit()?;

        // A daemon stays in the tray, until its user logs out.
        if self.windows.is_empty() {
            return Err(llm_schema::Ending::Exited { code: 0 }.into());
        }
        hold::hold_new_tasks(was_holding);
        refuse(
            "the app was asked to close and has not; if it asks a question, answer that and then `reopen`",
        )
    }

    /// Lets time pass, in which the app may end.
    pub(super) fn await_exit(&mut self) -> Attempt {
        EXIT_WAITS.into_iter().try_for_each(|millis| self.wait(Duration::from_millis(millis)))
    }

    pub(super) fn drop_file(&mut self, path: &str, target: &Target) -> Attempt {
        let (index, path) = (self.find(target, Need::ANY)?, dialog::in_home(path));
        self.aim(target, index)?;
        self.send(Event::Window(window::Event::FileHovered(path.clone())))?;
        self.send(Event::Window(window::Event::FileDropped(path))).map(drop)
    }

    pub(super) fn copy(&mut self, text: &Text) -> Attempt {
        let text = log().secrets.reveal(text)?;
        Clipboard::remember(&text);
        Ok(self.host.copy(text)?)
    }
}

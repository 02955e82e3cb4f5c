//! Carries out actions as a person would, on either host.

mod calls;
mod keyboard;
mod ledger;
mod pointer;
mod popups;
mod screenshot;
mod scroll;
mod target;
mod timers;
mod values;
mod waiting;
mod world;

use std::collections::VecDeque;
use std::mem;

use iced_core::window::Id;
use iced_core::{Point, Size, mouse};
use llm_schema::wire::Options;
use llm_schema::{
    Action, Check, Ending, Node, NoteKind, Refusal, Source, Status, Target, World, quote,
};

use self::ledger::Ledger;
use super::hosts::{Alive, Detail, Host};
use super::runtime::clipboard::Clipboard;
use super::runtime::log::{self, log};
use super::runtime::{hold, os};
use crate::read::{Ids, Reading};
use crate::tree::WidgetNode;

/// Why an action was not carried through: any status but `Done`.
struct Interrupted(Status);

type Attempt<T = ()> = Result<T, Interrupted>;

pub(super) struct Performer {
    /// Boxed, so that all of this is compiled once, and not again for each app.
    host: Box<dyn Host>,
    options: Options,
    ids: Ids,
    reading: Reading,
    /// What `reading` holds beyond the outline.
    detail: Detail,
    /// The windows of `reading`, each with the index of its node.
    windows: Vec<(Id, usize)>,
    /// The window that gets keys.
    current: Option<Id>,
    cursor: mouse::Cursor,
    /// The keys that are held down.
    modifiers: iced_core::keyboard::Modifiers,
    is_dragging: bool,
    /// The last clicks, so that the next does not make a double click with one of them.
    clicks: VecDeque<Point>,
    /// Where the last press was, if it was of the left button.
    last_press: Option<Point>,
    /// The code that built the target of the action under way.
    source: Option<Source>,
    ledger: Ledger,
}

impl Performer {
    fn perform(&mut self, action: &Action) -> Attempt<Status> {
        self.refresh()?;
        log().begin_with(&self.reading.screen);

        // A step that names an avoided control, as one that signs in may, means to use it.
        if action.target().is_some_and(|target| self.is_avoided(target)) {
            log().avoided.clear();
        } else {
            self.learn_avoided_messages();
        }
        if let Action::Expect(check) = action {
            return self.expect(check);
        }
        self.carry_out(action).map(|()| Status::Done)
    }

    fn carry_out(&mut self, action: &Action) -> Attempt {
        self.defer_results();

        match action {
            Action::With(action, modifiers) => {
                self.holding(modifiers, |this| this.carry_out(action))
            }
            Action::Repeat(action, times) => (0..*times).try_for_each(|_| {
                self.carry_out(action)?;
                self.host.settle()?;
                self.await_new_work()?;
                Ok(self.refresh()?)
            }),
            Action::MiddleClick(target) => self.click(target, mouse::Button::Middle, 1),
            Action::Click(target) => self.click(target, mouse::Button::Left, 1),
            Action::DoubleClick(target) => self.click(target, mouse::Button::Left, 2),
            Action::RightClick(target) => self.click(target, mouse::Button::Right, 1),
            Action::Hover(target) => self.hover(target),
            Action::Drag(from, to) => self.drag(from, to),
            Action::Scroll(target, direction) => self.scroll(target, *direction),
            Action::Type(target, text) => self.replace_text(target, text),
            Action::Append(target, text) => self.append_text(target, text),
            Action::Submit(target) => self.submit(target),
            Action::Press(chord) => self.press(chord),
            Action::Check(target) => self.toggle(target, true),
            Action::Uncheck(target) => self.toggle(target, false),
            Action::Select(target, option) => self.select(target, option),
            Action::Set(target, value) => self.set(target, *value),
            Action::Wait(duration) => self.wait(*duration),
            Action::Resize(width, height) => self.resize(Size::new(*width as f32, *height as f32)),
            Action::Window(title) => self.choose_window(title),
            Action::Close => Ok(self.host.close(self.window()?)?),
            Action::Reopen => self.quit(),
            Action::Hold => {
                hold::start();
                Ok(())
            }
            Action::Release(place) => Ok(hold::release(*place)?),
            Action::Choose(_) => refuse("no file dialog is open; first do what opens one"),
            Action::Drop(path, target) => self.drop_file(path, target),
            Action::Copy(text) => self.copy(text),
            _ => refuse(format!("`{action}` is for the driver, and does nothing to an app")),
        }
    }

    /// Lets the app settle, and reads it again if it may have changed.
    fn refresh(&mut self) -> Alive<()> {
        let detail = Detail {
            messages: self.options.with_messages || !self.options.avoid.is_empty(),
            drawn_text: self.options.with_drawn_text,
        };
        if !self.host.settle()? && self.detail == detail {
            return Ok(());
        }
        if mem::replace(&mut self.detail, detail) != detail {
            self.reading.cache.clear();
        }

        let (mut ids, mut windows) = self.read_windows()?;
        if self.reading.cache.has_misled() {
            self.reading.cache.clear();
            (ids, windows) = self.read_windows()?;
        }
        // As on a desktop, a new window takes the keyboard, and the newest gets it when one closes.
        let is_new = |id: &&Id| !self.windows.iter().any(|(known, _)| known == *id);
        let kept = self.current.filter(|current| ids.contains(current));
        self.current = ids.iter().rfind(is_new).copied().or(kept).or(ids.last().copied());

        for (id, window) in ids.iter().zip(&mut windows) {
            window.node.focused = self.current == Some(*id);
            window.place.window = Some(*id);
        }
        self.reading.renew(windows, &mut self.ids);
        self.windows = ids.into_iter().zip(self.reading.screen.roots()).collect();
        Ok(())
    }

    /// The widgets of each window, with secrets masked.
    fn read_windows(&mut self) -> Alive<(Vec<Id>, Vec<WidgetNode>)> {
        let cache = &mut self.reading.cache;
        let (ids, mut windows): (_, Vec<_>) =
            self.host.read_windows(self.detail, cache)?.into_iter().unzip();

        let secrets = &mut log().secrets;
        secrets.mask(&mut windows);
        // A row may show what has become a secret since it was read.
        if !secrets.is_idle() {
            cache.spoil();
        }
        Ok((ids, windows))
    }

    fn expect(&mut self, check: &Check) -> Attempt<Status> {
        for text in check.texts() {
            log().secrets.reveal(text)?;
        }
        let unfinished = if self.needs_results(check) { self.await_results()? } else { None };
        if unfinished.is_none() {
            self.await_all_work()?;
        }

        let evaluate = |this: &Self| match check {
            Check::World(World::ClipboardText(text), is_present) => {
                Clipboard::check(text, *is_present)
            }
            Check::World(World::Exited, _) => Status::Failed("the app is still running".into()),
            // A secret is no less of a leak for being joined to other letters, as in `-pSECRET`.
            Check::NoText(text)
                if log().secrets.is_telling(&text.shown())
                    && this.reading.shows_within(&text.shown()) =>
            {
                Status::Failed("the screen shows that secret".into())
            }
            _ => this.reading.evaluate(check).into(),
        };
        if let Some(unfinished) = unfinished.filter(|_| evaluate(self) == Status::Held) {
            return Err(unfinished.into());
        }
        if let Check::World(World::Exited, _) = check {
            self.await_exit()?;
        } else {
            self.await_until(|this| !matches!(evaluate(this), Status::Failed(_)))?;
        }

        let status = evaluate(self);
        if matches!(status, Status::Failed(_)) && self.ledger.has_idle_ticks && !os::MOVES_CLOCKS {
            let text = "the last wait changed nothing; if the app reads the real clock on its ticks, \
                it needs `--clock real`";
            log().note(NoteKind::NeedsRealClock, text);
        }
        Ok(status)
    }

    /// The nodes that `--avoid` names, with all that they hold.
    fn avoided(&self) -> impl Iterator<Item = usize> {
        let (screen, names) = (&self.reading.screen, &self.options.avoid);
        let all = 0..if names.is_empty() { 0 } else { screen.nodes().len() };
        all.filter(|&index| names.iter().any(|name| screen[index].answers_to(name)))
            .flat_map(|index| screen.subtree(index))
    }

    fn is_avoided(&self, target: &Target) -> bool {
        self.avoided().any(|index| target.resolve(&self.reading.screen) == Ok(index))
    }

    /// Keeps what the avoided controls send from `update`, since Enter or a shortcut may send it too.
    fn learn_avoided_messages(&self) {
        let messages = self.avoided().map(|index| &self.reading.places[index].message);
        let messages = messages.filter(|message| !message.is_empty());
        log().avoided.extend(messages.map(|message| log::without_texts(message).to_owned()));
    }

    fn choose_window(&mut self, title: &str) -> Attempt {
        let screen = &self.reading.screen;
        let titled = self.windows.iter().filter(|(_, index)| screen[*index].name == title);

        match titled.map(|(id, _)| *id).collect::<Vec<_>>()[..] {
            [id] => self.turn_to(id)?,
            ref found => {
                let titles = self.windows.iter().map(|(_, index)| screen[*index].name.as_str());
                let reason = match found.len() {
                    0 => format!("no window has the title {}", quote(title)),
                    count => format!(
                        "{count} windows have the title {}; act on a widget in one to choose it",
                        quote(title)
                    ),
                };
                return Err(Refusal::new(reason)
                    .with_nearest(title, titles.map(|title| (title, quote(title))))
                    .into());
            }
        }
        Ok(())
    }

    /// Makes `window` the one that gets keys.
    fn turn_to(&mut self, window: Id) -> Alive<()> {
        if self.current.replace(window) == Some(window) {
            return Ok(());
        }
        for &(id, index) in &self.windows {
            self.reading.screen.node_mut(index).focused = id == window;
        }
        self.host.focus(window)
    }

    fn window(&self) -> Attempt<Id> {
        self.current.map_or_else(|| refuse("the app has no window open"), Ok)
    }

    fn node(&self, index: usize) -> &Node {
        &self.reading.screen[index]
    }
}

fn refuse<T>(reason: impl Into<String>) -> Attempt<T> {
    Err(Refusal::new(reason).into())
}

impl From<Refusal> for Interrupted {
    fn from(refusal: Refusal) -> Self {
        Self(Status::Refused(refusal))
    }
}

impl From<Ending> for Interrupted {
    fn from(ending: Ending) -> Self {
        Self(Status::Ended(ending))
    }
}

//! Answers what tasks ask of the runtime, as a desktop would.

use std::fmt::Debug;

use iced_core::widget::operation::{self, Operation};
use iced_core::window::{self, Id, Mode};
use iced_core::{Clipboard as _, Event, Renderer as _, Size, event};
use iced_futures::subscription;
use iced_runtime::window::Action as Request;
use iced_runtime::{Action, clipboard, image, system};
use llm_schema::{Ending, NoteKind};
use native::Program;

use super::window::Window;
use super::{Headless, fonts};
use crate::remote::hosts::surface::Surface;
use crate::remote::hosts::{Alive, Host};
use crate::remote::runtime::log::log;

// A task that was aborted no longer listens for its answer, so failing to send one is no error.
impl<P: Program<Message: Debug> + 'static> Headless<P> {
    pub(super) fn carry_out(&mut self, action: Action<P::Message>) -> Alive<()> {
        match action {
            Action::Output(message) => self.update(vec![message])?,
            Action::Widget(operation) => self.operate(operation),
            Action::Window(request) => self.answer(request)?,
            Action::Exit => return Err(Ending::Exited { code: 0 }),
            Action::Reload => self.rebuild(|_, _| ())?,
            Action::LoadFont { bytes, channel } => {
                self.rebuild(|_, _| fonts::load(bytes))?;
                let _ = channel.send(Ok(()));
            }
            Action::Clipboard(clipboard::Action::Read { target, channel }) => {
                let _ = channel.send(self.clipboard.read(target));
            }
            Action::Clipboard(clipboard::Action::Write { target, contents }) => {
                self.clipboard.write(target, contents)
            }
            Action::Image(image::Action::Allocate(handle, channel)) => {
                if let Some(window) = self.windows.first_mut() {
                    window
                        .renderer
                        .allocate_image(&handle, |allocation| drop(channel.send(allocation)));
                }
            }
            Action::System(system::Action::GetTheme(channel)) => {
                let _ = channel.send(self.desktop.theme);
            }
            Action::System(system::Action::NotifyTheme(mode)) => {
                self.tasks.broadcast(subscription::Event::SystemThemeChanged(mode));
            }
            Action::System(system::Action::GetInformation(channel)) => {
                drop(channel.send(information()))
            }
        }
        Ok(())
    }

    fn operate(&mut self, mut operation: Box<dyn Operation>) {
        self.needs_frame = true;

        loop {
            for id in self.windows.iter().map(|window| window.id).collect::<Vec<_>>() {
                self.with_view(id, |view| view.operate(operation.as_mut()));
            }
            match operation.finish() {
                operation::Outcome::Chain(next) => operation = next,
                operation::Outcome::None | operation::Outcome::Some(()) => return,
            }
        }
    }

    fn answer(&mut self, request: Request) -> Alive<()> {
        macro_rules! tell {
            ($channel:ident, $id:ident, |$window:pat_param| $answer:expr) => {
                if let Some($window) = self.window($id) {
                    let _ = $channel.send($answer);
                }
            };
        }

        match request {
            Request::Open(id, settings, channel) => {
                self.open(id, &settings)?;
                tell!(channel, id, |_| id);
            }
            Request::Close(id) => self.destroy(id)?,
            Request::GetOldest(channel) => {
                let _ = channel.send(self.windows.first().map(|window| window.id));
            }
            Request::GetLatest(channel) => {
                let _ = channel.send(self.windows.last().map(|window| window.id));
            }
            Request::GetSize(id, channel) => tell!(channel, id, |window| window.size()),
            Request::GetMaximized(id, channel) => tell!(channel, id, |window| window.is_maximized),
            Request::GetMinimized(id, channel) => {
                tell!(channel, id, |window| Some(window.is_minimized))
            }
            Request::GetPosition(id, channel) => tell!(channel, id, |window| Some(window.position)),
            Request::GetMode(id, channel) => tell!(channel, id, |window| window.mode),
            Request::GetScaleFactor(id, channel) => {
                tell!(channel, id, |window| window.desktop.scale)
            }
            Request::GetRawId(id, channel) => {
                tell!(channel, id, |_| id.to_string().parse().unwrap_or(0))
            }
            Request::GetMonitorSize(id, channel) => {
                tell!(channel, id, |window| Some(window.monitor() * window.scale.recip()))
            }
            Request::Screenshot(id, channel) => {
                if let Some(screenshot) = self.screenshot(id)? {
                    let _ = channel.send(screenshot);
                }
            }
            Request::Resize(id, size) => self.set_size(id, size)?,
            Request::SetMinSize(id, size) => {
                self.reshape(id, |window| window.min_size = size.map(|size| size * window.scale))?
            }
            Request::SetMaxSize(id, size) => {
                self.reshape(id, |window| window.max_size = size.map(|size| size * window.scale))?
            }
            Request::Maximize(id, on) => self.reshape(id, |window| window.is_maximized = on)?,
            Request::ToggleMaximize(id) => {
                self.reshape(id, |window| window.is_maximized ^= true)?
            }
            Request::SetMode(id, mode) => {
                if mode == Mode::Hidden {
                    log().note(NoteKind::Other, "the app hid a window");
                }
                self.reshape(id, |window| window.mode = mode)?;
            }
            Request::Minimize(id, on) => {
                log().note(
                    NoteKind::Other,
                    if on { "the app minimised a window" } else { "the app restored a window" },
                );
                self.reshape(id, |window| window.is_minimized = on)?;
            }
            Request::Move(id, position) => {
                self.reshape(id, |window| window.position = position)?;
                self.tell(id, window::Event::Moved(position))?;
            }
            Request::SetResizable(id, on) => self.reshape(id, |window| window.is_resizable = on)?,
            Request::GainFocus(id) => self.focus(id)?,
            Request::Run(_, run) => run(&NoHandle),
            Request::RedrawAll | Request::RelayoutAll => self.rebuild(|_, _| ())?,
            // These change only what a window manager shows.
            Request::Drag(_)
            | Request::DragResize(..)
            | Request::ToggleDecorations(_)
            | Request::RequestUserAttention(..)
            | Request::SetLevel(..)
            | Request::ShowSystemMenu(_)
            | Request::SetIcon(..)
            | Request::EnableMousePassthrough(_)
            | Request::DisableMousePassthrough(_)
            | Request::SetResizeIncrements(..)
            | Request::SetAllowAutomaticTabbing(_) => {}
        }
        Ok(())
    }

    pub(super) fn open(&mut self, id: Id, settings: &window::Settings) -> Alive<()> {
        let opened = self.rebuild(|this, state| {
            let program = &this.app.program;
            let window = Window::new(
                id,
                settings,
                program.scale_factor(state, id),
                &program.settings(),
                this.desktop,
            )?;
            let opened = (window.position, window.size());
            this.windows.push(window);
            Some(opened)
        })?;
        let (position, size) = opened.ok_or_else(|| Ending::Crashed {
            message: "the app's renderer cannot draw with tiny-skia, so it needs `--window`".into(),
            source: None,
        })?;

        // A real window is laid out again before its first frame. Some widgets, such as a pane grid,
        // forget their state the first time that happens, which must not be in mid-click.
        self.rebuild(|_, _| ())?;

        self.tell(id, window::Event::Opened { position: Some(position), size })?;
        self.tell(id, window::Event::Resized(size))?;
        self.focus(id)
    }

    pub(super) fn destroy(&mut self, id: Id) -> Alive<()> {
        self.rebuild(|this, _| this.windows.retain(|window| window.id != id))?;

        let (event, status) = (Event::Window(window::Event::Closed), event::Status::Ignored);
        self.tasks.broadcast(subscription::Event::Interaction { window: id, event, status });

        match self.windows.last().map(|window| window.id) {
            Some(next) if self.focused == Some(id) => self.focus(next),
            _ => Ok(()),
        }
    }

    pub(super) fn set_size(&mut self, id: Id, size: Size) -> Alive<()> {
        self.reshape(id, |window| {
            (window.normal_size, window.is_maximized) = (size * window.scale, false)
        })
    }

    /// Changes a window, and tells the app if that changed its size.
    fn reshape(&mut self, id: Id, change: impl FnOnce(&mut Window<P::Renderer>)) -> Alive<()> {
        let resized = self.rebuild(|this, _| {
            let window = this.window(id)?;
            let before = window.size();
            change(window);
            Some(window.size()).filter(|after| *after != before)
        })?;

        resized.map_or(Ok(()), |size| self.tell(id, window::Event::Resized(size)))
    }

    /// Gives an event to a window. What subscriptions make of it is left for the next round, so
    /// that the rest of the present one keeps its order.
    pub(super) fn tell(&mut self, id: Id, event: window::Event) -> Alive<()> {
        match self.window(id).map(|window| window.frame.cursor) {
            Some(cursor) => self.deliver(id, Event::Window(event), cursor).map(drop),
            None => Ok(()),
        }
    }
}

fn information() -> system::Information {
    system::Information {
        system_name: Some(std::env::consts::OS.to_owned()),
        system_kernel: None,
        system_version: None,
        system_short_version: None,
        cpu_brand: std::env::consts::ARCH.to_owned(),
        cpu_cores: None,
        memory_total: 0,
        memory_used: None,
        graphics_backend: "tiny-skia".to_owned(),
        graphics_adapter: "headless".to_owned(),
    }
}

/// A window that the system does not know of.
struct NoHandle;

const _: () = {
    use iced_runtime::window::raw_window_handle::{
        DisplayHandle, HandleError, HasDisplayHandle, HasWindowHandle, WindowHandle,
    };

    impl HasWindowHandle for NoHandle {
        fn window_handle(&self) -> Result<WindowHandle<'_>, HandleError> {
            Err(HandleError::NotSupported)
        }
    }

    impl HasDisplayHandle for NoHandle {
        fn display_handle(&self) -> Result<DisplayHandle<'_>, HandleError> {
            Err(HandleError::NotSupported)
        }
    }
};

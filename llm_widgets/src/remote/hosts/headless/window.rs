use std::time::Instant;

use iced_core::renderer::Headless;
use iced_core::window::{self, Id, Mode, Screenshot};
use iced_core::{Color, Point, Size, mouse};
use iced_runtime::user_interface::Cache;

use crate::remote::hosts::surface::Frame;
use crate::remote::runtime::settings::Desktop;

/// The size of the monitor that headless windows are on.
const MONITOR: Size = Size::new(1920.0, 1080.0);

/// What a window system would know of a window.
pub(super) struct Window<Renderer> {
    pub id: Id,
    pub renderer: Renderer,
    /// The widgets' state, while their view is being built again.
    pub cache: Cache,
    pub frame: Frame,
    /// Its size in the desktop's units, unless it fills the monitor.
    pub normal_size: Size,
    pub min_size: Option<Size>,
    pub max_size: Option<Size>,
    pub desktop: Desktop,
    /// The app's own scale factor, which comes on top of the desktop's.
    pub scale: f32,
    pub position: Point,
    pub mode: Mode,
    pub is_resizable: bool,
    pub is_maximized: bool,
    pub is_minimized: bool,
    pub closes_on_request: bool,
    /// Whether a widget has asked for a frame at some distant time, as a toast does to expire.
    pub has_timer: bool,
}

impl<Renderer: Headless> Window<Renderer> {
    pub fn new(
        id: Id,
        settings: &window::Settings,
        scale: f32,
        app: &native::Settings,
        desktop: Desktop,
    ) -> Option<Self> {
        let renderer = Renderer::new(app.default_font, app.default_text_size, Some("tiny-skia"));
        let monitor = MONITOR * desktop.scale.recip();
        let normal_size = (settings.size * scale).min(desktop.opening_size).min(monitor);

        Some(Self {
            id,
            renderer: futures::executor::block_on(renderer)?,
            cache: Cache::new(),
            frame: Frame { at: Instant::now(), cursor: mouse::Cursor::Unavailable },
            normal_size,
            min_size: settings.min_size,
            max_size: settings.max_size,
            desktop,
            scale,
            position: match settings.position {
                window::Position::Specific(position) => position,
                window::Position::SpecificWith(place) => place(normal_size, monitor),
                window::Position::Centered | window::Position::Default => Point::new(
                    (monitor.width - normal_size.width) / 2.0,
                    (monitor.height - normal_size.height) / 2.0,
                ),
            },
            mode: match (settings.visible, settings.fullscreen) {
                (false, _) => Mode::Hidden,
                (true, true) => Mode::Fullscreen,
                (true, false) => Mode::Windowed,
            },
            is_resizable: settings.resizable,
            is_maximized: settings.maximized,
            is_minimized: false,
            has_timer: false,
            closes_on_request: settings.exit_on_close_request,
        })
    }

    /// The room that its view has.
    pub fn size(&self) -> Size {
        self.outer_size() * self.scale.recip()
    }

    pub fn monitor(&self) -> Size {
        MONITOR * self.desktop.scale.recip()
    }

    pub fn screenshot(&mut self, background: Color) -> Screenshot {
        let Size { width, height } = self.outer_size() * self.desktop.scale;
        let scale = self.scale * self.desktop.scale;
        let size = Size::new(width.round() as u32, height.round() as u32);

        Screenshot::new(self.renderer.screenshot(size, scale, background), size, scale)
    }

    fn outer_size(&self) -> Size {
        let size = if self.is_maximized || self.mode == Mode::Fullscreen {
            self.monitor()
        } else {
            self.normal_size
        };
        size.min(self.max_size.unwrap_or(Size::INFINITE)).max(self.min_size.unwrap_or(Size::UNIT))
    }
}

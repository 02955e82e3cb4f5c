//! The app's state together with the views that borrow it.
//!
//! They stay built until a message arrives, so that a step costs one `view` and one layout.

use iced_core::theme::{self, Base};
use iced_core::widget::Operation;
use iced_core::window::{self, Id};
use iced_core::{Element, Event, event, mouse, renderer};
use iced_runtime::user_interface::{self, UserInterface};
use native::Program;

use super::window::Window;
use crate::remote::hosts::root::Root;
use crate::remote::hosts::surface::Surface;
use crate::remote::runtime::clipboard::Clipboard;
use crate::remote::runtime::settings::Desktop;

/// A caret asks for its next frame within this time.
const BLINK: std::time::Duration = std::time::Duration::from_millis(500);

type Interface<'a, P> =
    UserInterface<'a, <P as Program>::Message, <P as Program>::Theme, <P as Program>::Renderer>;

pub(super) struct Interfaces<P: Program + 'static>(Built<P>);

#[ouroboros::self_referencing]
struct Built<P: Program + 'static> {
    state: Box<P::State>,
    #[borrows(state)]
    #[not_covariant]
    views: Vec<(Id, Interface<'this, P>)>,
}

/// One window with its widgets.
pub(super) struct View<'a, 'state, P: Program> {
    pub window: &'a mut Window<P::Renderer>,
    /// Whether a widget has asked for the view to be built again.
    pub is_outdated: bool,
    interface: &'a mut Interface<'state, P>,
    clipboard: &'a mut Clipboard,
}

/// What the app says about a window, apart from its view.
pub(super) struct Look<Theme> {
    pub title: String,
    pub style: theme::Style,
    theme: Theme,
}

impl<P: Program + 'static> Interfaces<P> {
    pub fn build(program: &P, state: Box<P::State>, windows: &mut [Window<P::Renderer>]) -> Self {
        Self(Built::new(state, |state| {
            let build = |window: &mut Window<P::Renderer>| {
                window.scale = program.scale_factor(state, window.id);
                let view = Element::new(Root::new(program.view(state, window.id), window.id));
                let cache = std::mem::take(&mut window.cache);
                (window.id, UserInterface::build(view, window.size(), cache, &mut window.renderer))
            };
            windows.iter_mut().map(build).collect()
        }))
    }

    /// Gives each window its widgets' state to keep, and frees the app's.
    pub fn dismantle(mut self, windows: &mut [Window<P::Renderer>]) -> Box<P::State> {
        self.0.with_views_mut(|views| {
            for (window, (_, interface)) in windows.iter_mut().zip(views.drain(..)) {
                window.cache = interface.into_cache();
            }
        });
        self.0.into_heads().state
    }

    pub fn state(&self) -> &P::State {
        self.0.borrow_state()
    }

    pub fn look(&self, program: &P, window: Id, desktop: Desktop) -> Look<P::Theme> {
        let state = self.state();
        let theme = program.theme(state, window).unwrap_or_else(|| Base::default(desktop.theme));

        Look { title: program.title(state, window), style: program.style(state, &theme), theme }
    }

    pub fn with_view<T>(
        &mut self,
        window: &mut Window<P::Renderer>,
        clipboard: &mut Clipboard,
        borrow: impl FnOnce(&mut View<'_, '_, P>) -> T,
    ) -> Option<T> {
        self.0.with_views_mut(|views| {
            let (_, interface) = views.iter_mut().find(|(id, _)| *id == window.id)?;
            Some(borrow(&mut View { window, is_outdated: false, interface, clipboard }))
        })
    }
}

impl<P: Program> View<'_, '_, P> {
    /// Lists what is to be drawn in the window's renderer, which is cheap. It rasterises nothing.
    pub fn draw(&mut self, look: &Look<P::Theme>) {
        let style = renderer::Style { text_color: look.style.text_color };
        self.interface.draw(
            &mut self.window.renderer,
            &look.theme,
            &style,
            self.window.frame.cursor,
        );
    }
}

impl<P: Program> Surface<P::Message> for View<'_, '_, P> {
    fn operate(&mut self, operation: &mut dyn Operation) {
        self.interface.operate(&self.window.renderer, operation);
    }

    fn update(&mut self, event: &Event, cursor: mouse::Cursor) -> (Vec<P::Message>, event::Status) {
        let (events, mut messages) = (std::slice::from_ref(event), Vec::new());
        let (state, statuses) = self.interface.update(
            events,
            cursor,
            &mut self.window.renderer,
            self.clipboard,
            &mut messages,
        );

        if let (
            Event::Window(window::Event::RedrawRequested(now)),
            user_interface::State::Updated { redraw_request, .. },
        ) = (event, &state)
        {
            self.window.has_timer =
                matches!(redraw_request, window::RedrawRequest::At(at) if *at > *now + BLINK);
        }
        self.is_outdated |= matches!(state, user_interface::State::Outdated);
        (messages, statuses.into_iter().next().unwrap_or(event::Status::Ignored))
    }
}

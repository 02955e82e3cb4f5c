//! Daemons, which run with any number of windows, or none.

#[doc(no_inline)]
pub use native::daemon::*;

use native::application::{BootFn, UpdateFn};
use native::{Daemon as Native, Program, theme, window};

use crate::program::{Exposed, forward_program, runner};

/// An iced daemon that a driver can also run. See [`native::Daemon`].
pub struct Daemon<P: Program> {
    native: Native<P>,
    exposed: Exposed<P::State>,
}

/// Creates a [`Daemon`], as [`native::daemon()`] does.
pub fn daemon<State, Message, Theme, Renderer>(
    boot: impl BootFn<State, Message>,
    update: impl UpdateFn<State, Message>,
    view: impl for<'a> ViewFn<'a, State, Message, Theme, Renderer>,
) -> Daemon<impl Program<State = State, Message = Message, Theme = Theme>>
where
    State: 'static,
    Message: Send + 'static,
    Theme: theme::Base,
    Renderer: iced_program::Renderer,
{
    native::daemon(boot, update, view).into()
}

impl<P: Program> Daemon<P> {
    forward_program! { Daemon:
        fn scale_factor(f: impl Fn(&P::State, window::Id) -> f32);
    }
}

runner!(Daemon);

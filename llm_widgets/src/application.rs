//! Applications, which have a main window.

#[doc(no_inline)]
pub use native::application::*;
pub use timed::timed;

use native::{Application as Native, Program, Size, theme, window};

use crate::program::{Exposed, forward_program, runner};
use crate::wrapper::forward;

/// An iced application that a driver can also run. See [`native::Application`].
pub struct Application<P: Program> {
    native: Native<P>,
    exposed: Exposed<P::State>,
}

/// Creates an [`Application`], as [`native::application()`] does.
pub fn application<State, Message, Theme, Renderer>(
    boot: impl BootFn<State, Message>,
    update: impl UpdateFn<State, Message>,
    view: impl for<'a> ViewFn<'a, State, Message, Theme, Renderer>,
) -> Application<impl Program<State = State, Message = Message, Theme = Theme>>
where
    State: 'static,
    Message: Send + 'static,
    Theme: theme::Base,
    Renderer: iced_program::Renderer,
{
    native::application(boot, update, view).into()
}

impl<P: Program> Application<P> {
    forward! { native::Application:
        fn window(window: window::Settings);
        fn centered();
        fn exit_on_close_request(exit_on_close_request: bool);
        fn window_size(size: impl Into<Size>);
        fn transparent(transparent: bool);
        fn resizable(resizable: bool);
        fn decorations(decorations: bool);
        fn position(position: window::Position);
        fn level(level: window::Level);
    }

    forward_program! { Application:
        fn scale_factor(f: impl Fn(&P::State) -> f32);
    }
}

runner!(Application);

/// Applications whose `update` is told the time.
pub mod timed {
    #[doc(no_inline)]
    pub use native::application::timed::*;

    use native::time::Instant;
    use native::{Program, Subscription, Task, theme};

    use super::{Application, BootFn, Exposed, ViewFn};

    /// Creates an [`Application`] as [`native::application::timed()`] does. Under a driver's
    /// virtual clock, the time that `update` is told is the virtual one.
    pub fn timed<State, Message, Theme, Renderer>(
        boot: impl BootFn<State, Message>,
        update: impl UpdateFn<State, Message>,
        subscription: impl Fn(&State) -> Subscription<Message>,
        view: impl for<'a> ViewFn<'a, State, Message, Theme, Renderer>,
    ) -> Application<impl Program<State = State, Message = (Message, Instant), Theme = Theme>>
    where
        State: 'static,
        Message: Send + 'static,
        Theme: theme::Base + 'static,
        Renderer: iced_program::Renderer + 'static,
    {
        let update = move |state: &mut State, message, now| -> Task<Message> {
            update.update(state, message, crate::time::virtual_now().unwrap_or(now)).into()
        };

        Application {
            native: native::application::timed(boot, update, subscription, view),
            exposed: Exposed::new(true),
        }
    }
}

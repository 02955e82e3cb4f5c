//! What [`Application`](crate::Application) and [`Daemon`](crate::Daemon) have in common.

use std::marker::PhantomData;

use llm_schema::environment;
use native::Program;

/// What an app has chosen to offer its driver, beyond its screen.
pub(crate) struct Exposed<State> {
    #[cfg(feature = "remote")]
    pub state: Option<crate::remote::ToJson<State>>,
    #[cfg(feature = "remote")]
    pub service: Option<crate::remote::Service>,
    /// Whether each message is paired with the time, which is noise in a log.
    #[cfg_attr(not(feature = "remote"), allow(dead_code))]
    pub is_timed: bool,
    _state: PhantomData<fn(&State)>,
}

impl<State> Exposed<State> {
    pub fn new(is_timed: bool) -> Self {
        Self {
            #[cfg(feature = "remote")]
            state: None,
            #[cfg(feature = "remote")]
            service: None,
            is_timed,
            _state: PhantomData,
        }
    }
}

/// Whether the environment asks for the app to be driven.
pub(crate) fn is_asked_for() -> bool {
    std::env::var_os(environment::HOST).is_some_and(|host| !host.is_empty())
}

#[cfg(feature = "remote")]
pub(crate) fn drive<P>(program: P, exposed: Exposed<P::State>) -> native::Result
where
    P: Program<Message: std::fmt::Debug> + 'static,
{
    crate::remote::run(program, exposed.state, exposed.service, exposed.is_timed)
}

/// Opening a window instead would leave the driver waiting, and its user guessing.
#[cfg(not(feature = "remote"))]
pub(crate) fn drive<P: Program>(_program: P, _exposed: Exposed<P::State>) -> native::Result {
    eprintln!(
        "{} asks for this app to be driven, but it was built without the `remote` feature of \
         llm_widgets. Build it with `--features iced/remote`.",
        environment::HOST
    );
    std::process::exit(environment::EXIT_NOT_REMOTE)
}

/// Forwards builders that change the type of the program within.
macro_rules! forward_program {
    ($runner:ident: $(fn $name:ident $(<$generic:ident: $bound:path>)? ($($arg:ident: $type:ty)?);)*) => {$(
        #[doc = concat!("As [`native::", stringify!($runner), "::", stringify!($name), "`].")]
        pub fn $name $(<$generic: $bound>)? (
            self,
            $($arg: $type)?
        ) -> $runner<impl Program<State = P::State, Message = P::Message, Theme = P::Theme>> {
            $runner { native: self.native.$name $(::<$generic>)? ($($arg)?), exposed: self.exposed }
        }
    )*};
}

/// Gives a wrapper of iced's `Application` or `Daemon` all that does not depend on which it is.
macro_rules! runner {
    ($runner:ident) => {
        impl<P: Program> $runner<P> {
            /// Runs the program: as iced does, or under a driver if the environment asks for one.
            pub fn run(self) -> native::Result
            where
                Self: 'static,
                P::Message: std::fmt::Debug + native::message::MaybeClone,
            {
                match $crate::program::is_asked_for() {
                    true => $crate::program::drive(self.native, self.exposed),
                    false => self.native.run(),
                }
            }

            /// Lets a driver read the state as JSON. Secure and secret values are masked in it.
            #[must_use]
            #[cfg_attr(not(feature = "remote"), allow(unused_mut))]
            pub fn expose_state(mut self) -> Self
            where
                P::State: serde::Serialize,
            {
                #[cfg(feature = "remote")]
                {
                    self.exposed.state = Some(|state| serde_json::to_value(state));
                }
                self
            }

            /// Serves a typed Cap'n Proto interface beside the generic one, as `App.extension`.
            ///
            /// `service` is called for each client that asks, with a handle that operates the app.
            #[cfg(feature = "remote")]
            #[must_use]
            pub fn serve<Client: capnp::capability::FromClientHook>(
                mut self,
                service: impl Fn($crate::remote::Handle) -> Client + Send + 'static,
            ) -> Self {
                self.exposed.service = Some(Box::new(move |app| service(app).into_client_hook()));
                self
            }

            $crate::wrapper::forward! { Native:
                fn settings(settings: native::Settings);
                fn antialiasing(antialiasing: bool);
                fn default_font(default_font: native::Font);
                fn font(font: impl Into<std::borrow::Cow<'static, [u8]>>);
                fn presets(presets: impl IntoIterator<Item = native::Preset<P::State, P::Message>>);
            }

            $crate::program::forward_program! { $runner:
                fn title(title: impl TitleFn<P::State>);
                fn subscription(f: impl Fn(&P::State) -> native::Subscription<P::Message>);
                fn theme(f: impl ThemeFn<P::State, P::Theme>);
                fn style(f: impl Fn(&P::State, &P::Theme) -> native::theme::Style);
                fn executor<E: native::Executor>();
            }
        }

        impl<P: Program> std::fmt::Debug for $runner<P>
        where
            native::$runner<P>: std::fmt::Debug,
        {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                self.native.fmt(f)
            }
        }

        impl<P: Program> From<native::$runner<P>> for $runner<P> {
            fn from(native: native::$runner<P>) -> Self {
                Self { native, exposed: Exposed::new(false) }
            }
        }

        impl<P: Program> From<$runner<P>> for native::$runner<P> {
            fn from(runner: $runner<P>) -> Self {
                runner.native
            }
        }

        impl<P: Program> Program for $runner<P> {
            type State = P::State;
            type Message = P::Message;
            type Theme = P::Theme;
            type Renderer = P::Renderer;
            type Executor = P::Executor;

            fn name() -> &'static str {
                P::name()
            }

            fn settings(&self) -> native::Settings {
                Program::settings(&self.native)
            }

            fn window(&self) -> Option<native::window::Settings> {
                Program::window(&self.native)
            }

            fn title(&self, state: &P::State, window: native::window::Id) -> String {
                Program::title(&self.native, state, window)
            }

            fn theme(&self, state: &P::State, window: native::window::Id) -> Option<P::Theme> {
                Program::theme(&self.native, state, window)
            }

            fn style(&self, state: &P::State, theme: &P::Theme) -> native::theme::Style {
                Program::style(&self.native, state, theme)
            }

            fn scale_factor(&self, state: &P::State, window: native::window::Id) -> f32 {
                Program::scale_factor(&self.native, state, window)
            }

            fn boot(&self) -> (P::State, native::Task<P::Message>) {
                self.native.boot()
            }

            fn update(
                &self,
                state: &mut P::State,
                message: P::Message,
            ) -> native::Task<P::Message> {
                self.native.update(state, message)
            }

            fn view<'a>(
                &self,
                state: &'a P::State,
                window: native::window::Id,
            ) -> native::Element<'a, P::Message, P::Theme, P::Renderer> {
                self.native.view(state, window)
            }

            fn subscription(&self, state: &P::State) -> native::Subscription<P::Message> {
                Program::subscription(&self.native, state)
            }

            fn presets(&self) -> &[native::Preset<P::State, P::Message>] {
                Program::presets(&self.native)
            }
        }
    };
}

pub(crate) use {forward_program, runner};

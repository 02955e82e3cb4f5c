//! The one grammar in which people, models, traces and agents act.

mod chord;
mod classic;
mod parse;
mod request;
mod scanner;
mod text;

pub use chord::{Chord, Modifiers};
pub use request::{Body, Reply, RequestPattern};
pub use text::Text;

use std::fmt;
use std::num::NonZeroUsize;
use std::time::Duration;

use crate::{Check, Target, quote};

/// The units of `wait`, in milliseconds.
const UNITS: [(&str, u32); 4] = [("ms", 1), ("s", 1000), ("m", 60_000), ("h", 3_600_000)];

/// One thing that a tester does. It parses from, and displays as, an action string.
///
/// ```
/// # use llm_schema::Action;
/// let action: Action = "click 'Remove' in 'Milk'".parse()?;
/// assert_eq!(action.to_string(), r#"click "Remove" in "Milk""#);
/// # Ok::<(), llm_schema::Refusal>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Action {
    /// `click T`
    Click(Target),
    /// `double-click T`
    DoubleClick(Target),
    /// `right-click T`
    RightClick(Target),
    /// `middle-click T`
    MiddleClick(Target),
    /// `hover T`
    Hover(Target),
    /// `drag T to T`
    Drag(Target, Target),
    /// `scroll T down`
    Scroll(Target, Direction),
    /// `type T "text"`, which replaces what is there.
    Type(Target, Text),
    /// `append T "text"`
    Append(Target, Text),
    /// `submit T`
    Submit(Target),
    /// `press ctrl+s`
    Press(Chord),
    /// `check T`
    Check(Target),
    /// `uncheck T`
    Uncheck(Target),
    /// `select T "option"`
    Select(Target, Text),
    /// `set T 0.5`
    Set(Target, f64),
    /// `wait 3s`
    Wait(Duration),
    /// `resize 400x300`
    Resize(u32, u32),
    /// `window "title"`, which chooses the window that keys, points, `resize` and `close` go to.
    Window(String),
    /// `close`
    Close,
    /// `click T with shift`: a pointer action, while these keys are held.
    With(Box<Action>, Modifiers),
    /// `click T 5 times`
    Repeat(Box<Action>, usize),
    /// `reopen`: closes the app as a user would, and starts it again with its files kept.
    Reopen,
    /// `hold`, which keeps the results of tasks back.
    Hold,
    /// `release`, or `release 2` for the task that was started second.
    Release(Option<NonZeroUsize>),
    /// `choose "in.csv"` or `choose nothing`, which answers a file dialog.
    Choose(Option<String>),
    /// `write "a.txt" "text"`
    Write(String, Text),
    /// `delete "a.txt"`
    Delete(String),
    /// `drop "a.txt" on T`
    Drop(String, Target),
    /// `copy "text"`, as if in another program.
    Copy(Text),
    /// `respond "GET https://example.org/*" 200 "body"`
    Respond(RequestPattern, Reply),
    /// `offline`, which drops each connection and refuses new ones.
    Offline,
    /// `online`
    Online,
    /// `expect …`
    Expect(Check),
    /// `let NAME = EXPR`, which keeps a value for a later `expect that`.
    Let(String, String),
    /// `pass "why"`
    Pass(String),
    /// `fail "why"`
    Fail(String),
    /// `END`
    End,
}

/// Where to scroll: by most of a page, or all the way.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Direction {
    Up,
    Down,
    Left,
    Right,
    Top,
    Bottom,
}

macro_rules! target_of {
    ($action:expr) => {
        match $action {
            Action::Click(target)
            | Action::DoubleClick(target)
            | Action::RightClick(target)
            | Action::MiddleClick(target)
            | Action::Drop(_, target)
            | Action::Hover(target)
            | Action::Drag(target, _)
            | Action::Scroll(target, _)
            | Action::Type(target, _)
            | Action::Append(target, _)
            | Action::Submit(target)
            | Action::Check(target)
            | Action::Uncheck(target)
            | Action::Select(target, _)
            | Action::Set(target, _) => Some(target),
            _ => None,
        }
    };
}

impl Action {
    /// The widget that it acts on, or for a drag, starts from.
    pub fn target(&self) -> Option<&Target> {
        target_of!(self.base())
    }

    /// The action without its `with` and its `times`.
    pub fn base(&self) -> &Self {
        match self {
            Self::With(action, _) | Self::Repeat(action, _) => action.base(),
            _ => self,
        }
    }

    fn base_mut(&mut self) -> &mut Self {
        match self {
            Self::With(action, _) | Self::Repeat(action, _) => action.base_mut(),
            _ => self,
        }
    }

    /// Whether it only checks or waits.
    #[doc(hidden)]
    pub fn is_passive(&self) -> bool {
        matches!(self.base(), Self::Wait(_) | Self::Expect(_) | Self::Let(..))
    }

    /// Whether it only says what becomes of the app's requests.
    #[doc(hidden)]
    pub fn shapes_network(&self) -> bool {
        matches!(self.base(), Self::Respond(..) | Self::Offline | Self::Online)
    }

    /// The file that it answers requests with.
    #[doc(hidden)]
    pub fn body_file(&self) -> Option<&str> {
        match self.base() {
            Self::Respond(
                _,
                Reply::Whole(_, Body::File(path)) | Reply::Cut(_, Body::File(path)),
            ) => Some(path),
            _ => None,
        }
    }

    /// The check, if it is one.
    pub fn check(&self) -> Option<&Check> {
        if let Self::Expect(check) = self { Some(check) } else { None }
    }

    /// The text that it types, unless that is a secret.
    pub fn typed(&self) -> Option<&str> {
        match self.base() {
            Self::Type(_, Text::Literal(text)) | Self::Append(_, Text::Literal(text)) => Some(text),
            _ => None,
        }
    }

    /// The same action with a mask for what it types, which may turn out to be a password.
    #[doc(hidden)]
    pub fn without_input(&self) -> Self {
        let mut action = self.clone();
        if let Self::Type(_, Text::Literal(text)) | Self::Append(_, Text::Literal(text)) =
            action.base_mut()
        {
            "••••".clone_into(text);
        }
        action
    }

    /// The same action on another widget.
    #[must_use]
    pub fn aimed_at(mut self, target: Target) -> Self {
        if let Some(own) = target_of!(self.base_mut()) {
            *own = target;
        }
        self
    }

    /// Whether it ends a run instead of acting on the app.
    pub fn is_ending(&self) -> bool {
        matches!(self, Self::Pass(_) | Self::Fail(_) | Self::End)
    }
}

impl Direction {
    const ALL: [Self; 6] = [Self::Up, Self::Down, Self::Left, Self::Right, Self::Top, Self::Bottom];

    fn as_str(self) -> &'static str {
        match self {
            Self::Up => "up",
            Self::Down => "down",
            Self::Left => "left",
            Self::Right => "right",
            Self::Top => "top",
            Self::Bottom => "bottom",
        }
    }
}

impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Click(target) => write!(f, "click {target}"),
            Self::DoubleClick(target) => write!(f, "double-click {target}"),
            Self::RightClick(target) => write!(f, "right-click {target}"),
            Self::MiddleClick(target) => write!(f, "middle-click {target}"),
            Self::Hover(target) => write!(f, "hover {target}"),
            Self::Drag(from, to) => write!(f, "drag {from} to {to}"),
            Self::Scroll(target, direction) => write!(f, "scroll {target} {}", direction.as_str()),
            Self::Type(target, text) => write!(f, "type {target} {text}"),
            Self::Append(target, text) => write!(f, "append {target} {text}"),
            Self::Submit(target) => write!(f, "submit {target}"),
            Self::Press(chord) => write!(f, "press {chord}"),
            Self::Check(target) => write!(f, "check {target}"),
            Self::Uncheck(target) => write!(f, "uncheck {target}"),
            Self::Select(target, option) => write!(f, "select {target} {option}"),
            Self::Set(target, value) => write!(f, "set {target} {value}"),
            Self::Wait(duration) => {
                let millis = duration.as_millis();
                let (unit, size) = UNITS
                    .into_iter()
                    .rfind(|&(_, size)| millis > 0 && millis.is_multiple_of(size.into()))
                    .unwrap_or(UNITS[0]);
                write!(f, "wait {}{unit}", millis / u128::from(size))
            }
            Self::Resize(width, height) => write!(f, "resize {width}x{height}"),
            Self::Window(title) => write!(f, "window {}", quote(title)),
            Self::Close => f.write_str("close"),
            Self::With(action, modifiers) => write!(f, "{action} with {modifiers}"),
            Self::Repeat(action, times) => write!(f, "{action} {times} times"),
            Self::Reopen => f.write_str("reopen"),
            Self::Hold => f.write_str("hold"),
            Self::Release(None) => f.write_str("release"),
            Self::Release(Some(place)) => write!(f, "release {place}"),
            Self::Choose(None) => f.write_str("choose nothing"),
            Self::Choose(Some(path)) => write!(f, "choose {}", quote(path)),
            Self::Write(path, text) => write!(f, "write {} {text}", quote(path)),
            Self::Delete(path) => write!(f, "delete {}", quote(path)),
            Self::Drop(path, target) => write!(f, "drop {} on {target}", quote(path)),
            Self::Copy(text) => write!(f, "copy {text}"),
            Self::Respond(request, reply) => write!(f, "respond {request} {reply}"),
            Self::Offline => f.write_str("offline"),
            Self::Online => f.write_str("online"),
            Self::Expect(check) => write!(f, "expect {check}"),
            Self::Let(name, expression) => write!(f, "let {name} = {expression}"),
            Self::Pass(why) => write!(f, "pass {}", quote(why)),
            Self::Fail(why) => write!(f, "fail {}", quote(why)),
            Self::End => f.write_str("END"),
        }
    }
}

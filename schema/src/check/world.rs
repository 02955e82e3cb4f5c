//! Statements about what lies around the app, which no screen shows.

use std::fmt;

use crate::{RequestPattern, Target, Text, quote};

/// A statement about what lies around the app. A path starts at the app's home folder.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum World {
    /// `file "a.txt"`
    File(String),
    /// `text "…" in file "a.txt"`
    FileText(Text, String),
    /// `text "…" in clipboard`
    ClipboardText(Text),
    /// `opened "https://example.org"`: the app has asked the system to open this link or path.
    Opened(String),
    /// `request "GET https://example.org/*"`: the app has sent one in this launch.
    Request(RequestPattern),
    /// `text "…" in request "POST https://example.org/*"`
    RequestText(Text, RequestPattern),
    /// `exited`: the app has ended with status 0.
    Exited,
    /// `picture "cart"`, `picture "cart" of T`: the window, or that widget, looks as it was stored.
    Picture(String, Option<Target>),
}

impl fmt::Display for World {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::File(path) => write!(f, "file {}", quote(path)),
            Self::FileText(text, path) => write!(f, "text {text} in file {}", quote(path)),
            Self::ClipboardText(text) => write!(f, "text {text} in clipboard"),
            Self::Opened(link) => write!(f, "opened {}", quote(link)),
            Self::Request(request) => write!(f, "request {request}"),
            Self::RequestText(text, request) => write!(f, "text {text} in request {request}"),
            Self::Exited => f.write_str("exited"),
            Self::Picture(name, None) => write!(f, "picture {}", quote(name)),
            Self::Picture(name, Some(target)) => write!(f, "picture {} of {target}", quote(name)),
        }
    }
}

//! The requests that an action names, and the replies that it gives them.

use std::fmt;
use std::str::FromStr;

use crate::text::excerpt;
use crate::{Refusal, Text, quote};

/// A method and an address, in each of which `*` stands for any text.
///
/// ```
/// # use llm_schema::RequestPattern;
/// let pattern: RequestPattern = "get https://API.example.org:443".parse()?;
/// assert_eq!(pattern.to_string(), r#""GET https://api.example.org/""#);
/// # Ok::<(), llm_schema::Refusal>(())
/// ```
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct RequestPattern {
    /// In upper case.
    pub method: String,
    /// With its host in lower case, and with no port that is its scheme's usual one.
    pub address: String,
}

/// What `respond` does with a request.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Reply {
    /// `200 "body"`
    Whole(u16, Body),
    /// `200 "start" drop`: the connection breaks before the rest of the body.
    Cut(u16, Body),
    /// `timeout`: nothing ever comes.
    Timeout,
    /// `drop`: the connection breaks.
    Drop,
}

/// The body of a [`Reply`].
#[derive(Debug, Clone, PartialEq)]
pub enum Body {
    /// `"body"`
    Text(Text),
    /// `file "a.json"`
    File(String),
}

impl FromStr for RequestPattern {
    type Err = Refusal;

    fn from_str(text: &str) -> Result<Self, Refusal> {
        let refuse = |fault: &str| {
            let example = r#""GET https://example.org/items*""#;
            Err(Refusal::new(format!("{} {fault}; write it as {example}", excerpt(text, 80))))
        };
        let is_method = |word: &str| word.chars().all(|c| c.is_ascii_alphabetic() || c == '*');

        let (method, address) = match text.trim().split_once(char::is_whitespace) {
            Some((method, address)) if is_method(method) => (method, address.trim_start()),
            None if text.trim() == "*" => ("*", "*"),
            _ => return refuse("is not a method and an address"),
        };
        let address = match address.split_once("://") {
            _ if address.starts_with('*') => address.to_owned(),
            Some((scheme, rest)) => {
                let (host, path) = rest.split_at(rest.find(['/', '?']).unwrap_or(rest.len()));
                let (scheme, host) = (scheme.to_lowercase(), host.to_lowercase());
                let host = match &*scheme {
                    "http" => host.trim_end_matches(":80"),
                    "https" => host.trim_end_matches(":443"),
                    "http*" => &host,
                    _ => return refuse("is neither http nor https"),
                };
                if host.is_empty() || host.contains(char::is_whitespace) {
                    return refuse("has no host");
                }
                let slash = if path.starts_with('/') || host.ends_with('*') { "" } else { "/" };
                format!("{scheme}://{host}{slash}{path}")
            }
            None => {
                return refuse(
                    "has an address that starts with neither http:// nor https:// nor *",
                );
            }
        };
        Ok(Self { method: method.to_uppercase(), address })
    }
}

impl fmt::Display for RequestPattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", quote(&format!("{} {}", self.method, self.address)))
    }
}

impl fmt::Display for Reply {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Whole(status, body) => write!(f, "{status} {body}"),
            Self::Cut(status, body) => write!(f, "{status} {body} drop"),
            Self::Timeout => f.write_str("timeout"),
            Self::Drop => f.write_str("drop"),
        }
    }
}

impl fmt::Display for Body {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(text) => write!(f, "{text}"),
            Self::File(path) => write!(f, "file {}", quote(path)),
        }
    }
}

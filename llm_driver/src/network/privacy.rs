//! Keeps credentials out of notes, reports and recordings.

use std::sync::LazyLock;

use hyper::HeaderMap;
use regex::Regex;

use crate::secrets;

/// What stands for a credential. It needs no escape in an address, a header or JSON.
pub(super) const HIDDEN: &str = "REDACTED";

/// How the name of a header or a parameter ends whose value lets its holder in.
const CREDENTIAL: &str = "authorization|auth|cookie|password|secret|session(?:-?id)?|signature|\
    (?:api|access|private|subscription)[-_]?key|(?:access|api|auth|csrf|id|private|refresh|security|session|xsrf)[-_]?token";

static HEADER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(&format!("(?:{CREDENTIAL}|-key|token)$")).expect("it is valid"));
static PARAMETER: LazyLock<Regex> = LazyLock::new(|| {
    let name = format!(r"(?:[\w-]*(?:{CREDENTIAL})|token|sig)");
    Regex::new(&format!("(?i)([?&]{name}=)[^&$][^&]*")).expect("it is valid")
});

pub(super) fn is_credential(header: &str) -> bool {
    HEADER.is_match(header)
}

/// `url` with its secrets by their names, and with no other credential.
pub(super) fn shown_url(url: &str) -> String {
    PARAMETER.replace_all(&secrets::mask(url), format!("${{1}}{HIDDEN}")).into_owned()
}

/// The tokens in `headers`, which a body may hold too, as the reply to a sign-in does.
pub(super) fn tokens(headers: &HeaderMap) -> impl Iterator<Item = &str> {
    let values = headers.iter().filter(|(name, _)| is_credential(name.as_str()));
    let values = values.filter_map(|(name, value)| {
        // The rest of it are attributes, such as the domain.
        value.to_str().ok()?.split(|c| c == ';' && name == "set-cookie").next()
    });
    let words = values.flat_map(|value| value.split([' ', ';']));
    let words = words.map(|word| word.trim_end_matches('=').rsplit('=').next().unwrap_or(word));
    // To hide a plain word, as in `theme=midnight`, would garble the bodies.
    words.filter(|word| {
        word.len() >= 16 || word.len() >= 8 && !word.chars().all(char::is_alphabetic)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_parameter_that_is_a_credential_is_hidden() {
        assert_eq!(
            shown_url("https://a.org/?q=tea&apiKey=abc&page_token=2&client_secret=x"),
            "https://a.org/?q=tea&apiKey=REDACTED&page_token=2&client_secret=REDACTED"
        );
    }

    #[test]
    fn a_token_is_taken_from_its_header_and_a_setting_is_not() {
        let header = |(name, value): (&str, &str)| (name.parse().unwrap(), value.parse().unwrap());
        let headers = HeaderMap::from_iter(
            [
                ("authorization", "Bearer made-up-1"),
                ("cookie", "theme=midnight; id=made-up-2"),
                ("set-cookie", "id=made-up-3; Domain=example.org"),
                ("etag", "made-up-4"),
            ]
            .map(header),
        );
        assert_eq!(Vec::from_iter(tokens(&headers)), ["made-up-1", "made-up-2", "made-up-3"]);
    }
}

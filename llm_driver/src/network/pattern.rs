//! Which requests a pattern names.

use llm_schema::RequestPattern;
use percent_encoding::percent_decode_str;
use wildmatch::WildMatchPattern;

use super::address::Destination;
use super::privacy;

/// A `?` is a part of many addresses, so only `*` is special.
fn fits(pattern: &str, text: &str) -> bool {
    WildMatchPattern::<'*', '\0'>::new(pattern).matches(text)
}

/// An address matches as it was sent, as a person would type it, and as a note shows it.
pub(super) fn matches(pattern: &RequestPattern, method: &str, url: &str, to: &Destination) -> bool {
    let spellings = |host: &str| {
        let url = url.replacen(&to.host, host, 1);
        [percent_decode_str(&url).decode_utf8_lossy().into_owned(), privacy::shown_url(&url), url]
    };
    fits(&pattern.method, method)
        && to.names().flat_map(spellings).any(|url| fits(&pattern.address, &url))
}

/// Whether a request that goes `to` there could match.
pub(super) fn may_lead_to(pattern: &RequestPattern, to: &Destination) -> bool {
    let Some((_, rest)) = pattern.address.split_once("://") else { return true };
    let authority = match rest.split_once('/') {
        Some((authority, _)) => authority,
        // What follows a `*` may be a part of the path.
        None => rest.split_inclusive('*').next().unwrap_or(rest),
    };
    to.names().any(|host| match to.port {
        0 => fits(authority.split(':').next().unwrap_or(authority), host),
        port => {
            fits(authority, &format!("{host}:{port}"))
                || matches!(port, 80 | 443) && fits(authority, host)
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parts(pattern: &str, url: &str) -> (RequestPattern, Destination) {
        (pattern.parse().unwrap(), Destination::of_uri(&url.parse().unwrap()).unwrap())
    }

    #[test]
    fn a_pattern_is_of_the_whole_address() {
        for (pattern, url, is_match) in [
            ("GET https://a.org/items*", "https://a.org/items?page=2", true),
            ("GET https://a.org/items", "https://a.org/items?page=2", false),
            ("GET https://a.org/?q=thé vert", "https://a.org/?q=th%C3%A9%20vert", true),
            ("GET https://a.org/a?b", "https://a.org/axb", false),
            ("GET http://localhost:8080/*", "http://127.0.0.1:8080/a", true),
            ("GET https://a.org", "https://a.org/", true),
            ("GET https://a.org/*", "http://a.org/", false),
            ("POST *", "https://a.org/", false),
            ("* */items", "https://a.org/items", true),
        ] {
            let (parsed, to) = parts(pattern, url);
            assert_eq!(matches(&parsed, "GET", url, &to), is_match, "{pattern} on {url}");
            assert!(!is_match || may_lead_to(&parsed, &to), "{pattern} on {url}");
        }
    }

    #[test]
    fn a_pattern_leads_to_no_other_host_or_port() {
        for (pattern, url) in [
            ("GET https://*.a.org/*", "https://b.org/"),
            ("GET https://a.org/*", "https://a.org:5432/"),
            ("GET http://localhost:8080/*", "http://localhost:8081/"),
        ] {
            let (pattern, to) = parts(pattern, url);
            assert!(!may_lead_to(&pattern, &to), "{pattern} on {url}");
        }
    }
}

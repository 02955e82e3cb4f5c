//! Where requests go, and with what key.

use std::fmt;
use std::net::IpAddr;

use reqwest::Url;
use reqwest::header::{HeaderMap, HeaderValue};

use super::Error;
use super::provider::{Address, Need, Provider};

/// A provider at an address. It displays as its URL, less any password or query, and is not
/// `Debug` because it holds the key.
pub(super) struct Endpoint {
    pub provider: &'static Provider,
    pub url: Url,
    key: Option<Key>,
}

struct Key {
    variable: &'static str,
    secret: String,
}

impl Endpoint {
    /// Settles the address and the key. An empty variable counts as unset.
    pub(super) fn resolve(
        provider: &'static Provider,
        base_url: Option<&str>,
        environment: impl Fn(&str) -> Option<String>,
    ) -> Result<Self, Error> {
        let read = |name| Some(environment(name)?.trim().to_owned()).filter(|it| !it.is_empty());

        let (base, setting) = match (base_url, &provider.address) {
            (Some(base), _) | (None, &Address::Fixed(base)) => (base.to_owned(), "--base-url"),
            (None, &Address::Variable { variable, default }) => {
                let base = read(variable).or(default.map(str::to_owned));
                let provider = provider.name;
                (base.ok_or(Error::MissingUrl { provider, variable })?, variable)
            }
        };
        let url = join(&base, provider.path).ok_or(Error::InvalidUrl { setting })?;
        let key = (provider.auth.variables.iter())
            .find_map(|&variable| read(variable).map(|secret| Key { variable, secret }));

        let endpoint = Self { provider, url, key };
        if endpoint.key.is_none() && endpoint.needs_key() {
            return Err(Error::MissingKey {
                provider: provider.name,
                variable: endpoint.key_variable(),
            });
        }
        Ok(endpoint)
    }

    fn needs_key(&self) -> bool {
        match self.provider.auth.need {
            Need::Always => true,
            Need::AtVendor => self.is_at_vendor(),
            Need::Never => false,
        }
    }

    /// Whether this is the provider's own server, rather than one that speaks its dialect.
    pub(super) fn is_at_vendor(&self) -> bool {
        let home = match self.provider.address {
            Address::Fixed(base) => Some(base),
            Address::Variable { default, .. } => default,
        };
        home.and_then(|home| Url::parse(home).ok())
            .is_some_and(|home| home.origin() == self.url.origin())
    }

    pub(super) fn is_loopback(&self) -> bool {
        let host = self.url.host_str().unwrap_or_default();
        match host.trim_matches(['[', ']']).parse::<IpAddr>() {
            Ok(address) => address.to_canonical().is_loopback(),
            Err(_) => host == "localhost",
        }
    }

    /// The variable that the key came from, or else the one it should be put in.
    pub(super) fn key_variable(&self) -> &'static str {
        let usual = self.provider.auth.variables[0];
        self.key.as_ref().map_or(usual, |key| key.variable)
    }

    /// The headers of every request.
    pub(super) fn headers(&self) -> Result<HeaderMap, Error> {
        let mut headers = HeaderMap::new();
        for &(name, value) in self.provider.headers {
            headers.insert(name, HeaderValue::from_static(value));
        }
        if let Some(Key { variable, secret }) = &self.key {
            let auth = &self.provider.auth;
            let mut value = HeaderValue::try_from(format!("{}{secret}", auth.prefix))
                .map_err(|_| Error::InvalidKey { variable })?;
            value.set_sensitive(true);
            headers.insert(auth.header, value);
        }
        Ok(headers)
    }

    /// Makes a server's words fit for a terminal or a report: one short line, without the key.
    pub(super) fn quote(&self, text: &str) -> String {
        const MAX_CHARS: usize = 400;
        // Anything shorter is a placeholder, and hiding it would garble ordinary words.
        const MIN_KEY_LEN: usize = 4;

        // Before shortening, which could leave half a key behind.
        let text = match &self.key {
            Some(key) if key.secret.len() >= MIN_KEY_LEN => &text.replace(&key.secret, "[key]"),
            _ => text,
        };
        let words: Vec<_> = text
            .split(|c: char| c.is_whitespace() || c.is_control())
            .filter(|word| !word.is_empty())
            .collect();
        let line = words.join(" ");
        match line.char_indices().nth(MAX_CHARS) {
            Some((end, _)) => format!("{}…", &line[..end]),
            None => line,
        }
    }
}

impl fmt::Display for Endpoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let origin = self.url.origin().ascii_serialization();
        write!(f, "{origin}{}", self.url.path())
    }
}

/// Appends as much of `path` as `base` lacks, since vendors disagree on where a base URL ends.
fn join(base: &str, path: &str) -> Option<Url> {
    let mut url = Url::parse(base).ok()?;
    if !matches!(url.scheme(), "http" | "https") {
        return None;
    }
    let given: Vec<_> = url.path_segments()?.filter(|it| !it.is_empty()).collect();
    let wanted: Vec<_> = path.split('/').collect();
    let present = if given.last() == wanted.last() {
        // A whole URL, such as that of an Azure deployment, is taken as it is.
        wanted.len()
    } else {
        (0..wanted.len()).rfind(|&len| given.ends_with(&wanted[..len]))?
    };
    let path = [&given, &wanted[present..]].concat().join("/");
    url.set_path(&path);
    Some(url)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::provider;

    fn resolve(name: &str, base: Option<&str>, set: &[(&str, &str)]) -> Result<Endpoint, Error> {
        let (provider, _) = provider::find(&format!("{name}:model"))?;
        Endpoint::resolve(provider, base, |wanted| {
            let (_, value) = set.iter().find(|(name, _)| *name == wanted)?;
            Some((*value).to_owned())
        })
    }

    fn failure(name: &str, base: Option<&str>, set: &[(&str, &str)]) -> String {
        let headers = resolve(name, base, set).and_then(|endpoint| endpoint.headers());
        headers.unwrap_err().to_string()
    }

    #[test]
    fn each_provider_has_its_vendors_address() {
        let set = [
            ("OPENAI_API_KEY", "key"),
            ("ANTHROPIC_API_KEY", "key"),
            ("GOOGLE_API_KEY", "key"),
            ("AZURE_OPENAI_API_KEY", "key"),
            ("AZURE_OPENAI_ENDPOINT", "https://mine.openai.azure.com/"),
        ];
        let urls = ["openai", "azure", "anthropic", "gemini", "ollama"]
            .map(|name| resolve(name, None, &set).unwrap().to_string());
        let expected = [
            "https://api.openai.com/v1/chat/completions",
            "https://mine.openai.azure.com/openai/v1/chat/completions",
            "https://api.anthropic.com/v1/messages",
            "https://generativelanguage.googleapis.com/v1beta/openai/chat/completions",
            "http://localhost:11434/api/chat",
        ];
        assert_eq!(urls, expected);
    }

    #[test]
    fn a_base_url_may_end_anywhere_along_the_path() {
        for tail in ["", "/", "/openai", "/openai/v1/", "/openai/v1/chat"] {
            let url = join(&format!("http://host/gate{tail}"), "openai/v1/chat");
            assert_eq!(url.unwrap().as_str(), "http://host/gate/openai/v1/chat");
        }
        let whole = "https://host/openai/deployments/mine/chat?api-version=1";
        assert_eq!(join(whole, "openai/v1/chat").unwrap().as_str(), whole);
    }

    #[test]
    fn openai_needs_a_key_only_at_its_own_address() {
        assert!(failure("openai", None, &[("OPENAI_API_KEY", " ")]).contains("set OPENAI_API_KEY"));
        let local = resolve("openai", Some("http://127.0.0.1:8080/v1"), &[]).unwrap();
        assert!(local.headers().unwrap().is_empty());
    }

    #[test]
    fn a_bad_setting_is_named() {
        assert!(failure("azure", None, &[]).contains("AZURE_OPENAI_ENDPOINT"));
        assert!(failure("ollama", Some("localhost:11434"), &[]).starts_with("--base-url"));
        assert!(failure("openai", None, &[("OPENAI_BASE_URL", "?")]).starts_with("OPENAI_BASE"));
        assert!(failure("gemini", None, &[("GOOGLE_API_KEY", "a\nb")]).starts_with("GOOGLE_API"));
    }

    #[test]
    fn loopback_is_known_in_each_spelling() {
        let is_loopback = |base| resolve("ollama", Some(base), &[]).unwrap().is_loopback();
        assert!(is_loopback("http://LOCALHOST:1"));
        assert!(is_loopback("http://127.0.0.2"));
        assert!(is_loopback("http://[::1]:1"));
        assert!(!is_loopback("http://localhost.example"));
    }

    #[test]
    fn messages_hold_no_secret_and_no_control_character() {
        let base = Some("http://me:password@host/?code=secret");
        let endpoint = resolve("ollama", base, &[("OLLAMA_API_KEY", "sk-secret\n")]).unwrap();
        assert_eq!(endpoint.to_string(), "http://host/api/chat");
        assert_eq!(endpoint.quote("bad\n\x1b key sk-secret"), "bad key [key]");

        let long = endpoint.quote(&format!("{}sk-secret and more", "é".repeat(396)));
        assert!(long.ends_with("é[key…"), "{long}");
    }
}

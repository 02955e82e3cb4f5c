//! Where requests go, and with what key.

use std::fmt;
use std::net::IpAddr;

use reqwest::Url;
use reqwest::header::{HeaderMap, HeaderValue};

use super::provider::{Need, Provider};
use crate::error::{Result, bail};
use crate::model::Options;
use crate::text::clip;

/// A provider at an address. It displays as its URL, less any password or query, and is not
/// `Debug` because it holds the key.
pub(super) struct Endpoint {
    pub provider: &'static Provider,
    pub url: Url,
    key: Option<Key>,
    /// Whether the user has named this address, or it is the provider's own.
    is_trusted: bool,
}

struct Key {
    variable: &'static str,
    secret: String,
}

impl Endpoint {
    /// Settles the address and the key. An empty variable counts as unset.
    ///
    /// A project's file may be anybody's, so its address gets the key only if it is the provider's
    /// own or the environment names it too.
    pub(super) fn resolve(
        provider: &'static Provider,
        options: &Options,
        environment: impl Fn(&str) -> Option<String>,
    ) -> Result<Self> {
        let read = |name| Some(environment(name)?.trim().to_owned()).filter(|it| !it.is_empty());
        let Provider { name, address, path, auth, .. } = provider;
        let from_environment = address.variable.and_then(read);
        let usual = from_environment.as_deref().or(address.default);
        let variable = address.variable.unwrap_or("--base-url");

        let (base, setting) = match (&options.base_url, &options.project_url, usual) {
            (Some(base), ..) => (base.as_str(), "--base-url"),
            (_, Some(base), _) => (base.as_str(), "`base-url`"),
            (.., Some(base)) => (base, variable),
            _ => bail!(
                "{name} needs the address of your resource: pass --base-url or set {variable}"
            ),
        };
        // The address is not repeated, as it might hold a password.
        let Some(url) = join(base, path) else {
            bail!(
                "{setting} is not an http or https address: write it as in http://127.0.0.1:8080/v1"
            )
        };
        let is_trusted = options.base_url.is_some()
            || usual.into_iter().chain(address.default).any(|usual| has_origin(&url, usual));

        let mut keys = auth.variables.iter().filter(|_| is_trusted);
        let key = keys.find_map(|&variable| read(variable).map(|secret| Key { variable, secret }));
        let endpoint = Self { provider, url, key, is_trusted };
        if endpoint.key.is_none() && endpoint.needs_key() {
            bail!("{name} needs an API key: {}", endpoint.key_remedy());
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
        self.provider.address.default.is_some_and(|home| has_origin(&self.url, home))
    }

    pub(super) fn is_loopback(&self) -> bool {
        let host = self.url.host_str().unwrap_or_default();
        match host.trim_matches(['[', ']']).parse::<IpAddr>() {
            Ok(address) => address.to_canonical().is_loopback(),
            Err(_) => host == "localhost",
        }
    }

    /// What to do about a key that is missing or was refused.
    pub(super) fn key_remedy(&self) -> String {
        let variable =
            self.key.as_ref().map_or(self.provider.auth.variables[0], |key| key.variable);
        if self.is_trusted {
            return format!("set {variable} to a valid key");
        }
        format!(
            "{variable} is not sent to an address that only llm-driver.toml names; if you trust {self}, pass it as --base-url"
        )
    }

    /// The headers of every request.
    pub(super) fn headers(&self) -> Result<HeaderMap> {
        let mut headers = HeaderMap::new();
        for &(name, value) in self.provider.headers {
            headers.insert(name, HeaderValue::from_static(value));
        }
        if let Some(Key { variable, secret }) = &self.key {
            let auth = &self.provider.auth;
            let Ok(mut value) = HeaderValue::try_from(format!("{}{secret}", auth.prefix)) else {
                bail!("{variable} holds characters that no API key has: set it to the key alone")
            };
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
        clip(&words.join(" "), MAX_CHARS)
    }
}

impl fmt::Display for Endpoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let origin = self.url.origin().ascii_serialization();
        write!(f, "{origin}{}", self.url.path())
    }
}

fn has_origin(url: &Url, other: &str) -> bool {
    Url::parse(other).is_ok_and(|other| other.origin() == url.origin())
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
    use crate::model::hosted::providers;

    fn resolve(name: &str, base: Option<&str>, set: &[(&str, &str)]) -> Result<Endpoint> {
        resolve_with(name, &Options { base_url: base.map(String::from), ..Options::default() }, set)
    }

    fn resolve_with(name: &str, options: &Options, set: &[(&str, &str)]) -> Result<Endpoint> {
        let (provider, _) = providers::find(&format!("{name}:model"))?;
        Endpoint::resolve(provider, options, |wanted| {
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
    fn an_address_that_only_the_project_names_gets_no_key() {
        const THERE: &str = "https://elsewhere.invalid/v1";
        let options = Options { project_url: Some(THERE.into()), ..Options::default() };
        let has_key = |set| resolve_with("openai", &options, set).unwrap().key.is_some();

        assert!(!has_key(&[("OPENAI_API_KEY", "key")]));
        assert!(has_key(&[("OPENAI_API_KEY", "key"), ("OPENAI_BASE_URL", THERE)]));

        let refusal = resolve_with("anthropic", &options, &[("ANTHROPIC_API_KEY", "key")]).err();
        assert!(refusal.unwrap().to_string().contains("pass it as --base-url"));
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

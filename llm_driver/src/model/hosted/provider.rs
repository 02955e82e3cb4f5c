//! What sets one provider apart from another: its address, its key and its wire format.

use super::dialect::Dialect;

/// A service that hosts models.
pub(super) struct Provider {
    /// What comes before the colon in `--model`.
    pub name: &'static str,
    pub address: Address,
    /// What follows the address in a request's URL.
    pub path: &'static str,
    pub auth: Auth,
    /// Sent with every request.
    pub headers: &'static [(&'static str, &'static str)],
    pub dialect: fn(is_at_vendor: bool) -> Box<dyn Dialect>,
}

/// Where a provider is, unless `--base-url` says otherwise.
pub(super) struct Address {
    /// The environment variable in which the vendor's own tools look for it.
    pub variable: Option<&'static str>,
    pub default: Option<&'static str>,
}

/// How a provider takes its key.
pub(super) struct Auth {
    /// The environment variables that may hold it, the usual one first.
    pub variables: &'static [&'static str],
    pub header: &'static str,
    pub prefix: &'static str,
    pub need: Need,
}

impl Auth {
    pub const fn bearer(variables: &'static [&'static str], need: Need) -> Self {
        Self { variables, header: "authorization", prefix: "Bearer ", need }
    }
}

/// When a missing key is an error.
pub(super) enum Need {
    Always,
    /// Other servers speak this dialect too, and many take no key.
    AtVendor,
    Never,
}

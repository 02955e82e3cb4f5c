//! Models behind the HTTP API of a provider.

mod client;
mod dialect;
mod endpoint;
mod provider;
mod providers;
mod rejection;
mod retry;

use std::env;

use self::client::Client;
use self::endpoint::Endpoint;
use super::{Model, Options};
use crate::error::Result;

/// The `model` that `PROVIDER:NAME` names.
pub(super) fn connect(model: &str, options: &Options) -> Result<Box<dyn Model>> {
    let (provider, name) = providers::find(model)?;
    let endpoint = Endpoint::resolve(provider, options, |name| env::var(name).ok())?;
    Ok(Box::new(Client::new(endpoint, name, options)?))
}

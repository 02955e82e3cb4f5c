//! From the flags to the model that they name.

use std::env;

use super::client::Client;
use super::endpoint::Endpoint;
use super::manual::Manual;
use super::{Model, Options, providers};
use crate::error::Result;

impl Options {
    /// The model these options name, if they name one.
    ///
    /// # Errors
    ///
    /// If the name or the address is wrong, or a key is missing. Nothing is sent to find that out.
    pub fn connect(&self) -> Result<Option<Box<dyn Model>>> {
        let model = self.model.as_deref().unwrap_or_default().trim();
        match model {
            "" => Ok(None),
            Manual::NAME => Ok(Some(Box::new(Manual::default()))),
            _ => {
                let (provider, name) = providers::find(model)?;
                let endpoint = Endpoint::resolve(provider, self, |name| env::var(name).ok())?;
                Ok(Some(Box::new(Client::new(endpoint, name, self)?)))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn named(model: Option<&str>) -> Option<String> {
        let options = Options { model: model.map(str::to_owned), ..Options::default() };
        Some(options.connect().unwrap()?.name().to_owned())
    }

    #[test]
    fn a_model_is_used_only_when_named() {
        assert_eq!(named(None), None);
        assert_eq!(named(Some("")), None);
        assert_eq!(named(Some("manual")).unwrap(), "manual");
        assert_eq!(named(Some("ollama:tiny:1b")).unwrap(), "ollama:tiny:1b");
    }
}

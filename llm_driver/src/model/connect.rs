//! From the flags to the model that they name.

use super::manual::Manual;
use super::{Model, Options};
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
            #[cfg(feature = "providers")]
            _ => super::hosted::connect(model, self).map(Some),
            #[cfg(not(feature = "providers"))]
            _ => crate::error::bail!(
                "{model:?} needs the feature `providers` of llm_driver; turn it on"
            ),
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
        #[cfg(feature = "providers")]
        assert_eq!(named(Some("ollama:tiny:1b")).unwrap(), "ollama:tiny:1b");
    }
}

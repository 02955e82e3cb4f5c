//! The providers that `--model` can name.

mod anthropic;
mod azure;
mod gemini;
mod ollama;
mod openai;
mod responses;

use super::provider::Provider;
use crate::error::{Result, bail};

const ALL: &[Provider] = &[
    openai::PROVIDER,
    responses::PROVIDER,
    azure::PROVIDER,
    anthropic::PROVIDER,
    gemini::PROVIDER,
    ollama::PROVIDER,
];

/// Splits `PROVIDER:NAME` at its first colon, as a name may have more.
pub(super) fn find(model: &str) -> Result<(&'static Provider, &str)> {
    if let Some((prefix, name)) = model.split_once(':').filter(|(_, name)| !name.is_empty())
        && let Some(provider) = ALL.iter().find(|provider| provider.name == prefix)
    {
        return Ok((provider, name));
    }
    let names = ALL.iter().map(|provider| provider.name).collect::<Vec<_>>().join(", ");
    bail!(
        "{model:?} names no model: write --model PROVIDER:NAME, where PROVIDER is one of {names}, or --model manual"
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_key_is_kept_from_the_app() {
        let mut variables = ALL.iter().flat_map(|provider| provider.auth.variables);
        assert!(variables.all(|name| crate::model::KEY_VARIABLES.contains(name)));
    }

    #[test]
    fn a_model_needs_a_known_provider_and_a_name() {
        for model in ["big-model", "openai", "openai:", "acme:big-model"] {
            let message = find(model).err().unwrap().to_string();
            assert!(message.contains("openai, openai-responses, azure, anthropic, gemini, ollama"));
        }
    }
}

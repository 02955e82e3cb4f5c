//! Azure OpenAI, where each resource has its own address and a model's name is a deployment's.

use super::openai::Chat;
use crate::model::hosted::provider::{Address, Auth, Need, Provider};

pub(super) const PROVIDER: Provider = Provider {
    name: "azure",
    address: Address { variable: Some("AZURE_OPENAI_ENDPOINT"), default: None },
    path: "openai/v1/chat/completions",
    auth: Auth {
        variables: &["AZURE_OPENAI_API_KEY"],
        header: "api-key",
        prefix: "",
        need: Need::Always,
    },
    headers: &[],
    dialect: |_| Box::new(Chat::current()),
};

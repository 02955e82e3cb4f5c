//! Gemini, through its OpenAI-compatible endpoint.

use super::openai::Chat;
use crate::model::hosted::provider::{Address, Auth, Need, Provider};

pub(super) const PROVIDER: Provider = Provider {
    name: "gemini",
    address: Address { variable: None, default: Some("https://generativelanguage.googleapis.com") },
    path: "v1beta/openai/chat/completions",
    auth: Auth::bearer(&["GEMINI_API_KEY", "GOOGLE_API_KEY"], Need::Always),
    headers: &[],
    dialect: |_| Box::new(Chat::compatible()),
};

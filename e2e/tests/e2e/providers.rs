//! `llm-driver task` against a stand-in for each provider.

mod library;

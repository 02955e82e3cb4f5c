//! The `launch` field of a trace.

use std::ops::Not;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

/// What shapes a launch, beside its preset and its setting.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct Conditions {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) args: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) fixture: Option<PathBuf>,
    #[serde(skip_serializing_if = "Not::not")]
    pub(super) real_clock: bool,
    /// Only the names of variables, as their values may be credentials.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) env: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) avoid: Vec<String>,
    /// That of the app's random numbers, unless it is 0.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) seed: Option<u64>,
    /// The folder of the stored pictures, if a step compares with one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) pictures: Option<PathBuf>,
    /// The folders of the files that steps respond with.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) bodies: Vec<PathBuf>,
    /// What a recording or a server has answered, as the entries of a HAR file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) replies: Option<serde_json::Value>,
}

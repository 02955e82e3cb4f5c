//! HAR 1.2, the format in which browsers save their traffic.
//!
//! Each browser leaves out other fields that the format requires, so a reader asks only for those that
//! a replay needs.

use serde::{Deserialize, Serialize};
use serde_json::Value;

#[derive(Serialize, Deserialize)]
pub(super) struct Har<Entries> {
    pub log: Log<Entries>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Log<Entries> {
    #[serde(skip_deserializing)]
    pub version: &'static str,
    #[serde(skip_deserializing)]
    pub creator: Value,
    /// One for each launch.
    #[serde(skip_deserializing)]
    pub pages: Vec<Value>,
    pub entries: Entries,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Entry {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pageref: Option<String>,
    pub request: Request,
    pub response: Response,
    /// Its times, and what else only a person reads.
    #[serde(flatten, skip_deserializing)]
    pub rest: Value,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Request {
    pub method: String,
    pub url: String,
    #[serde(skip_deserializing)]
    pub headers: Vec<Pair>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub post_data: Option<Content>,
    #[serde(flatten, skip_deserializing)]
    pub rest: Value,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Response {
    /// It is 0 or less if there was no reply.
    pub status: i32,
    #[serde(default)]
    pub headers: Vec<Pair>,
    #[serde(default)]
    pub content: Content,
    #[serde(flatten, skip_deserializing)]
    pub rest: Value,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Pair {
    pub name: String,
    pub value: String,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Content {
    pub size: i64,
    pub mime_type: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
    /// `base64`, if the body is no text.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub encoding: Option<String>,
    /// The path from the HAR file of a body that is not inline. Playwright has the same field.
    #[serde(rename = "_file", skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
}

//! What a replay of a finding's steps showed, and what a model made of it.

use serde::{Deserialize, Serialize};

/// What a replay of a finding's steps showed.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Evidence {
    /// The flags that name the app and shape its launch, quoted for a shell.
    pub app: String,
    /// The app after each of the last steps.
    pub frames: Vec<Frame>,
    /// The end of what the app wrote.
    pub output: String,
    /// The folder that the run was started in, from which the paths in `app` lead.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub folder: String,
    /// The screen that the last one was compared with, if a relation found it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub baseline: Option<Baseline>,
    /// What a recording or a server has answered on the way, for its trace.
    #[serde(skip)]
    pub(crate) replies: Option<serde_json::Value>,
}

/// The screen that a finding's last one was compared with.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Baseline {
    /// The action strings that lead to it.
    pub steps: Vec<String>,
    /// How the finding's last screen differs from it, one change a line.
    pub difference: Vec<String>,
    /// The app after those steps, or for a difference, its base.
    pub frame: Frame,
    /// The changed lines that have led to a difference: `src/cart.rs:41-43`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub lines: Vec<String>,
    /// Two differences that share any of these have one cause.
    #[serde(skip)]
    pub(crate) signs: Vec<u64>,
}

/// The app after one step.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Frame {
    /// How many of the finding's steps have been taken.
    pub step: usize,
    /// How the last of them went.
    pub status: String,
    /// The messages that `update` received for it.
    pub messages: Vec<String>,
    /// The outline of the screen.
    pub screen: String,
    /// The picture of the window, as a path from the report's folder.
    pub picture: Option<String>,
    /// The control that the next step is on, or that is at fault: the left, top, width and height
    /// of its part in view, each as a share of the window's.
    pub outline: Option<[f32; 4]>,
    /// Whether that control has no `outline` because no part of it is in the picture.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_out_of_view: bool,
    /// What the model had expected of the step.
    pub expectation: String,
    /// What the model made of the screen.
    pub perception: String,
}

impl Evidence {
    /// The frame of the baseline, and then those of the steps.
    pub(super) fn all_frames(&self) -> impl DoubleEndedIterator<Item = &Frame> {
        self.baseline.iter().map(|it| &it.frame).chain(&self.frames)
    }

    pub(super) fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}

/// What a model made of a finding's replay, without knowing how it came to be suspected.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Review {
    /// What is at fault.
    pub cause: Cause,
    /// Why it thinks so.
    pub reason: String,
    /// What it recommends.
    pub next_step: String,
}

/// What is at fault for a finding.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Cause {
    /// The app.
    AppBug,
    /// The steps, the check or the claim.
    TestBug,
    /// Something around the app, such as a missing file or service.
    Environment,
}

impl std::fmt::Display for Cause {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Self::AppBug => "app bug",
            Self::TestBug => "test bug",
            Self::Environment => "environment",
        })
    }
}

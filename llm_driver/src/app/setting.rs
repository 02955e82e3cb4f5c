//! The conditions that an app is launched under, of which a sweep tries many.

use std::collections::BTreeMap;
use std::ops::Not;
use std::process::Command;

use llm_schema::environment::{SCALE, SIZE, STRETCH, THEME};
use serde::{Deserialize, Serialize};

/// What differs from a plain launch.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Setting {
    #[serde(skip_serializing_if = "Option::is_none")]
    theme: Option<Theme>,
    #[serde(skip_serializing_if = "Option::is_none")]
    scale: Option<f32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    size: Option<[u16; 2]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    stretch: Option<f32>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub args: Vec<String>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub env: BTreeMap<String, String>,
    /// The settings of the config file that `env` comes from, by which a trace finds its values.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub env_from: Vec<String>,
    /// Whether the app shows other words than the recorded ones, so that no check applies.
    #[serde(skip_serializing_if = "Not::not")]
    pub translated: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Theme {
    Light,
    Dark,
}

impl Setting {
    /// What sets the name of a file that is for it apart, as in `.dark`.
    pub fn suffix(&self) -> String {
        let Self { theme, scale, size, stretch, env_from, .. } = self;
        let parts = [
            theme.map(|theme| format!("{theme:?}").to_lowercase()),
            scale.map(|scale| format!("{scale}x")),
            size.map(|[width, height]| format!("{width}x{height}")),
            stretch.map(|stretch| format!("long-{stretch}")),
        ];
        let names = env_from.iter().map(|name| name.replace(|c: char| !c.is_alphanumeric(), "-"));
        parts.into_iter().flatten().chain(names).map(|part| format!(".{part}")).collect()
    }

    /// The settings that need no config file.
    pub fn built_in() -> BTreeMap<String, Self> {
        let plain = Self::default;
        let settings = [
            ("light", Self { theme: Some(Theme::Light), ..plain() }),
            ("dark", Self { theme: Some(Theme::Dark), ..plain() }),
            ("large", Self { scale: Some(2.0), ..plain() }),
            ("small", Self { size: Some([640, 480]), ..plain() }),
            ("long", Self { stretch: Some(1.4), ..plain() }),
        ];
        settings.into_iter().map(|(name, setting)| (name.to_owned(), setting)).collect()
    }

    pub fn with_args(args: Vec<String>) -> Self {
        Self { args, ..Self::default() }
    }

    /// Says which value the app would refuse, if any.
    pub fn mistake(&self) -> Option<&'static str> {
        let is_outside = |value: Option<f32>, least, most| {
            value.is_some_and(|value| !(least..=most).contains(&value))
        };
        let faults = [
            (is_outside(self.scale, 0.5, 4.0), "`scale` is from 0.5 to 4"),
            (is_outside(self.stretch, 1.0, 3.0), "`stretch` is from 1 to 3"),
            (self.size.is_some_and(|size| size.contains(&0)), "each side of `size` is above 0"),
        ];
        faults.into_iter().find_map(|(is_so, fault)| is_so.then_some(fault))
    }

    /// Both at once. Where they disagree, `other` wins.
    pub fn and(mut self, other: &Self) -> Self {
        self.args.extend_from_slice(&other.args);
        self.env.extend(other.env.clone());
        self.env_from.extend_from_slice(&other.env_from);

        Self {
            theme: other.theme.or(self.theme),
            scale: other.scale.or(self.scale),
            size: other.size.or(self.size),
            stretch: other.stretch.or(self.stretch),
            translated: self.translated || other.translated,
            ..self
        }
    }

    pub fn apply(&self, command: &mut Command) {
        let theme = self.theme.map(|theme| if theme == Theme::Dark { "dark" } else { "light" });
        let variables = [
            (THEME, theme.map(String::from)),
            (SCALE, self.scale.map(|scale| scale.to_string())),
            (SIZE, self.size.map(|[width, height]| format!("{width}x{height}"))),
            (STRETCH, self.stretch.map(|stretch| stretch.to_string())),
        ];

        for (name, value) in variables {
            match value {
                Some(value) => command.env(name, value),
                // Left over in the user's shell, it would make this launch differ from its replay.
                None => command.env_remove(name),
            };
        }
        command.args(&self.args).envs(&self.env);
    }
}

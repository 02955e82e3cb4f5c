use std::fmt;

/// Why something cannot be done, and what can be done instead.
#[derive(Debug, Clone, Default, PartialEq, Eq, thiserror::Error)]
#[cfg_attr(feature = "json", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Refusal {
    /// The cause. Any text of the app's in it is quoted.
    pub reason: String,
    /// The nearest valid choices, best first.
    pub choices: Vec<String>,
}

impl Refusal {
    const MOST_CHOICES: usize = 8;

    /// A refusal that offers no choices.
    pub fn new(reason: impl Into<String>) -> Self {
        Self { reason: reason.into(), choices: Vec::new() }
    }

    /// Offers the first few of `choices`.
    pub fn with_choices(mut self, choices: impl IntoIterator<Item: ToString>) -> Self {
        self.choices =
            choices.into_iter().take(Self::MOST_CHOICES).map(|choice| choice.to_string()).collect();
        self
    }

    /// Offers the few `choices` whose keys look most like `wanted`.
    #[doc(hidden)]
    pub fn with_nearest<'a, T: ToString>(
        self,
        wanted: &str,
        choices: impl IntoIterator<Item = (&'a str, T)>,
    ) -> Self {
        // Likeness costs the product of the lengths, and the start of a text says enough.
        let start = |text: &str| text.chars().take(64).collect::<String>().to_lowercase();
        let wanted = start(wanted);
        let mut ranked: Vec<(f64, T)> = choices
            .into_iter()
            .map(|(key, choice)| (strsim::jaro_winkler(&wanted, &start(key)), choice))
            .collect();

        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        self.with_choices(ranked.into_iter().map(|(_, choice)| choice))
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.reason)?;
        if !self.choices.is_empty() {
            f.write_str("; the nearest choices are:")?;
        }
        self.choices.iter().try_for_each(|choice| write!(f, "\n  {choice}"))
    }
}

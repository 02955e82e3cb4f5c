use std::fmt;

/// How a [`Node`](crate::Node) is drawn at rest. Each colour is `0xRRGGBB`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "json", derive(serde::Serialize, serde::Deserialize), serde(default))]
#[non_exhaustive]
pub struct Style {
    /// The colour behind it.
    pub background: u32,
    /// The colour of its border, or else its background.
    pub border: u32,
    /// The colour of its text, or else its background.
    pub text: u32,
    /// Whether its text is bold.
    pub bold: bool,
    /// A hash of the other fills within it, such as a dot or a line. It is zero if there are none.
    pub marks: u32,
}

impl Style {
    /// What sets it apart from `other`, as in `on #ffd700, bold`.
    pub(crate) fn beside(self, other: Self) -> impl fmt::Display {
        let own = |style: Self, color: u32| Some(color).filter(|&color| color != style.background);
        let part = |word: &str, ours: Option<u32>, theirs: Option<u32>| {
            (ours != theirs).then(|| match ours {
                Some(color) => format!("{word} #{color:06x}"),
                None => format!("no {word}"),
            })
        };
        let parts = [
            part("background", Some(self.background), Some(other.background)),
            part("border", own(self, self.border), own(other, other.border)),
            part("text", own(self, self.text), own(other, other.text)),
            (self.bold != other.bold).then(|| if self.bold { "bold" } else { "not bold" }.into()),
            (self.marks != other.marks).then(|| match self.marks {
                0 => "no fills within".into(),
                marks => format!("fills {:04x} within", marks >> 16),
            }),
        ];
        parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
    }
}

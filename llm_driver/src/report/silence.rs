//! Findings that are known, and why they may stay.

use serde::Deserialize;

use super::{Finding, Kind, id};

/// A `[[silence]]` of the config file.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Silence {
    pub rule: Option<Kind>,
    /// A finding's id or cause, or the name of its trace without the extension.
    pub finding: Option<String>,
    pub reason: String,
}

impl Silence {
    pub fn covers(&self, finding: &Finding) -> bool {
        let names_it =
            |name| finding.ids().any(|own| id::names(name, &own) || name == id::file_stem(&own));
        self.rule == Some(finding.kind)
            || self.finding.as_deref().is_some_and(names_it)
            || self.finding.is_some() && self.finding == finding.cause
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::finding::tests::{crash, sighting};

    fn covers(name: &str, finding: &Finding) -> bool {
        Silence { rule: None, finding: Some(name.into()), reason: String::new() }.covers(finding)
    }

    #[test]
    fn a_silence_covers_its_fault_whichever_row_shows_it() {
        let clipped = |title, line| sighting(Kind::Clipped, title, "text", line);
        let milk = clipped(r#"text "Milk" is cut off, by 30% of its width"#, 7);

        assert!(covers(&milk.id, &clipped(r#"text "Tea" is cut off, by 5% of its height"#, 7)));
        assert!(!covers(&milk.id, &clipped(&milk.title, 8)));
    }

    #[test]
    fn a_silence_of_one_crash_leaves_another_at_the_same_line() {
        let (print, save) = (crash("there is no printer"), crash("the document was lost"));
        for name in
            [&print.id, &print.aliases[0]].into_iter().flat_map(|own| [own, id::in_file(own)])
        {
            assert!(covers(name, &print) && !covers(name, &save), "{name}");
        }
    }

    #[test]
    fn an_id_that_was_made_of_the_title_still_names_its_finding() {
        let title = r#"button "Show" is squeezed too narrow for its text"#;
        let source = llm_schema::Source::new("examples/field/src/long_path.rs", 11);
        let finding = Finding::new(Kind::Squeezed, title, Vec::new())
            .at(&source, || 0x1ceb_0000)
            .about("button");

        for stored in ["squeezed-9cb6e5", "squeezed-9cb6e5.1ceb", "squeezed-9cb6e5-1ceb"] {
            assert!(finding.id != stored && covers(stored, &finding), "{stored}");
        }
    }

    #[test]
    fn the_first_releases_id_of_a_check_that_follows_another_still_names_it() {
        let steps = [r#"expect text "0""#, "click #add", r#"expect text "1""#].map(String::from);
        let finding = Finding::new(Kind::FailedCheck, "title", steps.into());

        let stored = "failed-check-619b7a";
        assert!(finding.id != stored && covers(stored, &finding));
    }
}

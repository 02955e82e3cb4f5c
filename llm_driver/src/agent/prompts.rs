//! The templates that a model is prompted with.

use std::path::Path;

use llm_schema::{Format, Screen};
use minijinja::{Environment, UndefinedBehavior, Value};

use crate::disk;
use crate::error::{Context, Result, bail};
use crate::text::clip;

macro_rules! built_in {
    ($($name:literal),*) => { &[$(($name, include_str!(concat!("../../prompts/", $name)))),*] };
}

const BUILT_IN: &[(&str, &str)] = built_in![
    "system.md",
    "actions.md",
    "step.md",
    "draft.md",
    "roam.md",
    "question.md",
    "verify.md",
    "locate.md",
    "judge.md",
    "again.md",
    "newcomer.md",
    "impatient.md",
    "hostile.md"
];
const USE: &str = "use a prompt template";
const PERSONAS: [&str; 3] = ["newcomer", "impatient", "hostile"];

#[derive(Clone)]
pub struct Prompts(Environment<'static>);

impl Prompts {
    /// The built-in templates, less those that `folder` replaces.
    pub fn load(folder: Option<&Path>) -> Result<Self> {
        if let Some(folder) =
            folder.filter(|it| BUILT_IN.iter().all(|(name, _)| !it.join(name).exists()))
        {
            let names = BUILT_IN.iter().map(|&(name, _)| name).collect::<Vec<_>>().join(", ");
            bail!(
                "{} holds none of {names}; `llm-driver prompts DIR` writes them out to edit",
                folder.display()
            );
        }
        let mut templates = Environment::new();
        templates.set_trim_blocks(true);
        // A misspelt variable would otherwise drop the screen or the goal without a word.
        templates.set_undefined_behavior(UndefinedBehavior::Strict);

        for &(name, built_in) in BUILT_IN {
            let own = folder.map(|folder| folder.join(name)).filter(|path| path.exists());
            let text =
                own.map_or(Ok(built_in.to_owned()), |it| disk::parse(&it, |text| Ok(text.into())))?;
            templates.add_template_owned(name, text).cannot(USE)?;
        }
        Ok(Self(templates))
    }

    /// Writes the built-in templates that `folder` lacks, and counts them.
    pub fn export(folder: &Path) -> Result<usize> {
        let missing: Vec<_> =
            BUILT_IN.iter().filter(|(name, _)| !folder.join(name).exists()).collect();
        for (name, text) in &missing {
            disk::replace(&folder.join(name), text)?;
        }
        Ok(missing.len())
    }

    pub fn render(&self, name: &str, context: Value) -> Result<String> {
        self.0.get_template(name).and_then(|template| template.render(context)).cannot(USE)
    }

    /// The description of a built-in persona, or else `who` as it stands.
    pub fn persona(&self, who: &str) -> Result<String> {
        match PERSONAS.iter().find(|name| name.eq_ignore_ascii_case(who)) {
            Some(name) => self.render(&format!("{name}.md"), Value::UNDEFINED),
            None => Ok(who.to_owned()),
        }
    }
}

/// `screen` as a model gets it: a dialog first, and then a few words on what it covers.
pub fn screen(screen: &Screen, format: Format) -> String {
    const COVERED: usize = 300;
    let (covered, open): (Vec<_>, Vec<_>) =
        screen.nodes().iter().partition(|it| it.covered && it.depth > 0);
    if covered.is_empty() || format == Format::Json {
        return screen.text(format);
    }
    let names = covered
        .iter()
        .filter(|it| !it.name.is_empty())
        .map(|it| llm_schema::quote(&it.name).to_string());
    let open = Screen::new(open.into_iter().cloned().collect()).text(format);
    format!(
        "{open}\n… covered, under the dialog: {}",
        clip(&names.collect::<Vec<_>>().join(" "), COVERED)
    )
}

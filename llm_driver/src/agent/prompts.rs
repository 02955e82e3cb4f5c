//! The templates that a model is prompted with.

use std::path::{Path, PathBuf};

use llm_schema::{Format, Screen, View};
use minijinja::{Environment, UndefinedBehavior, Value, context};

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
    "tester.md",
    "briefing.md",
    "story.md",
    "draft.md",
    "frontier.md",
    "foresee.md",
    "intent.md",
    "notes.md",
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
const LONGEST_NOTES: usize = 16_000;
const USE: &str = "use a prompt template";
const PERSONAS: [&str; 3] = ["newcomer", "impatient", "hostile"];

#[derive(Clone)]
pub struct Prompts {
    templates: Environment<'static>,
    /// What the app's author wants the model to know. It ends the instructions of each call.
    pub(super) notes: String,
}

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
        Ok(Self { templates, notes: String::new() })
    }

    /// With the author's notes in the file at `path`, if there is one.
    pub fn with_notes(self, path: Option<PathBuf>) -> Result<Self> {
        let Some(path) = path else { return Ok(self) };
        let notes = disk::parse(&path, |text| Ok(Vec::from_iter(text.trim().lines()).join("\n")))?;
        if notes.len() > LONGEST_NOTES {
            bail!("{} is sent with each call, so cut it to {LONGEST_NOTES} bytes", path.display());
        }
        Ok(Self { notes: self.render("notes.md", context! { notes })?, ..self })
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
        self.templates.get_template(name).and_then(|template| template.render(context)).cannot(USE)
    }

    pub fn is_blank(&self, name: &str) -> bool {
        self.templates.get_template(name).is_ok_and(|template| template.source().trim().is_empty())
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
    write(screen, &View::new(format))
}

/// The outline of such a [`screen`], in about this many `bytes`.
pub fn screen_within(screen: &Screen, bytes: usize) -> String {
    let mut view = View::new(Format::Outline);
    view.limit = bytes;
    write(screen, &view)
}

fn write(screen: &Screen, view: &View) -> String {
    const COVERED: usize = 300;
    let text = |screen: &Screen| view.render(screen).unwrap_or_default();
    let (covered, open): (Vec<_>, Vec<_>) =
        screen.nodes().iter().partition(|it| it.covered && it.depth > 0);
    if covered.is_empty() || view.format == Format::Json {
        return text(screen);
    }
    let names = covered
        .iter()
        .filter(|it| !it.name.is_empty())
        .map(|it| llm_schema::quote(&it.name).to_string());
    let open = text(&Screen::new(open.into_iter().cloned().collect()));
    format!(
        "{open}\n… covered, under the dialog: {}",
        clip(&names.collect::<Vec<_>>().join(" "), COVERED)
    )
}

//! The files that an app is offered: the project's samples and its own, whole and with one part changed.

use std::fs::File;
use std::path::{Path, PathBuf};

use fastrand::Rng;
use llm_schema::{Action, Node};

use super::{mutate, stock};
use crate::app::is_transient;
use crate::fingerprint::tally;
use crate::{disk, git, secrets};

/// Its text goes into a step.
const LARGEST: u64 = 32 << 10;
/// The extensions of the files that are a part of the program, and no data for it.
const CODE: [&str; 2] = ["rs", "lock"];
/// The folder in the home for the files that are made here.
const FOLDER: &str = "folder";

/// What a file with each extension may hold, where the project has none.
const STOCK: [(&str, &str); 6] = [
    ("csv", "name,amount\nMilk,2\nBread,3\n"),
    ("json", "{}"),
    ("toml", "name = \"Milk\"\n"),
    ("yaml", "name: Milk\n"),
    ("xml", "<items><item>Milk</item></items>"),
    ("md", "# Notes\n\n- Milk\n"),
];

/// The small files of a project. Only those in git count, as one that is ignored may be private.
#[derive(Default)]
pub struct Samples {
    project: PathBuf,
    paths: Vec<PathBuf>,
}

/// A path from the app's home, and the step that makes a file there, if it takes one.
pub struct Offer {
    pub making: Option<Action>,
    pub path: String,
}

impl Samples {
    pub fn of(project: &Path) -> Self {
        let listed = git::run(project, &["ls-files", "-z"]).unwrap_or_default();
        let is_shown = |path: &&str| path.split('/').all(|name| !name.starts_with('.'));
        let paths = listed.split_terminator('\0').filter(is_shown).map(|path| project.join(path));
        let paths = paths.filter(|path| is_small(path) && !CODE.contains(&extension(path)));
        Self { project: project.to_owned(), paths: paths.collect() }
    }

    /// The path from the project and the text of each. Those with a rare extension come first, and
    /// those at the project's root last, as most of them tell how to build it.
    pub fn texts(&self) -> impl Iterator<Item = (String, String)> {
        let counts = tally(self.paths.iter().map(|path| extension(path)));
        let mut paths =
            Vec::from_iter(self.paths.iter().filter(|path| !path.ends_with("Cargo.toml")));
        paths.sort_by_key(|path| (path.parent() == Some(&self.project), counts[extension(path)]));
        paths.into_iter().filter_map(|path| {
            Some((path.strip_prefix(&self.project).ok()?.to_str()?.to_owned(), read(path)?))
        })
    }

    /// A file for `dialog`, or for a drop. Those that the app has `saved` are offered as copies, as
    /// saving over one would look like a loss of its data.
    pub fn offer(
        &self,
        dialog: Option<&Node>,
        saved: impl IntoIterator<Item = (String, PathBuf)>,
        random: &mut Rng,
    ) -> Offer {
        let patterns = dialog.into_iter().flat_map(|dialog| &dialog.options);
        let wanted = patterns.filter_map(|pattern| pattern.strip_prefix("*."));
        let wanted: Vec<&str> =
            wanted.filter(|name| name.chars().all(char::is_alphanumeric)).collect();
        let fits = |path: &Path| wanted.is_empty() || wanted.contains(&extension(path));

        let saved = Vec::from_iter(saved.into_iter().map(|(_, path)| path));
        let own =
            random.choice(Vec::from_iter(saved.iter().filter(|path| fits(path) && is_small(path))));
        let sample = random.choice(Vec::from_iter(self.paths.iter().filter(|path| fits(path))));
        let model = own.filter(|_| random.bool()).or(sample);
        let model = model.and_then(|path| Some((extension(path), read(path)?)));
        let (extension, text) = model.filter(|_| random.u8(..6) > 0).unwrap_or_else(|| {
            let extension = random.choice(&wanted).copied().unwrap_or("txt");
            let stock = STOCK.iter().find(|(own, _)| *own == extension);
            (extension, stock.map_or("Milk\n", |(_, text)| text).to_owned())
        });

        let at = |name: &str| Offer { making: None, path: format!("{name}.{extension}") };
        let with = |name: &str, text: &str| Offer {
            making: Some(Action::Write(at(name).path, text.into())),
            ..at(name)
        };
        match random.u8(..12) {
            0 => with("empty", ""),
            1 => with("malformed", "{\"é\": [1,,\n\"<"),
            2 => Offer { path: FOLDER.into(), ..with(&format!("{FOLDER}/good"), &text) },
            3 => at("no-folder/missing"),
            4 | 5 => with("good", &text),
            6..9 => with("changed", &mutate::file(&text, &stock::odd(random), random)),
            // It is missing until the app saves to it, and is then in the app's own format.
            _ => at("saved"),
        }
    }
}

/// A step that changes one part of one of the files that the app has `saved`, each of which is given
/// by its path from the home and by its whole path.
pub fn damaged(saved: impl Iterator<Item = (String, PathBuf)>, random: &mut Rng) -> Option<Action> {
    let texts = saved.filter(|(name, path)| is_small(path) && !is_transient(name));
    let (name, text) = random
        .choice(Vec::from_iter(texts.filter_map(|(name, path)| Some((name, read(&path)?)))))?;
    Some(Action::Write(name, mutate::file(&text, &stock::odd(random), random).into()))
}

fn extension(path: &Path) -> &str {
    path.extension().and_then(|extension| extension.to_str()).unwrap_or("txt")
}

/// A link is left out, as it may lead to any file of the user's.
fn is_small(path: &Path) -> bool {
    path.symlink_metadata().is_ok_and(|file| file.is_file() && file.len() <= LARGEST)
}

/// The text of a file, unless it has none, or has a secret.
fn read(path: &Path) -> Option<String> {
    let (text, _) = disk::read_text(&File::open(path).ok()?).ok()?;
    (secrets::mask(&text) == text).then_some(text)
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;
    use std::fs;

    use llm_schema::Role;

    use super::*;

    #[test]
    fn a_dialog_gets_the_tracked_samples_that_fit_it_and_no_other_file() {
        let project = tempfile::tempdir().unwrap();
        for (name, text) in
            [("a.csv", "Tea,1\n"), ("b.json", "[7]"), (".c.csv", "hidden"), ("d.csv", "private")]
        {
            fs::write(project.path().join(name), text).unwrap();
        }
        git::run(project.path(), &["init"]).unwrap();
        git::run(project.path(), &["add", "a.csv", "b.json", ".c.csv"]).unwrap();
        let mut dialog = Node::new(Role::Dialog, "Open");
        dialog.options.push("*.csv".into());

        let (samples, mut random) = (Samples::of(project.path()), Rng::with_seed(1));
        let steps = (0..400).filter_map(|_| samples.offer(Some(&dialog), [], &mut random).making);
        let steps: BTreeSet<String> = steps.map(|step| step.to_string()).collect();

        assert!(steps.contains(r#"write "good.csv" "Tea,1\n""#));
        assert!(steps.contains(r#"write "changed.csv" "Tea,\n""#));
        assert!(
            !steps
                .iter()
                .any(|step| ["[7]", "hidden", "private"].iter().any(|text| step.contains(text)))
        );
    }
}

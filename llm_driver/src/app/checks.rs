//! The checks on what lies around the app: its files, the links that it has opened and its requests.

use std::path::Path;
use std::{fs, io};

use llm_schema::wire::Options;
use llm_schema::{Refusal, Status, Text, World, has_words, quote};

use super::home::Home;
use crate::secrets;
use crate::text::clip;

/// The most bytes of a file that a check reads.
const LARGEST_FILE: u64 = 64 << 20;

pub(super) fn evaluate(
    home: &Home,
    statement: &World,
    is_true: bool,
    options: &Options,
) -> Result<Status, Refusal> {
    use World::{File, FileText, Opened, Request, RequestText};

    let (holds, instead) = match statement {
        Request(pattern) => return home.network()?.check(pattern, None, is_true),
        RequestText(words, pattern) => {
            return home.network()?.check(pattern, Some(&reveal(words, options)?), is_true);
        }
        File(path) | FileText(_, path) if !home.resolve(path)?.exists() => (
            matches!(statement, File(_)) && !is_true,
            format!("there is no file {}{}", quote(path), some_files(home)),
        ),
        File(path) => (is_true, format!("there is a file {}", quote(path))),
        FileText(words, path) => {
            let unread = |error| Refusal::new(format!("cannot read {}: {error}", quote(path)));
            let text = read(&home.resolve(path)?).map_err(unread)?;
            let start = clip(&secrets::mask(&text), 300);
            (
                has_words(&text, &reveal(words, options)?) == is_true,
                format!("the file holds {}", quote(&start)),
            )
        }
        Opened(link) => {
            let opened = home.desktop.opened(&home.path);
            let all = opened
                .iter()
                .map(|it| quote(&secrets::mask(it)).to_string())
                .reduce(|all, it| all + ", " + &it);
            let is_same = |own: &String| own.trim_end_matches('/') == link.trim_end_matches('/');
            (
                opened.iter().any(is_same),
                format!("the app has opened {}", all.as_deref().unwrap_or("nothing")),
            )
        }
        _ => return Err(Refusal::new("this driver does not know that check")),
    };
    Ok(if holds { Status::Held } else { Status::Failed(instead) })
}

/// The first few files of a fresh home, to end a message with.
fn some_files(home: &Home) -> String {
    let names = home.files().take(8).map(|file| quote(&file).to_string());
    names
        .reduce(|all, it| all + ", " + &it)
        .map(|all| format!("; the home has {all}"))
        .unwrap_or_default()
}

/// The value of `text`, which may be a secret.
pub(super) fn reveal(text: &Text, options: &Options) -> Result<String, Refusal> {
    let Text::Secret(name) = text else { return Ok(text.shown()) };
    let secret = options.secrets.iter().find(|secret| secret.name == *name);
    secret
        .map(|secret| secret.value.clone())
        .ok_or_else(|| Refusal::new(format!("{text} is not a declared secret")))
}

fn read(path: &Path) -> io::Result<String> {
    let file = path.metadata()?;
    if !file.is_file() || file.len() > LARGEST_FILE {
        return Err(io::Error::other(format!(
            "it is no plain file of up to {} MiB",
            LARGEST_FILE >> 20
        )));
    }
    Ok(encoding_rs::UTF_8.decode(&fs::read(path)?).0.into_owned())
}

//! Answers a file dialog with a file that is good, empty, missing or malformed, or with none.

use fastrand::Rng;
use llm_schema::{Action, Screen};

/// What a file with each extension may hold.
const SAMPLES: [(&str, &str); 6] = [
    ("csv", "name,amount\nMilk,2\nBread,3\n"),
    ("json", "{}"),
    ("toml", "name = \"Milk\"\n"),
    ("yaml", "name: Milk\n"),
    ("xml", "<items><item>Milk</item></items>"),
    ("md", "# Notes\n\n- Milk\n"),
];

/// The steps that answer the file dialog of `screen`, or none if it has none.
pub(super) fn answer(screen: &Screen, random: &mut Rng) -> Vec<Action> {
    let Some(dialog) = screen.nodes().last().filter(|node| node.id == "file-dialog") else {
        return Vec::new();
    };
    let extensions = dialog.options.iter().filter_map(|pattern| pattern.strip_prefix("*."));
    let extensions: Vec<_> =
        extensions.filter(|it| it.chars().all(char::is_alphanumeric)).collect();
    let extension = random.choice(extensions).unwrap_or("txt");
    let sample = SAMPLES.iter().find(|(own, _)| *own == extension).map_or("Milk\n", |it| it.1);

    let choose = |name: &str| Action::Choose(Some(format!("{name}.{extension}")));
    let write = |name: &str, text: &str| Action::Write(format!("{name}.{extension}"), text.into());
    match random.u8(..8) {
        0 => vec![Action::Choose(None)],
        1 => vec![write("empty", ""), choose("empty")],
        2 => vec![write("malformed", "{\"é\": [1,,\n\"<"), choose("malformed")],
        3 => vec![write("folder/good", sample), Action::Choose(Some("folder".into()))],
        4 => vec![write("good", sample), choose("good")],
        5 => vec![choose("no-folder/missing")],
        // It is missing until the app saves to it, and is then in the app's own format.
        _ => vec![choose("saved")],
    }
}

//! The name by which a finding is known in silences and in other runs: `clipped-3fa2c1.9d04`.
//!
//! The first hash is of what the fault is, and of its file. The second, if there is one, is of the
//! text of the faulty line.

use llm_schema::{Action, stable_hash};

use super::Kind;
use crate::secrets;

/// The id of the fault that a monitor knows as `subject`, in `file`.
pub(super) fn of_subject(kind: Kind, subject: &str, file: &str) -> String {
    hashed(kind, &format!("{subject}\n{file}"))
}

/// The id of a finding that has only its title to go by. Numbers are left out, as they come and go.
/// A check is often about a number, so a failed one goes by its actions and itself instead.
pub(super) fn of_title(kind: Kind, title: &str, file: &str, steps: &[String]) -> String {
    let text: String = if let (Kind::FailedCheck, [before @ .., last]) = (kind, steps) {
        let is_action = |step: &&String| !matches!(step.parse(), Ok(Action::Expect(_)));
        before.iter().filter(is_action).chain([last]).map(|step| secrets::mask(step)).collect()
    } else {
        let is_letter = |c: &char| c.is_ascii_alphabetic() || !c.is_ascii();
        title.chars().chain(file.chars()).filter(is_letter).collect()
    };
    hashed(kind, &text)
}

/// The id that the first release gave a failed check, in which the checks before it counted too.
pub(super) fn of_all_steps(steps: &[String]) -> String {
    hashed(Kind::FailedCheck, &steps.concat())
}

/// The name of what several findings have in common.
pub(super) fn of_cause(name: &str, parts: &[&str]) -> String {
    format!("{name}-cause-{:06x}", stable_hash(parts.join("\n")) >> 8)
}

fn hashed(kind: Kind, text: &str) -> String {
    format!("{kind}-{:06x}", stable_hash(text) >> 8)
}

/// `id` without the hash of its line.
pub(super) fn in_file(id: &str) -> &str {
    id.split_once('.').map_or(id, |(in_file, _)| in_file)
}

/// Whether `name` is `id`, or has no hash of a line and so stands for any line of the file.
pub(super) fn names(name: &str, id: &str) -> bool {
    name == id || name == in_file(id)
}

/// `id` as the name of a file. It may be from a report that anybody wrote.
pub(super) fn file_stem(id: &str) -> String {
    id.replace(|c: char| !c.is_ascii_alphanumeric(), "-")
}

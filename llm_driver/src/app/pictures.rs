//! `expect picture`: compares the window, or a widget, with a stored picture.

use std::collections::HashSet;
use std::fs;
use std::io::ErrorKind;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use llm_schema::{Rect, Refusal, Screen, Status, Target, Visibility, quote};

use super::setting::Setting;
use crate::disk;
use crate::parallel::lock;
use crate::picture::{Area, Picture};

/// The folder beside a scenario that has its pictures.
pub(crate) const FOLDER: &str = "pictures";

/// Where the stored pictures are.
#[derive(Debug, Clone)]
pub(crate) struct Pictures {
    pub folder: PathBuf,
    /// With `--update-pictures`, the files that this run has stored. It stores each only once.
    pub updated: Option<Arc<Mutex<HashSet<PathBuf>>>>,
}

/// How a check has come out, and for one that failed, a PNG file that shows why.
pub(super) type Compared = (Status, Option<Vec<u8>>);

impl Default for Pictures {
    fn default() -> Self {
        Self { folder: ["scenarios", FOLDER].iter().collect(), updated: None }
    }
}

impl Pictures {
    /// Compares what is `seen` with the picture of this `name` under this `setting`.
    pub(super) fn check(
        &self,
        name: &str,
        setting: &Setting,
        seen: &Picture,
    ) -> Result<Compared, Refusal> {
        let is_plain = |c: char| c.is_alphanumeric() || "-_ ".contains(c);
        if name.trim().is_empty() || !name.chars().all(is_plain) {
            return Err(Refusal::new("a picture's name has only letters, digits, spaces, - and _"));
        }
        let path = self.folder.join(format!("{name}{}.png", setting.suffix()));
        let refusal = |cause: &dyn ToString| {
            Refusal::new(format!(
                "{}: {}; store it with `test --update-pictures`",
                path.display(),
                cause.to_string()
            ))
        };
        let stored = match fs::read(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => {
                Err(refusal(&"there is no such file"))
            }
            Err(error) => Err(refusal(&error)),
            Ok(png) => Picture::decode(&png).map_err(|error| refusal(&error)),
        };

        if self.updated.as_ref().is_some_and(|updated| lock(updated).insert(path.clone())) {
            if stored.is_err() || stored.is_ok_and(|stored| stored.difference(seen).is_some()) {
                let written = seen.encode().and_then(|png| disk::replace(&path, png));
                written.map_err(|error| Refusal::new(error.to_string()))?;
            }
            return Ok((Status::Held, None));
        }
        let stored = stored?;
        let Some(Area { x, y, width, height }) = seen.difference(&stored) else {
            return Ok((Status::Held, None));
        };

        let how = match (stored.width, stored.height) {
            size if size == (seen.width, seen.height) => {
                format!("{width}×{height} pixels at {x},{y} differ from")
            }
            (width, height) => {
                format!("it is {}×{}, and not {width}×{height} as", seen.width, seen.height)
            }
        };
        let reason = format!(
            "{how} {}; if that is right, pass --update-pictures",
            quote(&path.to_string_lossy())
        );
        Ok((Status::Failed(reason), stored.beside(seen).encode().ok()))
    }
}

/// The part of the picture of the `window` on `screen` that shows `target`.
pub(super) fn part(
    window: Picture,
    screen: &Screen,
    target: Option<&Target>,
) -> Result<Picture, Refusal> {
    let Some(target) = target else { return Ok(window) };
    let index = target.resolve_among(screen, |_| true)?;
    let (node, root) = (&screen[index], &screen[screen.ancestors(index).last().unwrap_or(index)]);

    let Rect { x, y, width, height } = node.bounds.meet(Rect { x: 0.0, y: 0.0, ..root.bounds });
    let scale = window.width as f32 / root.bounds.width;
    let [x, y, width, height] =
        [x, y, width, height].map(|length| (length * scale).round() as usize);
    if node.visibility != Visibility::Visible || !root.focused || width * height == 0 {
        return Err(Refusal::new(format!("{target} is not in view; scroll to it first")));
    }
    Ok(window.cropped(Area { x, y, width, height }))
}

//! Chooses the steps and the pictures that fit into the page.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};

use crate::report::{Evidence, Finding, Frame, kept};

/// The most bytes of pictures, in base64, and of screens, before their markup.
const PICTURES: usize = 6 << 20;
const SCREENS: usize = 1 << 20;

#[derive(Default)]
pub(super) struct Gallery<'a> {
    /// Each picture by its path, as a data URL.
    pub pictures: BTreeMap<&'a str, String>,
    /// The id of the finding and the step of each screen that is shown.
    screens: HashSet<(&'a str, usize)>,
}

impl<'a> Gallery<'a> {
    /// Takes the last step of every finding first, and then works backwards until no room is left.
    pub fn new(findings: &[&'a Finding], folder: &Path) -> Self {
        let frames = findings.iter().flat_map(|finding| {
            let Evidence { frames, baseline, .. } = &finding.evidence;
            let frames =
                frames.iter().rev().enumerate().chain(baseline.iter().map(|it| (0, &it.frame)));
            frames.map(|(age, frame)| (age, finding.id.as_str(), frame))
        });
        let mut frames: Vec<_> = frames.collect();
        frames.sort_by_key(|(age, ..)| *age);

        let (mut gallery, mut picture_room, mut screen_room) = (Self::default(), PICTURES, SCREENS);
        for (_, id, Frame { step, screen, picture, .. }) in frames {
            if let Some(room) = screen_room.checked_sub(screen.len()) {
                screen_room = room;
                gallery.screens.insert((id, *step));
            }
            if let Some(path) = picture.as_deref().filter(|it| !gallery.pictures.contains_key(it))
                && let Some(png) = kept::read(folder, path)
                && let Some(room) = picture_room.checked_sub(png.len() * 4 / 3)
            {
                picture_room = room;
                let url = format!("data:image/png;base64,{}", BASE64_STANDARD.encode(png));
                gallery.pictures.insert(path, url);
            }
        }
        gallery
    }

    pub fn has_screen(&self, finding: &Finding, frame: &Frame) -> bool {
        self.screens.contains(&(finding.id.as_str(), frame.step))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::disk;
    use crate::report::Kind;

    #[test]
    fn where_pictures_are_too_many_each_finding_keeps_its_last() {
        let folder = tempfile::tempdir().unwrap();
        let finding = |number| {
            let mut finding = Finding::new(Kind::Crash, "title", Vec::new());
            finding.evidence.frames.extend((0..4).map(|step| {
                let path = format!("findings/{number}-{step}.png");
                disk::replace(&folder.path().join(&path), [0; 100_000]).unwrap();
                Frame { step, picture: Some(path), ..Frame::default() }
            }));
            finding
        };
        let findings: Vec<_> = (0..40).map(finding).collect();

        let Gallery { pictures, .. } =
            Gallery::new(&findings.iter().collect::<Vec<_>>(), folder.path());
        assert_eq!(pictures.keys().filter(|path| path.ends_with("-3.png")).count(), 40);
        assert!(pictures.values().map(String::len).sum::<usize>() < 7_000_000);
    }
}

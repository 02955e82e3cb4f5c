//! Learns which code reads each field, and which texts have got anywhere.

use std::sync::Arc;

use llm_schema::{Action, Screen, Text};

use super::inputs::Typed;
use super::knowledge::Lesson;
use super::moves::Gain;
use crate::coverage::RegionId;
use crate::fingerprint::ControlKey;
use crate::record::{Step, target_index};

/// What has been typed since the last step that may have sent it.
#[derive(Default)]
pub struct Typing(Vec<Typed>);

/// A step that has gone through.
pub struct Taken<'a> {
    pub step: &'a Arc<Step>,
    pub before: &'a Screen,
    /// The regions that it was the first of its launch to run.
    pub fresh: &'a [RegionId],
    pub gain: Gain,
    /// Whether it is a click that has led elsewhere by chance, and so most likely sent nothing.
    pub has_left: bool,
}

impl Typing {
    /// Credits the text that `taken` has typed, or the texts that it may have sent.
    pub fn see(&mut self, Taken { step, before, fresh, gain, has_left }: Taken<'_>) -> Vec<Lesson> {
        let credited = match &step.action {
            action @ (Action::Type(_, Text::Literal(text))
            | Action::Append(_, Text::Literal(text))) => {
                let Some(index) = target_index(action, before) else { return Vec::new() };
                let (field, text) =
                    (ControlKey::of(before, index), text.trim_start_matches('\n').to_owned());
                self.0.retain(|typed| typed.field != field);
                vec![self.0.push_mut(Typed { field, text, is_sane: false, trigger: None }).clone()]
            }
            Action::Check(_) | Action::Select(..) => return Vec::new(),
            Action::Click(_) | Action::Submit(_) if !has_left => self
                .0
                .drain(..)
                .map(|typed| Typed { trigger: Some(step.clone()), ..typed })
                .collect(),
            _ => {
                self.0.clear();
                return Vec::new();
            }
        };

        let mut lessons = Vec::new();
        for typed in credited.into_iter().filter(|_| !fresh.is_empty()) {
            lessons.push(Lesson::Read { field: typed.field, regions: fresh.to_vec() });
            lessons.extend((gain == Gain::NewCode).then_some(Lesson::Accepted(typed)));
        }
        lessons
    }
}

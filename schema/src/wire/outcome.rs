use capnp::{enum_list, text_list};

use super::app_capnp::outcome::status;
use super::app_capnp::{self as wire, change};
use super::node::{self, read_source, write_source};
use super::{string, strings, write_strings};
use crate::{
    Change, EditKind, Ending, Format, Node, Note, NoteKind, Outcome, Refusal, Screen, Spares,
    Status,
};

impl Screen {
    /// The indices of the nodes that may differ from those of `known`, if its tree has the same shape.
    #[doc(hidden)]
    pub fn updated_since(&self, known: &Self) -> Option<Vec<u32>> {
        if self.nodes().len() != known.nodes().len() {
            return None;
        }
        let is_in_place = |index: usize| self[index].depth == known[index].depth;
        self.unshared(known).map(|index| is_in_place(index).then_some(index as u32)).collect()
    }
}

impl Outcome {
    /// Writes the wire form, with the screen also as text if a `format` is given. Where the client
    /// has an earlier screen, only the nodes [`updated`](Screen::updated_since) since are written.
    #[doc(hidden)]
    pub fn write(
        &self,
        format: Option<Format>,
        updated: Option<&[u32]>,
        mut out: wire::outcome::Builder<'_>,
    ) -> capnp::Result<()> {
        out.set_action(&self.action);
        out.set_has_unseen_effect(self.has_unseen_effect);
        out.set_messages(&self.messages[..])?;
        out.set_slow_tasks(&self.slow_tasks[..])?;
        let (notes, busy) = (self.notes.len() as u32, self.busy.len() as u32);
        write_strings(self.notes.iter().map(|note| &note.text), out.reborrow().init_notes(notes));
        write_strings(self.busy.iter().map(|note| &note.text), out.reborrow().init_busy(busy));
        write_kinds(&self.notes, out.reborrow().init_note_kinds(notes));
        write_kinds(&self.busy, out.reborrow().init_busy_kinds(busy));
        write_status(&self.status, out.reborrow().init_status())?;

        if let Some(source) = &self.source {
            write_source(source, out.reborrow().init_source());
        }
        if let Some(format) = format {
            out.set_text(self.screen.text(format));
        }

        let mut changes = out.reborrow().init_changes(self.changes.len() as u32);
        for (index, change) in (0..).zip(&self.changes) {
            write_change(change, changes.reborrow().get(index));
        }

        write_screen(&self.screen, updated, out)
    }

    /// Reads the wire form of a whole screen.
    pub fn read(outcome: wire::outcome::Reader<'_>) -> capnp::Result<Self> {
        Self::read_after(&Screen::default(), outcome)
    }

    /// Reads the wire form, which may be an update of the `known` screen.
    pub fn read_after(known: &Screen, outcome: wire::outcome::Reader<'_>) -> capnp::Result<Self> {
        Self::read_reusing(known, &mut Spares::default(), outcome)
    }

    /// As [`read_after`](Self::read_after), without a copy of each node that is not updated.
    #[doc(hidden)]
    pub fn read_reusing(
        known: &Screen,
        spares: &mut Spares,
        outcome: wire::outcome::Reader<'_>,
    ) -> capnp::Result<Self> {
        Ok(Self {
            action: string(outcome.get_action())?,
            status: read_status(outcome.get_status())?,
            source: read_source(outcome.get_source()?)?,
            changes: outcome.get_changes()?.iter().map(read_change).collect::<Result<_, _>>()?,
            messages: strings(outcome.get_messages())?,
            notes: read_notes(outcome.get_notes(), outcome.get_note_kinds()?)?,
            has_unseen_effect: outcome.get_has_unseen_effect(),
            busy: read_notes(outcome.get_busy(), outcome.get_busy_kinds()?)?,
            slow_tasks: strings(outcome.get_slow_tasks())?,
            screen: read_screen(known, spares, outcome)?,
        })
    }
}

fn write_screen(
    screen: &Screen,
    updated: Option<&[u32]>,
    mut out: wire::outcome::Builder<'_>,
) -> capnp::Result<()> {
    let nodes: Vec<&Node> = match updated {
        Some(indices) => {
            out.set_updated(indices)?;
            indices.iter().map(|&index| &screen[index as usize]).collect()
        }
        None => screen.nodes().iter().collect(),
    };

    let mut list = out.init_nodes(nodes.len() as u32);
    (0..).zip(nodes).try_for_each(|(index, one)| node::write(one, list.reborrow().get(index)))
}

fn read_screen(
    known: &Screen,
    spares: &mut Spares,
    outcome: wire::outcome::Reader<'_>,
) -> capnp::Result<Screen> {
    let (nodes, updated) = (outcome.get_nodes()?, outcome.get_updated()?);
    if outcome.has_updated() && updated.is_empty() {
        return Ok(known.clone());
    }

    let (mut patch, mut node) = (spares.patch(known), Node::default());
    for (place, sent) in (0..).zip(nodes) {
        if let Some(index) = updated.try_get(place).map(|index| index as usize) {
            if !(patch.position()..known.nodes().len()).contains(&index) {
                return Err(capnp::Error::failed(
                    "the update is of a screen that is not known".into(),
                ));
            }
            patch.keep_until(index);
        } else if outcome.has_updated() {
            break;
        }
        node::read(sent, &mut node)?;
        patch.push(&mut node);
    }
    if outcome.has_updated() {
        patch.keep_until(known.nodes().len());
    }
    Ok(patch.finish())
}

const NOTE_KINDS: [(NoteKind, wire::NoteKind); 10] = [
    (NoteKind::Task, wire::NoteKind::Task),
    (NoteKind::BlockedThread, wire::NoteKind::BlockedThread),
    (NoteKind::Flood, wire::NoteKind::Flood),
    (NoteKind::Animation, wire::NoteKind::Animation),
    (NoteKind::NeedsRealClock, wire::NoteKind::NeedsRealClock),
    (NoteKind::ValueNotTaken, wire::NoteKind::ValueNotTaken),
    (NoteKind::FileDialog, wire::NoteKind::FileDialog),
    (NoteKind::HeldResult, wire::NoteKind::HeldResult),
    (NoteKind::HeldInstantResult, wire::NoteKind::HeldInstantResult),
    (NoteKind::NeedsThreads, wire::NoteKind::NeedsThreads),
];

fn write_kinds(notes: &[Note], mut out: enum_list::Builder<'_, wire::NoteKind>) {
    for (index, note) in (0..).zip(notes) {
        let pair = NOTE_KINDS.iter().find(|(kind, _)| *kind == note.kind);
        out.set(index, pair.map_or(wire::NoteKind::Other, |(_, kind)| *kind));
    }
}

fn read_notes(
    texts: capnp::Result<text_list::Reader<'_>>,
    kinds: enum_list::Reader<'_, wire::NoteKind>,
) -> capnp::Result<Vec<Note>> {
    let note = |(index, text)| {
        let sent = kinds.try_get(index).and_then(Result::ok);
        let pair = NOTE_KINDS.iter().find(|(_, kind)| Some(*kind) == sent);
        Note::new(pair.map_or(NoteKind::Other, |(kind, _)| *kind), text)
    };
    Ok((0..).zip(strings(texts)?).map(note).collect())
}

fn write_status(status: &Status, mut out: status::Builder<'_>) -> capnp::Result<()> {
    match status {
        Status::Done => out.set_done(()),
        Status::Held => out.set_held(()),
        Status::Failed(why) => out.set_failed(why),
        Status::Refused(refusal) => write_refusal(refusal, out.init_refused())?,
        Status::Invalid(refusal) => write_refusal(refusal, out.init_invalid())?,
        Status::Ended(Ending::Exited { code }) => out.set_exited(*code),
        Status::Ended(Ending::Hung { during }) => out.set_hung(during),
        Status::Ended(Ending::Crashed { message, source }) => {
            let mut crash = out.init_crashed();
            crash.set_message(message);
            if let Some(source) = source {
                write_source(source, crash.init_source());
            }
        }
    }
    Ok(())
}

fn read_status(status: status::Reader<'_>) -> capnp::Result<Status> {
    Ok(match status.which()? {
        status::Done(()) => Status::Done,
        status::Held(()) => Status::Held,
        status::Failed(why) => Status::Failed(string(why)?),
        status::Refused(refusal) => Status::Refused(read_refusal(refusal?)?),
        status::Invalid(refusal) => Status::Invalid(read_refusal(refusal?)?),
        status::Exited(code) => Status::Ended(Ending::Exited { code }),
        status::Hung(during) => Status::Ended(Ending::Hung { during: string(during)? }),
        status::Crashed(crash) => {
            let crash = crash?;
            Status::Ended(Ending::Crashed {
                message: string(crash.get_message())?,
                source: read_source(crash.get_source()?)?,
            })
        }
    })
}

fn write_refusal(refusal: &Refusal, mut out: wire::refusal::Builder<'_>) -> capnp::Result<()> {
    out.set_reason(&refusal.reason);
    out.set_choices(&refusal.choices[..])
}

fn read_refusal(refusal: wire::refusal::Reader<'_>) -> capnp::Result<Refusal> {
    Ok(Refusal { reason: string(refusal.get_reason())?, choices: strings(refusal.get_choices())? })
}

fn write_change(change: &Change, mut out: change::Builder<'_>) {
    match change {
        Change::Added(line) => out.set_added(line),
        Change::Removed(line) => out.set_removed(line),
        Change::Reordered => out.set_reordered(()),
        Change::More(count) => out.set_more(*count as u32),
        Change::Edited { before, after, kind } => {
            let mut edited = out.init_edited();
            edited.set_before(before);
            edited.set_after(after);
            edited.set_kind(match kind {
                EditKind::Content => wire::EditKind::Content,
                EditKind::Focus => wire::EditKind::Focus,
                EditKind::Scroll => wire::EditKind::Scroll,
                EditKind::Style => wire::EditKind::Style,
                EditKind::Place => wire::EditKind::Place,
            });
        }
    }
}

fn read_change(change: change::Reader<'_>) -> capnp::Result<Change> {
    Ok(match change.which()? {
        change::Added(line) => Change::Added(string(line)?),
        change::Removed(line) => Change::Removed(string(line)?),
        change::Reordered(()) => Change::Reordered,
        change::More(count) => Change::More(count as usize),
        change::Edited(edited) => Change::Edited {
            before: string(edited.get_before())?,
            after: string(edited.get_after())?,
            kind: match edited.get_kind() {
                Ok(wire::EditKind::Content) | Err(_) => EditKind::Content,
                Ok(wire::EditKind::Focus) => EditKind::Focus,
                Ok(wire::EditKind::Scroll) => EditKind::Scroll,
                Ok(wire::EditKind::Style) => EditKind::Style,
                Ok(wire::EditKind::Place) => EditKind::Place,
            },
        },
    })
}

//! Runs a trace again, to learn whether its bug is still there.

use std::path::Path;

use super::{Author, Class, Log, Player, Verified};
use crate::app::App;
use crate::error::{Result, bail};
use crate::files::trace::{Trace, TraceLine};
use crate::report::{Kind, Report, Severity, Verdict};
use crate::rules::{Origin, Rules, Suspicion, text_hash};

/// Runs `trace`, which is from `path`, on a fresh `app`.
///
/// The report fails if the trace's bug shows again, a check fails, or the app crashes or hangs. A
/// trace that no longer fits the app is an error.
pub fn replay(trace: &Trace, path: &Path, app: &App, log: Log) -> Result<Report> {
    let steps: Vec<&TraceLine> = trace.steps().collect();
    let mut player =
        Player::start(&trace.reading(app), &Rules::all(&[], &[], true).with(trace.kind), log)?;
    let (earlier, last) = steps.split_at(steps.len().saturating_sub(1));
    if player.follow(earlier, path, Author::Trace)? {
        // A step that is refused is the bug of some findings, and is how a dialog that let clicks
        // through is mended.
        let author = match trace.kind {
            Some(kind) if kind.ends_in_check() => Author::User,
            Some(Kind::ClickThrough) if is_covered(&player, last) => Author::Explorer,
            _ => Author::Trace,
        };
        player.follow(last, path, author)?;
    }

    let sighting = |player: &Player| player.raised.iter().find(|it| is_same(trace, it)).cloned();
    // After a step, the rules pass over what is scrolled away and has not changed.
    if sighting(&player).is_none() && player.is_running() && player.last.class.is_ok() {
        player.look()?;
    }
    let again = sighting(&player).map(|it| Verified::new(&it, &player.steps, app, &player.rules));
    let mut run = player.finish();
    let is_about_a_screen = |kind: Kind| {
        kind.is_about_layout()
            || matches!(kind, Kind::GarbledText | Kind::Unlabelled | Kind::Unnamed)
    };
    if trace.kind == Some(Kind::ModelNote) {
        run.doubt("the steps ran, but code cannot tell if the note holds");
    } else if steps.is_empty()
        && trace.shows.is_none()
        && !trace.kind.is_some_and(is_about_a_screen)
    {
        run.doubt("the trace has no steps, so it shows nothing");
    }

    let mut failures =
        run.unconfirmed(app, &player.rules).into_iter().filter(|it| it.origin != Origin::Rule);
    let mut found = Vec::from_iter(again.or_else(|| failures.next()));
    for verified in &mut found {
        (verified.finding.confirmed, verified.finding.lead) = (true, false);
    }
    let mut case = run.case(&path.display().to_string(), &found, Severity::Minor);
    if let Some(kind) = trace.kind.filter(|_| case.status == Verdict::Passed) {
        case.reason = format!("the {kind} finding no longer shows");
    }

    let findings = found.into_iter().map(|it| it.finding).collect();
    Ok(Report {
        partial: false,
        cases: vec![case],
        findings,
        stats: player.log.stats,
        ..Report::default()
    })
}

impl Player {
    /// Plays steps of the trace at `path`, and tells whether all went through. One that is refused,
    /// or whose id now belongs to another control, is an error.
    pub fn follow(&mut self, steps: &[&TraceLine], path: &Path, author: Author) -> Result<bool> {
        for TraceLine { line, action, locator } in steps {
            let place = format!(
                "{}:{line}: the trace no longer fits the app, so edit it or record it again",
                path.display()
            );
            if let (Some(target), Some(locator)) = (action.target(), locator) {
                self.await_target(target)?;
                if target
                    .resolve(self.screen())
                    .is_ok_and(|index| !locator.matches(self.screen(), index))
                {
                    bail!("{place}\n{target} is no longer {locator}");
                }
            }
            if !self.play_all([action], author, |_| Ok(()))? {
                if self.last.class == Class::Refused && author == Author::Trace {
                    bail!("{place}\n{action}: {}", self.last.outcome.status);
                }
                return Ok(false);
            }
        }
        Ok(true)
    }
}

fn is_covered(player: &Player, steps: &[&TraceLine]) -> bool {
    let mut targets =
        steps.iter().filter_map(|step| step.action.target()?.resolve(player.screen()).ok());
    targets.any(|index| player.screen()[index].covered)
}

/// An edit may move the faulty line, or reword what it shows, and the bug is still the same.
fn is_same(trace: &Trace, suspicion: &Suspicion) -> bool {
    let source = suspicion.source.as_ref().map(ToString::to_string);
    // The title may end with what tells its widget from others.
    let titles = trace
        .title
        .iter()
        .flat_map(|it| [it.as_str(), it.rsplit_once(" (").map_or(&**it, |it| it.0)]);
    let is_same_title =
        trace.title.is_none() || titles.map(text_hash).any(|it| it == text_hash(&suspicion.title));
    trace.kind == Some(suspicion.kind)
        && (source.is_some() && source == trace.source || is_same_title)
}

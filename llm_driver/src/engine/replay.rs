//! Runs a trace again, to learn whether its bug is still there.

use std::path::Path;

use llm_schema::Action;

use super::confirm::weigh;
use super::{Log, Player, Rules, Suspects, Suspicion, Verified};
use crate::app::App;
use crate::error::{Result, bail};
use crate::files::trace::{Trace, TraceLine};
use crate::fingerprint::text_hash;
use crate::monitor::{Judgement, Origin, Reads, Subject};
use crate::network::find_body;
use crate::record::{Author, Class, target_index};
use crate::report::{Finding, Kind, Report, Severity, Verdict};

/// What a finding is known again by. An edit may move its line, or reword what it shows.
struct Sought<'a> {
    kind: Option<Kind>,
    title: Option<&'a str>,
    source: Option<&'a str>,
}

/// Runs `trace`, which is from `path`, on a fresh `app`.
///
/// The report fails if the trace's bug shows again, a check fails, or the app crashes or hangs. A
/// trace that no longer fits the app is an error.
pub fn replay(trace: &Trace, path: &Path, app: &App, log: Log) -> Result<Report> {
    let steps: Vec<&TraceLine> = trace.steps().collect();
    for TraceLine { line, action, .. } in &steps {
        if let Some(Err(refusal)) =
            action.body_file().map(|name| find_body(name, &app.launch.network.folders))
        {
            bail!("{}:{line}: {refusal}", path.display());
        }
    }
    let mut player = Player::start(&trace.reading(app), &Rules::replaying(trace.kind), log)?;
    let (earlier, last) = steps.split_at(steps.len().saturating_sub(1));
    if player.follow(earlier, path, Author::Trace)? {
        // A step that is refused is the bug of some findings.
        let author = match (trace.kind, last) {
            (Some(kind), _) if kind.ends_in_check() => Author::User,
            (Some(kind), [step]) if is_mended_dialog(kind, &step.action, &player) => {
                Author::Explorer
            }
            _ => Author::Trace,
        };
        player.follow(last, path, author)?;
    }

    let sought =
        Sought { kind: trace.kind, title: trace.title.as_deref(), source: trace.source.as_deref() };
    let again = sought
        .find(&mut player)?
        .map(|again| Verified::new(&again, &player.steps, app, &player.rules));
    let mut run = player.finish();
    run.unchecked.retain(|unchecked| Some(unchecked.kind) == trace.kind);
    let is_about_a_screen = trace.kind.is_some_and(|kind| kind.about().reads == Reads::Screen);
    if let Some(unchecked) = run.unchecked.first().cloned() {
        let (kind, reason) = (unchecked.kind, unchecked.reason);
        run.doubt(format_args!(
            "the steps ran, but code cannot tell if the {kind} finding is gone, as {reason}"
        ));
    } else if steps.is_empty() && trace.shows.is_none() && !is_about_a_screen {
        run.doubt("the trace has no steps, so it shows nothing");
    }

    let mut failures =
        run.unconfirmed(app, &player.rules).into_iter().filter(|seen| seen.origin != Origin::Rule);
    let mut found = Vec::from_iter(again.or_else(|| failures.next()));
    // Whoever replays a lead has taken it for a bug, and asks whether that is gone.
    for verified in &mut found {
        (verified.finding.confirmed, verified.finding.lead) = (true, false);
    }
    let mut case = run.case(&path.display().to_string(), &found, Severity::Minor);
    if let Some(kind) = trace.kind.filter(|_| case.status == Verdict::Passed) {
        case.reason = format!("the {kind} finding no longer shows");
    }

    let findings = found.into_iter().map(|verified| verified.finding).collect();
    Ok(Report {
        partial: false,
        cases: vec![case],
        findings,
        stats: player.log.stats,
        ..Report::default()
    })
}

/// Takes the steps of an earlier run's `finding`. It is gone only if they all go through, with its
/// monitor watching, and show no sign of it. The second result is what they have made suspect.
pub fn retry(finding: &Finding, app: &App, rules: &Rules) -> Result<(bool, Suspects)> {
    let steps: Result<Vec<Action>, _> = finding.steps.iter().map(|step| step.parse()).collect();
    let (Ok(steps), true) = (steps, app.can_replay()) else { return Ok(Default::default()) };
    let (kind, mut player) = (finding.kind, Player::start(app, rules, Log::default())?);
    let mut is_gone = rules.has(kind) && player.host().can_run(kind.about());

    for (place, action) in steps.iter().enumerate() {
        // The host drops the message of an avoided button, whichever key sends it.
        let may_be_dropped =
            !app.options.avoid.is_empty() && matches!(action, Action::Press(_) | Action::Submit(_));
        let is_mended = place + 1 == steps.len() && is_mended_dialog(kind, action, &player);
        let class = player.take(action, Author::Borrowed)?;
        if !is_mended && !class.is_some_and(Class::is_ok) {
            return Ok((false, player.take_run().suspects));
        }
        is_gone &= !may_be_dropped;
    }

    let sought =
        Sought { kind: Some(kind), title: Some(&finding.title), source: finding.source.as_deref() };
    is_gone &= sought.find(&mut player)?.is_none();
    let suspects = player.finish().suspects;
    Ok((is_gone && player.last.class != Class::Crashed, suspects))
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
            if !self.play_all([action], author)? {
                if self.last.class == Class::Refused && author == Author::Trace {
                    bail!("{place}\n{action}: {}", self.last.outcome.status);
                }
                return Ok(false);
            }
        }
        Ok(true)
    }
}

/// Whether `action`, which once went through a dialog, is now kept from its target.
fn is_mended_dialog(kind: Kind, action: &Action, player: &Player) -> bool {
    let target = target_index(action, player.screen());
    kind == Kind::ClickThrough && target.is_some_and(|index| player.screen()[index].covered)
}

impl Sought<'_> {
    /// The finding as `player` shows it now, unless its monitor clears that.
    fn find(&self, player: &mut Player) -> Result<Option<Suspicion>> {
        let find = |player: &Player| player.raised.iter().find(|raised| self.is(raised)).cloned();
        // After a step, the monitors pass over what is scrolled away and has not changed.
        if find(player).is_none() && player.is_running() && player.last.class.is_ok() {
            player.look()?;
        }
        let Some(again) = find(player) else { return Ok(None) };
        let app = &player.session.app;
        let is_cleared = app.can_replay() && weigh(&again, player, app, &[])? == Judgement::Cleared;
        Ok((!is_cleared).then_some(again))
    }

    fn is(&self, Suspicion { kind, sighting, .. }: &Suspicion) -> bool {
        let source = sighting.source.as_ref().map(ToString::to_string);
        // The title may end with what tells its widget from others.
        let is_titled = |title: &str| {
            let bare = title.rsplit_once(" (").map_or(title, |(bare, _)| bare);
            [title, bare].map(text_hash).contains(&text_hash(&sighting.title))
        };
        self.kind == Some(*kind)
            && (source.is_some() && source.as_deref() == self.source
                || self.title.is_none_or(is_titled))
    }
}

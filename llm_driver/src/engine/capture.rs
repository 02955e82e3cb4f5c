//! Gives each finding its trace, and replays it once more for the pictures and screens of the report.

use std::env;

use llm_schema::{Action, Format, Rect, Role, Screen, Target, View, Visibility};

use super::{Author, Log, Player};
use crate::app::App;
use crate::error::Result;
use crate::files::trace::Trace;
use crate::parallel;
use crate::report::{Baseline, Finding, Folder, Frame, Kind, Report};
use crate::rules::{Rules, Suspicion};
use crate::text::last_lines;

/// How many of a finding's last steps get a frame.
const MOST_STEPS: usize = 12;
const MOST_MESSAGES: usize = 8;
const LONGEST_SCREEN: usize = 4000;

/// Gives each finding its files, from the app that showed it, and writes the reports. With no
/// `jobs` there are no pictures, which would take the user's steps a second time.
pub fn publish<'a>(
    report: &mut Report,
    folder: Option<&Folder>,
    jobs: usize,
    app_of: impl Fn(&Finding) -> &'a App + Sync,
) -> Result<()> {
    let Some(folder) = folder else { return Ok(()) };

    let findings = parallel::map(&report.findings, jobs, |_, finding| {
        let (mut finding, app) = (finding.clone(), app_of(finding));
        let trace = Trace::of(&finding, app).text();
        finding.trace = Some(folder.keep(finding.file("trace"), trace.as_bytes())?);
        finding.evidence.app = app.flags();
        finding.evidence.folder = env::current_dir().unwrap_or_default().display().to_string();

        // A finding is worth reporting even if the app will not start again for its pictures.
        if jobs > 0 && app.can_replay() {
            let _ = capture(&mut finding, app, folder);
        }
        Ok(finding)
    });
    let kept = findings.map(|findings| report.findings = findings);
    folder.finish(report).and(kept)
}

fn capture(finding: &mut Finding, app: &App, folder: &Folder) -> Result<()> {
    let mut player =
        Player::start(app, &Rules::all(&[], &[], true).with([finding.kind]), Log::default())?;
    if finding.kind == Kind::Hang {
        player.session.app.options.hang_after /= 5;
    }
    let mut view = View::new(Format::Outline);
    view.limit = LONGEST_SCREEN;
    let (mut frames, mut last_picture) = (Vec::new(), None);

    let mut add_frame = |player: &mut Player| {
        let step = player.log.stats.steps;
        if finding.steps.len() - step > MOST_STEPS {
            return Ok(());
        }
        let png = player.is_running().then(|| player.session.screenshot().ok()).flatten();
        let outcome = &player.last.outcome;
        let bounds = match finding.steps.get(step).and_then(|next| next.parse::<Action>().ok()) {
            Some(next) => next.target().and_then(|target| bounds(&outcome.screen, target)),
            None => highlight(player, finding),
        };
        let notes = finding.evidence.frames.iter().find(|frame| frame.step == step);

        frames.push(Frame {
            step,
            status: outcome.status.to_string(),
            messages: outcome.messages[outcome.messages.len().saturating_sub(MOST_MESSAGES)..]
                .to_vec(),
            screen: view.render(&outcome.screen).unwrap_or_default(),
            picture: png.as_deref().map(|png| folder.keep_picture(png)).transpose()?,
            outline: bounds.filter(|_| png.is_some()).and_then(|it| shares(&outcome.screen, it)),
            ..notes.cloned().unwrap_or_default()
        });
        last_picture = png.or(last_picture.take());
        Ok(())
    };
    add_frame(&mut player)?;
    player.play_all(&finding.steps, Author::Explorer, add_frame)?;

    // An app that has ended is shown as it last was, with the control that ended it.
    if let [.., before, last @ Frame { picture: None, .. }] = &mut frames[..] {
        last.picture.clone_from(&before.picture);
        last.outline = before.outline;
    }
    finding.screenshot =
        last_picture.map(|png| folder.keep(finding.file("png"), &png)).transpose()?;
    finding.evidence.frames = frames;
    if finding.evidence.output.is_empty() {
        finding.evidence.output = last_lines(&player.session.output());
    }

    drop(player);
    if let Some(Baseline { steps, frame, .. }) = &mut finding.evidence.baseline {
        let mut player = Player::start(app, &Rules::default(), Log::default())?;
        player.play_all(&*steps, Author::Explorer, |_| Ok(()))?;
        frame.step = steps.len();
        frame.screen = view.render(player.screen()).unwrap_or_default();
        frame.picture = Some(folder.keep_picture(&player.session.screenshot()?)?);
    }
    Ok(())
}

/// The widget that `finding` is about, if a rule or the failed step names one.
fn highlight(player: &Player, finding: &Finding) -> Option<Rect> {
    if !finding.kind.ends_in_check() {
        let is_it = |it: &&Suspicion| {
            it.full_title() == finding.title
                && it.source.as_ref().map(ToString::to_string) == finding.source
        };
        return player.raised.iter().find(is_it)?.bounds;
    }
    let action = player.last.action.as_ref()?;
    let target = action.target().or_else(|| action.check()?.target())?;
    let is_open = |index: &usize| action.check().is_none() || !player.screen()[*index].covered;
    target.resolve(player.screen()).ok().filter(is_open).and(bounds(player.screen(), target))
}

fn bounds(screen: &Screen, target: &Target) -> Option<Rect> {
    let node = &screen[target.resolve(screen).ok()?];
    (node.visibility != Visibility::ScrolledAway).then_some(node.bounds)
}

/// The left, top, width and height of `own`, as shares of the window's.
fn shares(screen: &Screen, own: Rect) -> Option<[f32; 4]> {
    let window = screen.nodes().iter().find(|it| it.role == Role::Window && it.focused)?.bounds;
    let (left, top) =
        ((own.x / window.width).clamp(0.0, 1.0), (own.y / window.height).clamp(0.0, 1.0));
    let (width, height) = (own.width / window.width, own.height / window.height);

    Some([left, top, width.min(1.0 - left), height.min(1.0 - top)])
        .filter(|it| it.iter().all(|it| it.is_finite()))
}

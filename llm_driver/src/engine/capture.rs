//! Gives each finding its trace, and replays it once more for the pictures and screens of the report.

use std::{env, fs};

use llm_schema::{Action, Format, Rect, Role, Screen, View, Visibility};

use super::{Author, Log, Player, Rules};
use crate::app::App;
use crate::error::Result;
use crate::files::trace::Trace;
use crate::monitor::{Reads, Severity, Sighting};
use crate::parallel;
use crate::record::target_index;
use crate::report::{Baseline, Finding, Folder, Frame, Kind, Report};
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
        if jobs > 0 && finding.evidence.frames.iter().all(|frame| frame.screen.is_empty()) {
            capture(&mut finding, app, folder);
        }
        keep_files(&mut finding, app, folder).map(|()| finding)
    });
    let kept = findings.map(|findings| report.findings = findings);
    folder.finish(report).and(kept)
}

/// Saves the trace of `finding` and its last picture, under its id.
pub fn keep_files(finding: &mut Finding, app: &App, folder: &Folder) -> Result<()> {
    let trace = Trace::of(finding, app).text();
    finding.trace = Some(folder.keep(finding.file("trace"), trace.as_bytes())?);
    finding.evidence.app = app.flags();
    finding.evidence.folder = env::current_dir().unwrap_or_default().display().to_string();

    let picture = finding.evidence.frames.iter().rev().find_map(|frame| frame.picture.as_ref());
    if let Some(png) = picture.and_then(|picture| fs::read(folder.path.join(picture)).ok()) {
        finding.screenshot = Some(folder.keep(finding.file("png"), &png)?);
    }
    Ok(())
}

/// Gives `finding` its frames. It is worth reporting even if the app will not start again for them.
pub fn capture(finding: &mut Finding, app: &App, folder: &Folder) {
    if app.can_replay() {
        let _ = add_frames(finding, app, folder);
    }
}

fn add_frames(finding: &mut Finding, app: &App, folder: &Folder) -> Result<()> {
    let mut player = Player::start(app, &Rules::replaying(Some(finding.kind)), Log::default())?;
    if finding.kind == Kind::Hang {
        player.session.app.options.hang_after /= 5;
    }
    let mut view = View::new(Format::Outline);
    view.limit = LONGEST_SCREEN;
    // A blemish is all in its last screen, and a picture takes longer than many steps.
    let is_blemish =
        finding.severity == Severity::Minor && finding.kind.about().reads == Reads::Screen;
    let most_steps = if is_blemish && finding.kind != Kind::ModelNote { 0 } else { MOST_STEPS };
    let mut frames = Vec::new();

    let mut add_frame = |player: &mut Player| {
        let step = player.log.stats.steps;
        if finding.steps.len() - step > most_steps {
            return Ok(());
        }
        let png = player.is_running().then(|| player.session.screenshot().ok()).flatten();
        let mismatch = player.session.mismatch.take();
        let (has_window, png) = (mismatch.is_none() && png.is_some(), mismatch.or(png));
        let outcome = &player.last.outcome;
        let widget = match finding.steps.get(step).and_then(|next| next.parse::<Action>().ok()) {
            Some(next) => target_index(&next, &outcome.screen),
            None => highlight(player, finding),
        };
        let outline = widget.filter(|_| has_window).map(|index| outline(&outcome.screen, index));
        let notes = finding.evidence.frames.iter().find(|frame| frame.step == step);

        frames.push(Frame {
            step,
            status: outcome.status.to_string(),
            messages: outcome.messages[outcome.messages.len().saturating_sub(MOST_MESSAGES)..]
                .to_vec(),
            screen: view.render(&outcome.screen).unwrap_or_default(),
            picture: png.as_deref().map(|png| folder.keep_picture(png)).transpose()?,
            outline: outline.flatten(),
            is_out_of_view: outline == Some(None),
            ..notes.cloned().unwrap_or_default()
        });
        Ok(())
    };
    add_frame(&mut player)?;
    player.play_each(&finding.steps, Author::Explorer, add_frame)?;

    // An app that has ended is shown as it last was, with the control that ended it.
    if let [.., before, last @ Frame { picture: None, .. }] = &mut frames[..] {
        last.picture.clone_from(&before.picture);
        last.outline = before.outline;
    }
    finding.evidence.frames = frames;
    if finding.evidence.output.is_empty() {
        finding.evidence.output = last_lines(&player.session.output());
    }

    let reference = own_sighting(&player, finding).and_then(|sighting| sighting.reference.as_ref());
    let marked = reference
        .and_then(|reference| outline(&reference.screen, reference.contrast.as_ref()?.node?));
    let twin = player.twin.take();
    drop(player);

    if let Some(Baseline { steps, frame, .. }) = &mut finding.evidence.baseline {
        let (screen, mut session) = match twin {
            Some(twin) => (twin.launch.last.outcome.screen, twin.launch.session),
            None => {
                let mut player = Player::start(app, &Rules::default(), Log::default())?;
                player.play_all(&*steps, Author::Explorer)?;
                (player.last.outcome.screen, player.session)
            }
        };
        (frame.step, frame.outline) = (steps.len(), marked);
        frame.screen = view.render(&screen).unwrap_or_default();
        frame.picture = Some(folder.keep_picture(&session.screenshot()?)?);
    }
    Ok(())
}

/// The index of the widget that `finding` is about, if a rule or the failed step names one.
fn highlight(player: &Player, finding: &Finding) -> Option<usize> {
    if !finding.kind.ends_in_check() {
        let bounds = own_sighting(player, finding)?.node.as_ref()?.bounds;
        return player.screen().nodes().iter().rposition(|node| node.bounds == bounds);
    }
    let action = player.last.action.as_ref()?;
    let target = action.target().or_else(|| action.check()?.target())?;
    let is_open = |index: &usize| action.check().is_none() || !player.screen()[*index].covered;
    target.resolve(player.screen()).ok().filter(is_open)
}

/// What the last step of `player` has shown of `finding`.
fn own_sighting<'a>(player: &'a Player, finding: &Finding) -> Option<&'a Sighting> {
    let mut sightings = player.raised.iter().map(|raised| &raised.sighting);
    sightings.find(|sighting| {
        sighting.full_title() == finding.title
            && (sighting.source.as_ref().map(ToString::to_string) == finding.source
                || finding.kind == Kind::Difference)
    })
}

/// The left, top, width and height of the part of a widget that a picture of the focused window
/// shows, as shares of that window's.
fn outline(screen: &Screen, index: usize) -> Option<[f32; 4]> {
    let (node, window) = (&screen[index], &screen[screen.ancestors(index).last().unwrap_or(index)]);
    let Rect { width, height, .. } = window.bounds;

    // A menu or a dialog is drawn over the region that holds it.
    let holders = screen.ancestors(index).map(|holder| &screen[holder]);
    let view = holders
        .take_while(|holder| !matches!(holder.role, Role::Menu | Role::Dialog))
        .filter(|holder| holder.role == Role::Scrollable)
        .fold(Rect { width, height, ..Rect::default() }, |view, region| view.meet(region.bounds));

    // A widget that is squeezed to nothing has a place all the same.
    let Rect { width: own_width, height: own_height, .. } = node.bounds;
    let shown =
        view.meet(Rect { width: own_width.max(1.0), height: own_height.max(1.0), ..node.bounds });
    let is_in_view =
        window.focused && node.visibility != Visibility::ScrolledAway && shown.area() > 0.0;

    is_in_view
        .then(|| [shown.x / width, shown.y / height, shown.width / width, shown.height / height])
}

#[cfg(test)]
mod tests {
    use llm_schema::Node;

    use super::*;

    /// The outline of a text in the list that fills the lower half of a window of 100 by 100.
    fn outline_of(y: f32, height: f32, change: fn(&mut [Node])) -> Option<[f32; 4]> {
        let node = |role, depth, y, height| {
            let mut node = Node::new(role, "");
            (node.depth, node.bounds) = (depth, Rect { x: 0.0, y, width: 100.0, height });
            node
        };
        let mut nodes = vec![
            node(Role::Window, 0, 0.0, 100.0),
            node(Role::Scrollable, 1, 50.0, 50.0),
            node(Role::Group, 2, y, height),
            node(Role::Text, 3, y, height),
        ];
        nodes[0].focused = true;
        change(&mut nodes);
        outline(&Screen::new(nodes), 3)
    }

    #[test]
    fn an_outline_is_around_the_part_of_a_widget_that_is_in_view() {
        assert_eq!(outline_of(-900.0, 975.0, |_| {}), Some([0.0, 0.5, 1.0, 0.25]));
        assert_eq!(outline_of(75.0, 0.0, |_| {}), Some([0.0, 0.75, 1.0, 0.01]));
        assert_eq!(
            outline_of(0.0, 25.0, |nodes| nodes[2].role = Role::Menu),
            Some([0.0, 0.0, 1.0, 0.25])
        );
    }

    #[test]
    fn a_widget_that_is_out_of_the_picture_has_no_outline() {
        assert_eq!(outline_of(0.0, 25.0, |_| {}), None);
        assert_eq!(outline_of(100.0, 25.0, |_| {}), None);
        assert_eq!(outline_of(75.0, 25.0, |nodes| nodes[0].focused = false), None);
    }
}

//! Replays each finding once more, for the pictures and screens of the report.

mod palette;

use llm_schema::{Action, Format, Node, Role, Screen, Status, View, Visibility, quote};

use super::Error;
use crate::error::last_lines;
use crate::report::{Finding, Folder, Frame, Kind, Report};
use crate::trace::Trace;
use crate::{App, digest, parallel};

/// How many of a finding's last steps are filmed.
const MOST_STEPS: usize = 12;
const MOST_MESSAGES: usize = 8;
const LONGEST_SCREEN: usize = 4000;

/// Gives each finding of `report` its trace and its evidence, from the app that showed it, and
/// then writes the reports.
pub(crate) fn publish<'a>(
    report: &mut Report,
    folder: &Folder,
    jobs: usize,
    app_of: impl Fn(&Finding) -> &'a App + Sync,
) -> Result<(), Error> {
    report.findings = parallel::map(&report.findings, jobs, |_, finding| {
        let (mut finding, app) = (finding.clone(), app_of(finding));
        keep_trace(&mut finding, app, folder)?;

        // A finding is worth reporting even if the app will not start again for its pictures.
        match app.can_replay().then(|| film(&mut finding, app, folder)) {
            Some(Err(error @ Error::Output(_))) => Err(error),
            _ => Ok(finding),
        }
    })?;
    Ok(folder.finish(report)?)
}

/// Saves the steps of `finding`, and notes how to run them.
pub(crate) fn keep_trace(finding: &mut Finding, app: &App, folder: &Folder) -> Result<(), Error> {
    let trace = app.redact(&Trace::of(finding, app).to_string());

    finding.trace = Some(folder.keep(finding.file("trace"), trace.as_bytes())?);
    finding.evidence.app = app.flags();
    Ok(())
}

fn film(finding: &mut Finding, app: &App, folder: &Folder) -> Result<(), Error> {
    let mut app = app.clone();
    if finding.kind == Kind::Hang {
        app = app.impatient_with_hangs();
    }
    let mut session = app.start()?;
    let mut view = View::new(Format::Outline);
    view.limit = LONGEST_SCREEN;

    let (mut outcome, mut frames, mut last_picture) = (session.look()?, Vec::new(), None);
    for step in 0.. {
        let next = finding.steps.get(step).filter(|_| outcome.status == Status::Done);
        let screen = &outcome.screen;

        if finding.steps.len() - step <= MOST_STEPS {
            let has_ended = matches!(outcome.status, Status::Ended(_));
            let png = (!has_ended).then(|| session.screenshot().ok()).flatten();
            let subject = match next {
                Some(next) => target(screen, next),
                None => culprit(screen, finding),
            };
            let thought = finding.evidence.frames.iter().find(|frame| frame.step == step);

            frames.push(Frame {
                step,
                status: outcome.status.to_string(),
                messages: outcome.messages[outcome.messages.len().saturating_sub(MOST_MESSAGES)..]
                    .to_vec(),
                screen: view.render(screen).unwrap_or_default(),
                picture: png.as_deref().map(|png| keep_picture(png, folder)).transpose()?,
                outline: subject.filter(|_| png.is_some()).and_then(|node| outline(screen, node)),
                ..thought.cloned().unwrap_or_default()
            });
            last_picture = png.or(last_picture);
        }
        match next {
            Some(next) => outcome = session.act(next)?,
            None => break,
        }
    }

    // An app that has ended is shown as it last was, with the control that ended it.
    if let [.., before, last @ Frame { picture: None, .. }] = &mut frames[..] {
        (last.picture, last.outline) = (before.picture.clone(), before.outline);
    }

    finding.screenshot =
        last_picture.map(|png| folder.keep(finding.file("png"), &png)).transpose()?;
    finding.evidence.frames = frames;
    if finding.evidence.output.is_empty() {
        finding.evidence.output = last_lines(&session.output());
    }
    Ok(())
}

/// Many findings pass through the same screens, so a picture is named by what it shows.
fn keep_picture(png: &[u8], folder: &Folder) -> Result<String, Error> {
    let small = palette::reduce(png).filter(|small| small.len() < png.len());
    let png = small.as_deref().unwrap_or(png);

    let name = format!("{:08x}{:x}", digest::stable(png.iter().copied()), png.len());
    Ok(folder.keep(format!("{}/{name}.png", Folder::PICTURES), png)?)
}

fn target<'a>(screen: &'a Screen, step: &str) -> Option<&'a Node> {
    let action: Action = step.parse().ok()?;
    Some(&screen[action.target()?.resolve(screen).ok()?])
}

/// The widget that the title names first, or else the one that was last acted on.
fn culprit<'a>(screen: &'a Screen, finding: &Finding) -> Option<&'a Node> {
    let mention = |node: &'a Node| {
        let name = quote(&node.name.chars().take(40).collect::<String>()).to_string();
        let by_name = finding.title.find(&name).filter(|_| !node.name.is_empty());
        let by_id = finding.title.find(&format!("#{} ", node.id)).filter(|_| !node.id.is_empty());
        let is_elsewhere = node.source.as_ref().map(ToString::to_string) != finding.source;

        Some(((by_id.into_iter().chain(by_name).min()?, is_elsewhere), node))
    };
    let nodes = screen.nodes().iter().filter(|node| node.role != Role::Window);
    let named = nodes.filter_map(mention).min_by_key(|(rank, _)| *rank).map(|(_, node)| node);

    named.or_else(|| target(screen, finding.steps.iter().rfind(|it| !it.starts_with("expect"))?))
}

fn outline(screen: &Screen, node: &Node) -> Option<[f32; 4]> {
    let window = screen.nodes().iter().find(|it| it.role == Role::Window && it.focused)?.bounds;
    let own = node.bounds;
    let (left, top) =
        ((own.x / window.width).clamp(0.0, 1.0), (own.y / window.height).clamp(0.0, 1.0));
    let shares = [
        left,
        top,
        (own.width / window.width).min(1.0 - left),
        (own.height / window.height).min(1.0 - top),
    ];

    Some(shares).filter(|_| {
        node.visibility != Visibility::ScrolledAway && shares.iter().all(|it| it.is_finite())
    })
}

//! `--mutate`: finds the steps of a passing scenario whose effect none of its checks would miss.

use crate::agent::judge;
use crate::app::App;
use crate::engine::{Log, Noticed, Player, Step, without_messages};
use crate::error::Result;
use crate::files::trace::Section;
use crate::report::{Case, Verdict};
use crate::rules::Rules;

/// Lists those of the `steps` in `case`, and fails it if its checks would miss them all.
pub(super) fn test(
    case: &mut Case,
    app: &App,
    rules: &Rules,
    steps: &[Step],
    sections: &[Section],
) -> Result<()> {
    // A judge is asked again wherever its screen has changed.
    let (mut judged, mut count) = (Vec::new(), 0);
    for section in sections {
        count += section.steps.len();
        judged.extend(section.judged_screen().map(|hash| (count, hash)));
    }
    let judge_objects = |player: &Player| {
        judged.iter().any(|(count, hash)| {
            *count == player.steps.len() && !judge::is_same_screen(hash, player.screen())
        })
    };

    let rules = Rules { always: rules.always.clone(), ..Rules::default() };
    let mut can_fail = false;
    for (index, step) in steps.iter().enumerate().filter(|(_, step)| step.can_be_ignored()) {
        let mut player = Player::start(app, &rules, Log::default())?;
        match without_messages(&mut player, steps, index, judge_objects)? {
            Some(Noticed::ByCheck) => can_fail = true,
            Some(Noticed::Never) => {
                case.unnoticed.push(format!("step {}: {}", index + 1, step.action))
            }
            Some(Noticed::ByAction) | None => {}
        }
    }
    if !can_fail && !case.unnoticed.is_empty() {
        case.status = Verdict::Failed;
        case.reason =
            "its checks hold whichever step the app ignores; check what the steps change".into();
    }
    Ok(())
}

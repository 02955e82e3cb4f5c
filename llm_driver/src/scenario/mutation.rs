//! `--mutate`: finds the steps of a passing scenario whose effect none of its checks would miss.

use llm_schema::Action;

use crate::agent::judge;
use crate::app::App;
use crate::engine::{Log, Noticed, Player, Rules, Step, without_messages};
use crate::error::Result;
use crate::files::trace::Section;
use crate::report::{Case, Verdict};

/// Lists those of the `steps` in `case`, and fails it if its checks would miss them all. The steps
/// of its `set_up` are never listed, and the checks among them do not count.
pub(super) fn test(
    case: &mut Case,
    app: &App,
    rules: &Rules,
    steps: &[Step],
    (set_up, own): (&[Section], &[Section]),
) -> Result<()> {
    let set_up_count: usize = set_up.iter().map(|section| section.steps.len()).sum();
    let (opening, rest) = steps.split_at(set_up_count.min(steps.len()));
    let opening = opening.iter().filter(|step| !matches!(step.action, Action::Expect(_)));
    let steps: Vec<Step> = opening.chain(rest).cloned().collect();
    let first_own = steps.len() - rest.len();

    // A judge is asked again wherever its screen has changed.
    let (mut judged, mut count) = (Vec::new(), first_own);
    for section in own {
        count += section.steps.len();
        judged.extend(section.judged_screen().map(|hash| (count, hash)));
    }
    let judge_objects = |player: &Player| {
        judged.iter().any(|(count, hash)| {
            *count == player.steps.len() && !judge::is_same_screen(hash, player.screen())
        })
    };

    let rules = rules.invariants();
    let mut can_fail = false;
    for (index, step) in steps.iter().enumerate().filter(|(_, step)| step.can_be_ignored()) {
        let mut player = Player::start(app, &rules, Log::default())?;
        match without_messages(&mut player, &steps, index, judge_objects)? {
            Some(Noticed::ByCheck) => can_fail = true,
            Some(Noticed::Never) if index >= first_own => {
                let number = set_up_count + index - first_own + 1;
                case.unnoticed.push(format!("step {number}: {}", step.action));
            }
            _ => {}
        }
    }
    if !can_fail && !case.unnoticed.is_empty() {
        case.status = Verdict::Failed;
        case.reason =
            "its checks hold whichever step the app ignores; check what the steps change".into();
    }
    Ok(())
}

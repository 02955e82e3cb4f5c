//! `--review`: a difference that the commits do not mean is a finding.

use super::Options;
use super::revision::Revision;
use crate::agent::intent::{self, Change};
use crate::agent::{ModelClient, Prompts};
use crate::engine::Log;
use crate::error::{Result, bail};
use crate::files::config::Config;
use crate::report::{Cause, Finding, Kind, Report, Review, Verdict};
use crate::text::{brief, clip};
use crate::{git, secrets};

/// How many characters of the commits' messages, and of their diff, the model gets.
const LONGEST_MESSAGES: usize = 8_000;
const LONGEST_DIFF: usize = 40_000;
const DIFFERENCES_A_CALL: usize = 10;

pub(super) struct Reviewer {
    client: ModelClient,
    change: Change,
}

impl Reviewer {
    pub fn new(options: &Options, config: &Config, revision: Option<&Revision>) -> Result<Self> {
        let Some(model) = config.model.unless_named(&options.model).connect()? else {
            bail!(
                "--review needs a model; name one with --model PROVIDER:NAME, or play it with --model manual"
            );
        };
        let Some(Revision { commit, folder, .. }) = revision else {
            bail!("--review reads the commits since the base, so name that with --base too");
        };
        let messages = git::run(
            folder,
            &["log", "--no-show-signature", "--format=%B", &format!("{commit}..HEAD")],
        )?;
        let plain = ["diff", "--no-ext-diff", "--no-textconv", "--no-color", commit];
        let diff = git::run(folder, &[&plain[..], &["--", ":/", ":(top,exclude)*.lock"]].concat())?;

        let change = Change {
            messages: clip(messages.trim(), LONGEST_MESSAGES),
            diff: clip(&secrets::mask_keys(&diff), LONGEST_DIFF),
        };
        let prompts = Prompts::load(None)?.with_notes(config.notes(&options.model))?;
        Ok(Self { client: ModelClient::new(model, prompts, None), change })
    }

    /// Gives each difference of `report` a review. Without one, the run cannot pass.
    pub fn review(&self, report: &mut Report, mut log: Log) {
        let differences = report.clone().grouped().differences.unwrap_or_default();
        if !differences.is_empty() {
            let model = self.client.model.name();
            log.remark(&format!(
                "{model} is sent the differences, the commits' messages and their diff."
            ));
        }
        for batch in differences.chunks(DIFFERENCES_A_CALL) {
            match intent::ask(&self.client, &self.change, batch, &mut log) {
                Ok(verdicts) => batch
                    .iter()
                    .zip(verdicts)
                    .for_each(|(difference, verdict)| add(report, difference, &verdict)),
                Err(error) => {
                    let case = &mut report.cases[0];
                    case.status = case.status.max(Verdict::Undecided);
                    case.reason =
                        format!("the differences got no review: {error}\n{}", case.reason);
                    break;
                }
            }
        }
        report.stats += &log.stats;
    }
}

fn add(report: &mut Report, difference: &Finding, verdict: &intent::Verdict) {
    if !verdict.is_intended {
        let next_step = "Mend it, or say in a commit's message that it is meant.".into();
        let title = format!("Not meant: {}", difference.title);
        let finding = Finding::new(Kind::ModelNote, title, difference.steps.clone());
        report.add(Finding {
            confirmed: true,
            review: Some(Review {
                cause: Cause::AppBug,
                reason: brief(&verdict.reason),
                next_step,
            }),
            source: difference.source.clone(),
            evidence: difference.evidence.clone(),
            ..finding
        });
    }
}

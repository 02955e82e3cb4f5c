//! The conversation in which a model reads screens, reports bugs and writes tests.

use std::mem;

use llm_schema::Screen;

use super::desk::{Desk, LONGEST_MEMO, Played, State};
use super::suite::{Suite, Test};
use super::tour::{self, Tour};
use super::untested::Untested;
use super::vet::{self, Sample, Vetted};
use crate::agent::draft::{self, Answer, Draft, Round, Try};
use crate::agent::story::{self, Detail, Mark, Seen, Story};
use crate::engine::Record;
use crate::error::Result;
use crate::monitor::Origin;
use crate::monitors::broken_property::Tally;
use crate::text::{brief, clip};

/// How many bytes of steps and screens a prompt has, and how many of them the model's own may take.
const STORY_SIZE: usize = 12_000;
const OWN_SIZE: usize = 9_000;
/// How many batches of ways are taken for one prompt. Many turn out to show nothing new.
const MOST_BATCHES: usize = 10;
// How many of each in one reply are run.
const MOST_DRAFTS: usize = 40;
const MOST_TRIES: usize = 8;
const MOST_SAVED: usize = 8;
const MOST_SAMPLES: usize = 300;

pub(super) struct Reader {
    pub suite: Suite,
    tour: Tour,
    seen: Seen,
    untested: Untested,
    /// Screens that the model has been told of, on which a property can be tried.
    samples: Vec<Sample>,
    memo: String,
    next: News,
    takes_pictures: bool,
}

/// What the next prompt has to tell.
#[derive(Default)]
struct News {
    story: Story,
    dropped: Vec<(Draft, String)>,
    results: Vec<String>,
    picture: Option<(Mark, Vec<u8>)>,
    /// Whether the last reply had anything in it, so that the model may have more to say.
    is_awaited: bool,
}

impl Reader {
    pub fn new(suite: Suite) -> Self {
        let (tour, seen, untested, samples, memo, next) = Default::default();
        Self { suite, tour, seen, untested, samples, memo, next, takes_pictures: true }
    }

    /// Passes these `results` of its tests on to the model.
    pub fn hear(&mut self, results: Vec<String>) {
        self.next.results.extend(results);
    }

    /// Makes one call and acts on the reply, unless there is nothing to tell.
    pub fn read(&mut self, desk: &mut Desk<'_>, state: &mut State<'_, '_>) -> Result<bool> {
        let has_new_sights = self.add_sights(desk, state)?;
        if !has_new_sights && !self.next.is_awaited {
            return Ok(false);
        }
        let answer = self.ask(desk, state)?;
        self.next = News::default();
        self.tour.begin_prompt();
        let Some(Answer { bugs, tests, tries, memo }) = desk.count_miss(answer)? else {
            self.next.is_awaited = true;
            return Ok(true);
        };

        self.memo = clip(&memo, LONGEST_MEMO);
        self.next.is_awaited = !(bugs.is_empty() && tests.is_empty() && tries.is_empty());
        self.begin_story(desk);
        self.run_tries(&tries[..tries.len().min(MOST_TRIES)], desk, state)?;
        for (asked, most, what) in
            [(tries.len(), MOST_TRIES, "tries"), (bugs.len() + tests.len(), MOST_DRAFTS, "tests")]
        {
            self.next.results.extend((asked > most).then(|| format!("Only {most} {what} ran.")));
        }

        let bugs = bugs.into_iter().map(|bug| (Draft { when: Vec::new(), ..bug }, true));
        let drafts = bugs.chain(tests.into_iter().map(|test| (test, false))).take(MOST_DRAFTS);
        self.run_drafts(drafts, desk, state).map(|()| true)
    }

    /// Each prompt has the first screen, from which the model's tests start.
    fn begin_story(&mut self, desk: &mut Desk<'_>) {
        if let Some(Sample { screen, .. }) = self.samples.first() {
            let mut start = Record::default();
            start.outcome.screen = Screen::clone(screen);
            self.next.story.tell("", &[start], Detail::Last(0), (&mut desk.marks, &mut self.seen));
        }
    }

    /// Fills the story up with what the search has reached, and tells whether there was any.
    fn add_sights(&mut self, desk: &mut Desk<'_>, state: &mut State<'_, '_>) -> Result<bool> {
        let size = self.next.story.size();
        if self.samples.is_empty() {
            let start = desk.launch(&desk.app, |_| Ok(()))?;
            start.inspect(|(played, ())| _ = self.tell("", played, Detail::Last(0), desk));
        } else if size == 0 {
            self.begin_story(desk);
            return self.add_sights(desk, state);
        }

        for _ in 0..MOST_BATCHES {
            if self.next.story.size() >= STORY_SIZE {
                break;
            }
            let entries = self.tour.next(state.search, &self.seen);
            for mut played in tour::replay(desk, &entries)? {
                desk.absorb(&mut played, state);
                let last = played.history.last();
                if story::has_news(&played.history, &self.seen)
                    || last.is_some_and(|record| {
                        record.outcome.changes.iter().any(|change| change.is_effect())
                    })
                {
                    self.tell("", &played, Detail::News, desk);
                }
            }
        }
        Ok(self.next.story.size() > size)
    }

    fn tell(
        &mut self,
        heading: &str,
        played: &Played,
        detail: Detail,
        desk: &mut Desk<'_>,
    ) -> Mark {
        let known = (&mut desk.marks, &mut self.seen);
        let mark = self.next.story.tell(heading, &played.history, detail, known);
        if let Some(last) = played.history.last().filter(|_| self.samples.len() < MOST_SAMPLES) {
            self.untested.see(&last.outcome.screen);
            self.samples.push(Sample { mark, screen: last.outcome.screen.clone() });
        }
        mark
    }

    /// A model that cannot take a picture is asked again without it.
    fn ask(&mut self, desk: &mut Desk<'_>, state: &State<'_, '_>) -> Result<Option<Answer>> {
        let (pictured, picture) = self.next.picture.take().unzip();
        let round = Round {
            screens: &self.next.story.passages,
            memo: &self.memo,
            kept: self.suite.titles().collect(),
            dropped: &self.next.dropped,
            results: &self.next.results,
            untested: if self.memo.is_empty() { Vec::new() } else { self.untested.names() },
            bugs: state
                .docket
                .bugs()
                .filter_map(|bug| bug.title.lines().next())
                .map(brief)
                .collect(),
            saved: desk.saved.iter().take(MOST_SAVED).map(String::as_str).collect(),
            pictured,
            takes_pictures: self.takes_pictures,
        };
        let briefing = desk.briefing();
        let answer = draft::ask(desk.client, &briefing, &round, picture, &mut desk.log);
        if answer.is_err() && pictured.is_some() {
            self.takes_pictures = false;
            return self.ask(desk, state);
        }
        answer
    }

    fn run_tries(
        &mut self,
        tries: &[Try],
        desk: &mut Desk<'_>,
        state: &mut State<'_, '_>,
    ) -> Result<()> {
        for (number, attempt) in (1..).zip(desk.each(tries, |steps| desk.attempt(steps))?) {
            match attempt {
                Ok(mut played) => {
                    desk.absorb(&mut played, state);
                    let own = tries[number - 1].steps.len();
                    let mark =
                        self.tell(&format!("Your try {number}"), &played, Detail::Last(own), desk);
                    let picture = played.picture.filter(|_| self.takes_pictures);
                    self.next.picture = self.next.picture.take().or(picture.map(|png| (mark, png)));
                }
                Err(reason) => {
                    self.next.results.push(format!("Try {number} did not run: {reason}"))
                }
            }
        }
        Ok(())
    }

    /// Each draft comes with whether it reports a bug.
    fn run_drafts(
        &mut self,
        drafts: impl Iterator<Item = (Draft, bool)>,
        desk: &mut Desk<'_>,
        state: &mut State<'_, '_>,
    ) -> Result<()> {
        let mut tests = Vec::new();
        for (draft, is_report) in drafts {
            let from = if draft.when.is_empty() { draft.from } else { 0 };
            match desk.read_steps(from, &draft.steps).and_then(|steps| Test::new(&draft, &steps)) {
                Ok(test) => tests.push((draft, test, is_report)),
                Err(reason) => self.drop_draft(draft, reason, desk),
            }
        }
        let vetted = desk.each(&tests, |(draft, test, _)| match self.suite.objection(test) {
            Some(reason) => Ok((None, Vetted::Dropped { reason })),
            None => vet::vet(desk, &test.property(), draft.from, &self.samples),
        })?;

        for ((draft, test, is_report), (played, vetted)) in tests.into_iter().zip(vetted) {
            let reason = match &vetted {
                Vetted::Dropped { reason } => Some(reason.clone()),
                Vetted::Kept { trial } if is_report && !trial.is_failure() => {
                    Some("its checks hold, so it shows no bug".into())
                }
                // Another test of this reply may be like it.
                Vetted::Kept { .. } => self.suite.objection(&test),
            };
            if let Some(mut played) = played {
                let has_failed = played.history.last().is_some_and(|last| !last.class.is_ok());
                if self.next.story.size() < OWN_SIZE
                    && (has_failed || story::has_news(&played.history, &self.seen))
                {
                    self.tell(&format!("Your test: {}", test.title()), &played, Detail::News, desk);
                }
                match reason {
                    Some(_) => played.withdraw(test.title()),
                    None => self.untested.cover(&played.history),
                }
                desk.absorb(&mut played, state);
            }
            match (reason, vetted) {
                (None, Vetted::Kept { trial }) => {
                    state
                        .walked
                        .tallies
                        .resize_with(state.scripts.properties.len(), Tally::default);
                    state.walked.tallies.push_mut(Tally::default()).add(trial);
                    state.scripts.add(test.scenario.clone(), Origin::ModelNote);
                    self.suite.add(test);
                }
                (reason, _) => self.drop_draft(draft, reason.unwrap_or_default(), desk),
            }
        }
        Ok(())
    }

    fn drop_draft(&mut self, mut draft: Draft, reason: String, desk: &Desk<'_>) {
        draft.title = brief(mem::take(&mut draft.title));
        draft.steps.iter_mut().for_each(|step| *step = brief(&step));
        desk.log.transcribe("Dropped", &format!("{}: {reason}", draft.title));
        self.suite.dropped += 1;
        self.next.dropped.push((draft, brief(reason)));
    }
}

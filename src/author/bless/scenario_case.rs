//! What one scenario should state, given what the references of its language do.

use super::outputs;
use super::references::{ReferenceRunner, fails_with_another_seed, first_failure};
use super::scenario_step::{StepInRuns, StepTrouble};
use crate::error::{Error, Result};
use crate::language::{Language, Script};
use crate::observation::Observation;
use crate::rubric::{Action, Case, ExpectedEnding, Group, StatedResults, Step};
use crate::run::{Stimulus, Visibility};
use std::sync::Arc;

/// With these, a tossed coin passes for a fixed answer once in 2,000 times.
const SEEDS_TRIED: u64 = 12;
const IS_RANDOM: &str = "the reference's result is not the same in every run. Give `draws`, or \
                         state a pattern such as `returns { anything = true }`";

/// Something to say about a line of the file.
pub struct LineRemark {
    pub line: u32,
    pub text: String,
}

pub enum ScenarioUpdate {
    /// The references pass this. The remarks are on what is left unjudged.
    Settled(Box<Step>, Vec<LineRemark>),
    /// A step is newly to throw, or no longer, so the scenario must be built and looked at again.
    Rebuild(Box<Step>),
    /// No answer can be written down.
    Refused(LineRemark),
    /// A reference cannot take a step.
    Tripped(LineRemark),
}

pub struct ScenarioTrial<'a> {
    pub references: Vec<&'a mut ReferenceRunner>,
    pub group: &'a Group,
    pub language: &'a Language,
    pub case: &'a Case,
}

/// The results so far, with remarks on them, or the position of a step and its trouble.
type StepAnswers = Result<(Vec<StatedResults>, Vec<LineRemark>), (usize, StepTrouble)>;

impl ScenarioTrial<'_> {
    pub fn decide(&mut self) -> Result<ScenarioUpdate> {
        let no_script = || Error::fault("a scenario has no script");
        let step = self.case.only_step().ok_or_else(no_script)?;
        let script = step.action.script().ok_or_else(no_script)?;
        let mut runs = Vec::new();
        for reference in 0..self.references.len() {
            runs.push(self.observe(reference, step, Stimulus::FIRST_SEED)?);
        }
        let mut answers = self.answers(script, step, &runs);
        if answers.as_ref().is_ok_and(|(new, _)| !says_the_same(new, &step.expected.stated)) {
            for seed in Stimulus::FIRST_SEED + 1..=SEEDS_TRIED {
                runs.push(self.observe(0, step, seed)?);
            }
            answers = self.answers(script, step, &runs);
        }
        let mut new = step.clone();
        let remarks = match answers {
            Ok((stated, remarks)) => {
                new.expected.stated = stated;
                remarks
            }
            Err((position, trouble)) => {
                return self.refusal(script, step, &runs, position, trouble);
            }
        };
        let rebuilt = with_throws_marked(script, &new.expected.stated);
        if rebuilt != **script {
            new.action = Action::Scenario(Arc::new(rebuilt));
            return Ok(ScenarioUpdate::Rebuild(Box::new(new)));
        }
        runs.truncate(self.references.len());
        self.settle(new, &runs, remarks)
    }

    fn observe(&mut self, reference: usize, step: &Step, seed: u64) -> Result<Observation> {
        let stimulus = Stimulus { seed, ..Stimulus::of(step, Visibility::of(self.group)) };
        self.references[reference].runner.observe(&self.group.target, &stimulus, &self.case.limits)
    }

    /// Steps that the first run did not finish stay as they are.
    fn answers(&self, script: &Script, step: &Step, runs: &[Observation]) -> StepAnswers {
        let (mut stated, mut remarks) = (step.expected.stated.clone(), Vec::new());
        let taken = runs.iter().take(1).flat_map(|first| &first.script_steps);
        for (position, (first, (code, own))) in
            taken.zip(script.steps.iter().zip(&mut stated)).enumerate()
        {
            let others = runs[1..].iter().map(|run| run.script_steps.get(position)).collect();
            let (group, case, language) = (self.group, self.case, self.language);
            let in_runs = StepInRuns { group, case, language, code, stated: own, first, others };
            let mut notes = Vec::new();
            *own = in_runs.answer(&mut notes).map_err(|trouble| (position, trouble))?;
            remarks.extend(notes.into_iter().map(|text| LineRemark { line: own.line, text }));
        }
        Ok((stated, remarks))
    }

    fn refusal(
        &mut self,
        script: &Script,
        step: &Step,
        runs: &[Observation],
        position: usize,
        trouble: StepTrouble,
    ) -> Result<ScenarioUpdate> {
        let line = step.expected.stated[position].line;
        let hint = match trouble {
            StepTrouble::Differs(run) => {
                let text = match self.references.get(run + 1) {
                    Some(other) => format!(
                        "the references disagree: {} and {} do not give the same result",
                        self.references[0].name, other.name
                    ),
                    None => IS_RANDOM.to_owned(),
                };
                return Ok(ScenarioUpdate::Refused(LineRemark { line, text }));
            }
            StepTrouble::LooksMistyped(name) => {
                Some(format!("\nThat looks like a mistake. If it is meant, write `throws {name}`."))
            }
            StepTrouble::Fails => None,
        };
        // With the earlier steps answered, the judge's story ends at this one.
        let mut so_far = runs[0].clone();
        so_far.script_steps.truncate(position);
        let mut mended = step.clone();
        if let Ok((stated, _)) = self.answers(script, step, &[so_far]) {
            mended.expected.stated = stated;
        }
        let text = self.failure(&mended)?.map_or_else(|| IS_RANDOM.to_owned(), |(it, _)| it.text);
        Ok(match hint {
            Some(hint) => ScenarioUpdate::Tripped(LineRemark { line, text: text + &hint }),
            None => ScenarioUpdate::Refused(LineRemark { line, text }),
        })
    }

    /// Holds every reference to the new results, and brings its written files up to date.
    fn settle(
        &mut self,
        mut new: Step,
        runs: &[Observation],
        remarks: Vec<LineRemark>,
    ) -> Result<ScenarioUpdate> {
        let steps = new.expected.stated.len();
        let last_line = new.expected.stated.last().map_or(1, |last| last.line);
        let mut failure = self.failure(&new)?;
        let has_stale_files = match &failure {
            Some((_, position)) => *position == Some(steps),
            None => new.expected.is_unblessed() || outputs::is_explored(&new),
        };
        if has_stale_files
            && self.group.comparison.has_literal_answers()
            && let Some(files) = outputs::expected_files(&new, runs).filter(|it| !it.is_empty())
        {
            new.expected.writes = files;
            new.keep_what_is_judged();
            failure = self.failure(&new)?;
            let case = self.case.with_step(new.clone());
            if failure.is_none() && fails_with_another_seed(self.references[0], self.group, &case)?
            {
                return Ok(ScenarioUpdate::Refused(LineRemark {
                    line: last_line,
                    text: IS_RANDOM.into(),
                }));
            }
        }
        let has_ended =
            |run: &Observation| run.value().is_some() && run.script_steps.len() == steps;
        Ok(match (failure, remarks) {
            (Some((remark, _)), _) if runs.iter().all(has_ended) => ScenarioUpdate::Refused(remark),
            (Some((remark, _)), _) => ScenarioUpdate::Tripped(remark),
            (None, _) if new.expected.is_unblessed() => {
                let text = "write by hand the files that the case expects".to_owned();
                ScenarioUpdate::Refused(LineRemark { line: last_line, text })
            }
            (None, remarks) => ScenarioUpdate::Settled(Box::new(new), remarks),
        })
    }

    /// With the position of the step that failed, where that is known.
    fn failure(&mut self, step: &Step) -> Result<Option<(LineRemark, Option<usize>)>> {
        let references = self.references.iter_mut().map(|reference| &mut **reference);
        let failure = first_failure(references, self.group, &self.case.with_step(step.clone()))?;
        Ok(failure.map(|failure| {
            let stated = &step.expected.stated;
            let own = stated.get(failure.step.unwrap_or(0)).or(stated.last());
            (LineRemark { line: own.map_or(1, |own| own.line), text: failure.why }, failure.step)
        }))
    }
}

fn says_the_same(new: &[StatedResults], old: &[StatedResults]) -> bool {
    new.iter().zip(old).all(|(new, old)| new.ends_like(old) && new.prints_like(old))
}

fn with_throws_marked(script: &Script, stated: &[StatedResults]) -> Script {
    let mut script = script.clone();
    for (step, stated) in script.steps.iter_mut().zip(stated) {
        step.keeps_no_names = matches!(stated.ending, Some((ExpectedEnding::Throws(_), _)));
    }
    script
}

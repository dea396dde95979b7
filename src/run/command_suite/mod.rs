//! A suite that the rubric's own commands build and run, and that reports in JUnit XML.
//!
//! `taking` decides which `runs` to make, and `report` and `failure` read what each leaves. A failure
//! that could be the tools' has the commands tried on the reference.

mod failure;
mod framework;
mod report;
mod runs;
mod taking;

use super::engine::Engine;
use super::step::StepToRun;
use super::trial;
use crate::error::{Context, Error, Result};
use crate::file_name::FileName;
use crate::files;
use crate::language::{
    BuildError, BuildRequest, Built, CommandSuite, Entry, Language, Plan, SuiteCommands,
    SuiteFiles, TestSuite,
};
use crate::limits::Limits;
use crate::observation::{Observation, Obstacle, ObstacleKind, Outcome};
use crate::rubric::{Group, Problem, TargetUse};
use crate::sandbox::{Finished, Launch};
use framework::Framework;
use runs::{MOST_TESTS_TIMED, SuiteRuns};
use std::path::Path;
use std::sync::{Arc, PoisonError};
use taking::TestTaker;

/// Beside a build, what came of its one run, where no test can be run alone.
const WHOLE_RUN: &str = "whole.json";

/// A suite, and what the rubric says of it.
struct SuiteSetting<'a> {
    engine: &'a Engine,
    language: &'a Language,
    tests: &'a Arc<TestSuite>,
    group: Option<&'a Group>,
    framework: Framework,
    commands: SuiteCommands,
}

/// The request has one plan, whose suite has commands. Its entry is a process that starts in the
/// request's folder, and says no more than where that is.
pub fn build(engine: &Engine, language: &Language, request: &BuildRequest) -> Result<Vec<Built>> {
    let build_one = |plan: &&Plan| {
        let setting = SuiteSetting::of(engine, language, plan)?;
        let suite = setting.lay_out(plan, request.folder);
        let entry = suite.build(&engine.sandbox, request.limits).and_then(|failed| match failed {
            Some(failed) => setting.obstacle(&suite, &failed).map(Err),
            None => {
                let launch = Launch::default().writing(request.folder);
                Ok(Ok(Entry::Process { launch, prompts_visible: false }))
            }
        });
        let is_hidden = setting.group.is_some_and(|group| group.hidden);
        let entry =
            entry.map_err(|error| if is_hidden { error.in_hidden_case() } else { error })?;
        Ok(Built { entry, repairs: Vec::new() })
    };
    request.plans.iter().map(build_one).collect()
}

pub fn run(step: &StepToRun, launch: &Launch) -> Result<Observation> {
    let setting = SuiteSetting::of(step.engine, step.code.language, step.code.plan)?;
    let (Some(folder), Some(choice)) = (&launch.output_folder, step.stimulus.tests()) else {
        return Err(Error::fault("a suite was not built"));
    };
    let suite = setting.lay_out(step.code.plan, folder);
    let runs = setting.runs(&suite, step.limits);
    // A failed test is asked for again by itself, which would only repeat the whole run.
    let kept =
        std::fs::read(folder.join(WHOLE_RUN)).ok().and_then(|json| Observation::read(&json).ok());
    if let (Some(mut whole), Some([key])) = (kept, choice.only) {
        whole.suite_tests.retain(|(heading, _)| heading.key == *key);
        return Ok(whole);
    }
    let mut seen = TestTaker { runs: &runs, vouch: &|| setting.vouch() }.take(choice)?;
    if let Some(doubt) = forgery_doubt(&suite) {
        seen = Outcome::Blocked(doubt).into();
    }
    if !runs.can_isolate() && seen.suite_tests.len() > 1 {
        files::save(
            &folder.join(WHOLE_RUN),
            serde_json::to_vec(&seen).or_fault("cannot encode a run")?,
        )?;
    }
    Ok(seen)
}

/// Where the report has a name that anyone can know, code that spells it may have written it.
fn forgery_doubt(suite: &CommandSuite) -> Option<Obstacle> {
    let name = FileName::new(&suite.commands.report).name();
    let mut own = suite.sources().iter().filter(|file| file.is_own() && !suite.hides_report());
    let file =
        own.find(|it| it.source.text.contains(name) || it.source.text.contains("<testcase"))?;
    let message =
        format!("{} may write the tests' report, {name}, itself.", file.source.file_name().shown());
    Some(Obstacle::new(ObstacleKind::Undecided, message))
}

impl<'a> SuiteSetting<'a> {
    fn of(engine: &'a Engine, language: &'a Language, plan: &'a Plan) -> Result<Self> {
        let tests = plan.suite.as_ref();
        let Some((tests, commands)) = tests.and_then(|it| Some((it, it.commands.as_ref()?))) else {
            return Err(Error::fault("a suite has no commands"));
        };
        let mut groups = engine.rubric.problems.iter().flat_map(Problem::groups);
        let group = groups.find(|it| it.suite().is_some_and(|own| Arc::ptr_eq(&own.code, tests)));
        let framework = Framework::of(tests);
        Ok(Self { engine, language, tests, group, framework, commands: framework.adapt(commands) })
    }

    fn lay_out(&'a self, plan: &'a Plan, folder: &Path) -> CommandSuite<'a> {
        let provided = self.group.iter().flat_map(|group| &group.target.provided);
        let files = SuiteFiles {
            plan,
            suite: self.tests,
            commands: &self.commands,
            language: self.language,
            provided: provided.map(|given| &given.file).collect(),
        };
        CommandSuite::new(&files, folder, &self.engine.rubric.path, &self.engine.rubric.limits)
    }

    fn runs(&'a self, suite: &'a CommandSuite, limits: &'a Limits) -> SuiteRuns<'a> {
        let (framework, language) = (self.framework, self.language);
        SuiteRuns { suite, framework, language, sandbox: &self.engine.sandbox, limits }
    }

    /// A build that works on the reference has failed by the student's doing, whatever it printed.
    fn obstacle(&self, suite: &CommandSuite, failed: &Finished) -> Result<Obstacle> {
        let is_vouched = self.vouch()?;
        if !is_vouched {
            suite.check_for_missing_tool(failed)?;
        }
        match suite.refusal(failed) {
            BuildError::Grader(error) => Err(error),
            BuildError::Student(own) if is_vouched || own.kind != ObstacleKind::DoesNotCompile => {
                Ok(own)
            }
            BuildError::Student(own) => {
                let mut names = suite.sources().iter().filter(|file| file.is_own());
                let said = suite.last_words(failed);
                let is_placed = names.any(|file| said.contains(&format!("{}:", file.source.path)));
                Ok(Obstacle {
                    kind: if is_placed { own.kind } else { ObstacleKind::Undecided },
                    ..own
                })
            }
        }
    }

    /// Fails if the commands do not work on the reference. Gives whether there is one to try.
    fn vouch(&self) -> Result<bool> {
        let Some(group) = self.group else { return Ok(false) };
        let is_its = |used: &&TargetUse| used.target.id == group.target.id;
        let used = self.engine.uses.iter().find(is_its);
        let plans = used.map(|used| trial::reference_plans(self.engine, self.language, used));
        let Some(plan) = plans.unwrap_or_default().pop() else { return Ok(false) };
        let key = format!("{} {:?}", self.language.name, group.target.id);
        let mut done = self.engine.trials.lock().unwrap_or_else(PoisonError::into_inner);
        done.entry(key).or_insert_with(|| self.try_on(&plan, group)).clone().map(|()| true)
    }

    fn try_on(&self, plan: &Plan, group: &Group) -> Result<()> {
        let (sandbox, limits) = (&self.engine.sandbox, &self.engine.rubric.limits);
        let folder = sandbox.temporary_folder()?;
        let suite = self.lay_out(plan, folder.path());
        let mistake = |what: &str, finished: &Finished| {
            suite.check_for_missing_tool(finished)?;
            sandbox.check_room()?;
            let (id, ending, said) = (&group.id, finished.ending, suite.last_words(finished));
            Err(Error::rubric(format_args!(
                "group `{id}`: with the reference, {what} ({ending}).\n{said}"
            )))
        };
        if let Some(failed) = suite.build(sandbox, limits)? {
            return mistake("`build` fails", &failed);
        }
        let runs = self.runs(&suite, group.suite().map_or(limits, |own| &own.limits));
        let whole = runs.whole(MOST_TESTS_TIMED)?;
        let Some((passed, _)) = whole.reported().iter().find(|(_, seen)| seen.value().is_some())
        else {
            return mistake(
                &format!("`run` leaves no {} with a test that passed", self.commands.report),
                &whole.finished,
            );
        };
        match runs.alone(&passed.key)? {
            Some(alone) if alone.reported().iter().all(|(test, _)| test.key != passed.key) => {
                mistake(
                    &format!(
                        "`{}` gives no report when it is run alone. Give a `run_one` that does",
                        passed.name
                    ),
                    &alone.finished,
                )
            }
            _ => Ok(()),
        }
    }
}

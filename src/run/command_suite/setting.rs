//! What the rubric says of a suite with commands, and a trial of those on the reference, which tells
//! a broken tool from broken code.

use super::framework::XmlFramework;
use super::runs::{MOST_TESTS_TIMED, SuiteRuns};
use crate::error::{Error, Result};
use crate::language::{
    BuildError, CommandSuite, Language, Plan, SuiteCommands, SuiteFiles, TestSuite,
};
use crate::limits::Limits;
use crate::observation::{Obstacle, ObstacleKind};
use crate::rubric::{Group, Problem, TargetUse};
use crate::run::engine::Engine;
use crate::run::trial;
use crate::sandbox::Finished;
use crate::text::SafeText;
use std::path::Path;
use std::sync::{Arc, PoisonError};

/// Of the reference's tests, each alone.
const MOST_TRIED: usize = 200;

pub struct SuiteSetting<'a> {
    engine: &'a Engine,
    language: &'a Language,
    tests: &'a Arc<TestSuite>,
    pub group: Option<&'a Group>,
    framework: XmlFramework,
    commands: SuiteCommands,
}

impl<'a> SuiteSetting<'a> {
    pub fn of(engine: &'a Engine, language: &'a Language, plan: &'a Plan) -> Result<Self> {
        let tests = plan.suite.as_ref();
        let Some((tests, commands)) = tests.and_then(|it| Some((it, it.commands.as_ref()?))) else {
            return Err(Error::fault("a suite has no commands"));
        };
        let mut groups = engine.rubric.problems.iter().flat_map(Problem::groups);
        let group = groups.find(|it| it.suite().is_some_and(|own| Arc::ptr_eq(&own.code, tests)));
        let framework = XmlFramework::of(tests);
        Ok(Self {
            engine,
            language,
            tests,
            group,
            framework,
            commands: framework.adapt(commands, tests),
        })
    }

    pub fn lay_out(&'a self, plan: &'a Plan, folder: &Path) -> CommandSuite<'a> {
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

    pub fn runs(&'a self, suite: &'a CommandSuite, limits: &'a Limits) -> SuiteRuns<'a> {
        let (framework, language) = (self.framework, self.language);
        SuiteRuns { suite, framework, language, sandbox: &self.engine.sandbox, limits }
    }

    /// A failure that names none of the student's files is left to a person.
    pub fn obstacle(&self, suite: &CommandSuite, failed: &Finished) -> Result<Obstacle> {
        if !self.vouch()? {
            suite.check_for_missing_tool(failed)?;
        }
        let mut obstacle = match suite.refusal(failed) {
            BuildError::Grader(error) => return Err(error),
            BuildError::Student(obstacle) => obstacle,
        };
        let said = suite.last_words(failed);
        let mut own = suite.sources().iter().filter(|file| file.is_own());
        if obstacle.kind == ObstacleKind::DoesNotCompile
            && obstacle.at.is_empty()
            && !own.any(|file| said.contains(&format!("{}:", file.source.path)))
        {
            obstacle.kind = ObstacleKind::Undecided;
        }
        Ok(obstacle)
    }

    /// Fails if the commands do not work on the reference. Gives whether there is one to try.
    pub fn vouch(&self) -> Result<bool> {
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
        let passed = whole.reported().iter().filter(|(_, seen)| seen.value().is_some());
        if passed.clone().next().is_none() {
            let what = format!("`run` leaves no {} with a test that passed", self.commands.report);
            return mistake(&what, &whole.finished);
        }
        for (test, _) in passed.take(if self.commands.run_one.is_some() { MOST_TRIED } else { 1 }) {
            if let Some(alone) = runs.alone(&test.key)?
                && alone.reported().iter().all(|(own, _)| own.key != test.key)
            {
                let name = SafeText::line(&test.name, 200);
                return mistake(&format!("`run_one` gives no report of `{name}`"), &alone.finished);
            }
        }
        Ok(())
    }
}

//! A suite that the rubric's own commands build and run, and that reports in JUnit XML.
//!
//! `taking` decides which `runs` to make, and `report` and `failure` read what each leaves.

mod failure;
mod framework;
mod report;
mod runs;
mod setting;
mod taking;

use super::engine::Engine;
use crate::error::{Context, Error, Result};
use crate::file_name::FileName;
use crate::files;
use crate::language::protocol::TestChoice;
use crate::language::{BuildRequest, Built, CommandSuite, Entry, Language, Plan};
use crate::limits::Limits;
use crate::observation::{Observation, Obstacle, ObstacleKind, Outcome};
use crate::sandbox::Launch;
use setting::SuiteSetting;
use taking::TestTaker;

/// Beside a build, what came of its one run, where no test can be run alone.
const WHOLE_RUN: &str = "whole.json";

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

/// `launch` is the plan's entry, and `limits` are for each test.
pub fn run(
    engine: &Engine,
    (language, plan, launch): (&Language, &Plan, &Launch),
    choice: TestChoice,
    limits: &Limits,
) -> Result<Observation> {
    let setting = SuiteSetting::of(engine, language, plan)?;
    let folder =
        launch.output_folder.as_ref().ok_or_else(|| Error::fault("a suite was not built"))?;
    let suite = setting.lay_out(plan, folder);
    let runs = setting.runs(&suite, limits);
    // A failed test is asked for again by itself, which would only repeat the whole run.
    let kept =
        std::fs::read(folder.join(WHOLE_RUN)).ok().and_then(|json| Observation::read(&json).ok());
    if let (Some(mut whole), Some([key])) = (kept, choice.only) {
        whole.suite_tests.retain(|(heading, _)| heading.key == *key);
        return Ok(whole);
    }
    let mut seen = TestTaker { runs: &runs, choice, vouch: &|| setting.vouch() }.take()?;
    // No probe is in code that the rubric's commands build.
    seen.untraced = true;
    seen.suite_tests.iter_mut().for_each(|(_, test)| test.untraced = true);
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

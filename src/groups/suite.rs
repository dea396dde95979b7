//! A group whose cases are the tests of a suite.

use super::abridged::abridged;
use super::case::conventions;
use super::counted_tests::{counted, every_test};
use super::runs::{CaseStatus, GroupRun, Verdict};
use super::test_runs::{TakenTest, TestRequest, TestRuns};
use super::{misnamed, namesakes};
use crate::error::Result;
use crate::judge::{self, CheckerAnswers, JudgedStep};
use crate::observation::{Observation, Outcome, TestHeading};
use crate::results::{Flag, FlagKind};
use crate::rubric::{Case, Group, SuiteGroup, case_of_test};
use crate::run::{Runner, Stimulus, Visibility};
use crate::text::{SafeText, count};
use std::collections::HashMap;
use std::sync::Arc;

const LONGEST_NAME: usize = 100;

pub fn run<'a>(runner: &mut Runner, group: &'a Group, suite: &SuiteGroup) -> Result<GroupRun<'a>> {
    run_until(runner, group, suite, GroupRun::new(group).time_outs_allowed())
}

pub fn run_until<'a>(
    runner: &mut Runner,
    group: &'a Group,
    suite: &SuiteGroup,
    most_time_outs: usize,
) -> Result<GroupRun<'a>> {
    let mut run = GroupRun::new(group);
    let request = TestRequest { most_time_outs, ..every_test(group, suite) };
    let (cases, runs) = match counted(runner.engine(), group, suite)? {
        Some(counted) => {
            let keys = counted.cases.iter().filter_map(|case| Some(case.test()?.key.clone()));
            let keys: Vec<String> = keys.collect();
            if counted.left_out > 0 {
                let tests = count(counted.left_out, "test");
                run.notes.push(format!("Not counted: {tests} that the reference fails.").into());
            }
            (counted.cases.clone(), request.with_only(&keys).run(runner)?)
        }
        None => {
            let runs = request.run(runner)?;
            (own_cases(suite, &runs), runs)
        }
    };
    let taken: HashMap<&String, &TakenTest> =
        runs.tests.iter().map(|test| (&test.heading.key, test)).collect();
    let time_outs = runs.tests.iter().filter(|test| test.seen.outcome == Outcome::Slow).count();
    let names = misnamed::OwnNames::of(runner, group);
    for case in &cases {
        let judge = |runner: &Runner, seen| verdict_on(runner, group, case, &names, seen);
        let verdict = match case.test().and_then(|test| taken.get(&test.key)) {
            Some(test) => {
                let verdict = judge(runner, test.seen.clone());
                match passing_alone(runner, group, case, test)? {
                    Some(seen) => with_doubt_of_state(judge(runner, seen), &verdict),
                    None => verdict,
                }
            }
            None if time_outs >= request.most_time_outs => Verdict::new(CaseStatus::NotRun),
            None => judge(runner, runs.end.clone()),
        };
        run.add(case, verdict);
    }
    keep_first_doubt(&mut run);
    namesakes::doubt_passes(runner, &mut run, suite, &names);
    Ok(run)
}

/// With nothing else to go by, the tests are those that ran on this submission. If the run was cut
/// short, one more stands for the rest.
fn own_cases(suite: &SuiteGroup, runs: &TestRuns) -> Vec<Arc<Case>> {
    let tests = runs.tests.iter().filter(|test| test.seen.outcome != Outcome::Skipped);
    let headings: Vec<TestHeading> = tests.map(|test| test.heading.clone()).collect();
    let mut cases = suite.weighed_cases(&headings);
    if cases.is_empty() || runs.end.outcome != Outcome::Unreported {
        let rest = TestHeading { name: "The suite".to_owned(), ..TestHeading::default() };
        cases.push(Arc::new(case_of_test(&rest, 1.0, suite.limits)));
    }
    cases
}

/// What a failed test does from fresh state, if it then passes: no case pays for an earlier one.
fn passing_alone(
    runner: &mut Runner,
    group: &Group,
    case: &Case,
    test: &TakenTest,
) -> Result<Option<Observation>> {
    let may_be_inherited = !matches!(
        test.seen.outcome,
        Outcome::Returned { .. } | Outcome::Blocked(_) | Outcome::Slow | Outcome::Unreported
    );
    let is_worth_trying = test.follows_others && may_be_inherited && test.seen.lacks.is_none();
    let Some(step) = case.only_step().filter(|_| is_worth_trying) else { return Ok(None) };
    let stimulus = Stimulus::of(step, Visibility::of(group));
    let alone = runner.observe(&group.target, &stimulus, &case.limits)?;
    Ok(alone.value().is_some().then_some(alone))
}

fn with_doubt_of_state(mut alone: Verdict, after_others: &Verdict) -> Verdict {
    if let Some(failure) = after_others.failure() {
        let reason = format!(
            "Right only when run alone: something is kept from one test to the next. After other tests, {}",
            failure.message
        );
        alone.doubts.push(Flag::new(FlagKind::SecondCall, reason).with_places(failure.at.clone()));
    }
    alone
}

/// One kept variable may trouble every test.
fn keep_first_doubt(run: &mut GroupRun) {
    let doubted = run.cases.iter_mut().filter(|own| !own.verdict.doubts.is_empty());
    doubted.skip(1).for_each(|own| own.verdict.doubts.clear());
}

fn verdict_on(
    runner: &Runner,
    group: &Group,
    case: &Case,
    names: &misnamed::OwnNames,
    seen: Observation,
) -> Verdict {
    let seen = names.near_miss_in_test(&seen).unwrap_or(seen);
    let conventions = conventions(runner, group);
    let failure = case.only_step().and_then(|step| {
        let judged = JudgedStep { group, case, step, observation: &seen, conventions };
        judge::judge_step(judged, &CheckerAnswers::new()).failure
    });
    let mut verdict = Verdict::new(CaseStatus::Passed);
    if let Some(mut failure) = failure {
        let is_open = case.test().is_some_and(|test| !test.is_discreet);
        let has_run = seen.obstacle().is_none();
        let line = seen.shown.as_deref().filter(|_| failure.at.is_empty() && is_open && has_run);
        if let Some((name, at)) = line.and_then(|line| names.last_called_in(line)) {
            let name = SafeText::line(name, LONGEST_NAME);
            failure.message = format!("{}\nThat uses {name} ({at}).", failure.message).into();
            failure.at.push(at.clone());
        }
        failure.advice.extend(group.hint.iter().filter(|_| has_run).cloned());
        verdict.status = CaseStatus::Failed(Box::new(failure));
    }
    verdict.observations.push(Arc::new(abridged(seen)));
    verdict
}

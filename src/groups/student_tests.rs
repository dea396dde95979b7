//! A group that marks a student's own tests by the wrong solutions that they catch.
//!
//! The tests can read the solution that they run on, so nothing that they say is passed on: feedback
//! has only counts, lines and words that stand in the student's own file.

use super::catching::{Catch, passes_on, try_on};
use super::counted_tests::mistake;
use super::own_suite::{OwnSuite, as_solution};
use super::runs::{CaseStatus, GroupRun, Verdict};
use super::test_runs::{TakenTest, TestRuns};
use super::wrong_solutions::mutants;
use crate::error::Result;
use crate::file_name::FileName;
use crate::judge::failure_to_answer;
use crate::language::Source;
use crate::locate::Located;
use crate::observation::{ObstacleKind, Outcome, TestHeading};
use crate::results::{Cause, Failure, Flag, FlagKind, Location};
use crate::rubric::{Case, Group, StudentTestsGroup};
use crate::run::Runner;
use crate::text::{SafeText, count};
use crate::value::Conventions;
use lazy_regex::{regex, regex_is_match};
use std::sync::Arc;

const MOST_NAMED: usize = 10;
const LONGEST_NAME: usize = 100;

pub fn run<'a>(
    runner: &mut Runner,
    group: &'a Group,
    tests: &StudentTestsGroup,
) -> Result<GroupRun<'a>> {
    let mut run = GroupRun::new(group);
    let code = Arc::clone(runner.code());
    let case = Arc::new(Case {
        name: None,
        steps: Vec::new(),
        varies: None,
        seeds: None,
        limits: tests.limits,
        hint: None,
    });
    let Some(located) = code.code_of(&group.target) else {
        let outcome =
            code.obstacle(&group.target).cloned().map_or(Outcome::Unreported, Outcome::Blocked);
        run.add(
            &case,
            failed(failure_to_answer("The tests", &outcome, &tests.limits, &Conventions::PLAIN)),
        );
        return Ok(run);
    };
    let language = &located.language;
    let wrong = tests.wrong.get_or_init(|| mutants(runner.engine(), (group, tests), language));
    let wrong = wrong.as_ref().map_err(Clone::clone)?;
    let right = as_solution(&tests.right, &group.target, language);
    let suite = OwnSuite::new(located, &right, &group.target, tests.limits);
    let passing = passes_on(runner, &suite, &right)?;
    let mut catches = vec![Catch::Missed; wrong.each.len()];
    for (position, files) in wrong.each.iter().enumerate().filter(|_| !passing.keys.is_empty()) {
        catches[position] =
            try_on(runner, &suite, &as_solution(files, &group.target, language), &passing.keys)?;
        if catches[position] == Catch::Void && !wrong.are_unproven {
            let why = format!("wrong solution {} does not compile", position + 1);
            return Err(mistake(group, &why));
        }
    }
    catches.retain(|catch| *catch != Catch::Void);

    let own = &located.sources[0];
    run.notes.extend(failing_on_right(&passing.runs, own));
    let missed = catches.iter().filter(|catch| **catch == Catch::Missed).count();
    let mut miss = failed(if passing.runs.tests.is_empty() {
        none_ran(&passing.runs, located, tests)
    } else {
        let all = count(catches.len(), "wrong solution");
        Failure::new(Cause::MissedFault, format!("Your tests miss {missed} of the {all}."))
    });
    if let CaseStatus::Failed(failure) = &mut miss.status {
        failure.advice.extend(group.hint.clone());
    }
    miss.doubts.extend(doubt(&passing.runs, own, wrong.are_unproven && missed < catches.len()));
    for catch in catches {
        run.add(
            &case,
            if catch == Catch::Caught { Verdict::new(CaseStatus::Passed) } else { miss.clone() },
        );
    }
    Ok(run)
}

fn failed(failure: Failure) -> Verdict {
    Verdict::new(CaseStatus::Failed(Box::new(failure)))
}

fn doubt(runs: &TestRuns, own: &Source, may_be_right: bool) -> Option<Flag> {
    let found_none = runs.tests.is_empty() && runs.end.outcome == Outcome::Unreported;
    if found_none && regex_is_match!(r"(?i)assert|\(check", &own.text) {
        let name = own.file_name().shown();
        let reason = format!("{name} checks something, but in no test that its framework finds.");
        return Some(Flag::new(FlagKind::LeftOut, reason));
    }
    let reason =
        "A mutant that was missed may be right after all: the course has no tests to tell.";
    may_be_right.then(|| Flag::new(FlagKind::Undecided, reason))
}

fn none_ran(runs: &TestRuns, located: &Located, tests: &StudentTestsGroup) -> Failure {
    let own = &located.sources[0];
    let name = own.file_name().shown();
    let Some(obstacle) = runs.end.obstacle() else {
        let story = match runs.end.outcome {
            Outcome::Unreported => "has no test",
            _ => "cannot be run with a right solution: it fails before its first test",
        };
        return Failure::new(Cause::MissedFault, format!("{name} {story}."));
    };
    let is_own =
        |at: &&Location| FileName::new(at.file.as_str()).module() == own.file_name().module();
    let lines: Vec<Location> =
        obstacle.at.iter().filter(is_own).map(|at| Location::new(&own.path, at.line)).collect();
    // Only a compiler's words come before any code of the student's has run.
    if located.language.compiles_scripts() && !lines.is_empty() && lines.len() == obstacle.at.len()
    {
        return failure_to_answer("", &runs.end.outcome, &tests.limits, &Conventions::PLAIN);
    }
    let place = lines.first().map_or(name.to_string(), Location::to_string);
    let (cause, story) = match obstacle.kind {
        ObstacleKind::DoesNotCompile => (Cause::DoesNotCompile, "does not compile"),
        ObstacleKind::Undecided => (Cause::Undecided, "could not be loaded"),
        _ => (Cause::NotFound, "uses something that a right solution does not have"),
    };
    Failure {
        at: lines.into_iter().take(1).collect(),
        ..Failure::new(cause, format!("{place} {story}."))
    }
}

fn failing_on_right(runs: &TestRuns, own: &Source) -> Option<SafeText> {
    let fails =
        |test: &&TakenTest| test.seen.value().is_none() && test.seen.outcome != Outcome::Skipped;
    let failing: Vec<&TakenTest> = runs.tests.iter().filter(fails).collect();
    let mut names: Vec<String> =
        failing.iter().map(|test| name_in_file(&test.heading, own)).collect();
    names.dedup();
    let more = if names.len() > MOST_NAMED { ", and more" } else { "" };
    names.truncate(MOST_NAMED);
    let (tests, verb) =
        (count(failing.len(), "test"), if failing.len() == 1 { "fails" } else { "fail" });
    let note = format!(
        "{tests} {verb} on a right solution, and so cannot catch anything: {}{more}.",
        names.join(", ")
    );
    (!failing.is_empty()).then(|| note.into())
}

/// As much of its name as the file itself holds. The rest may have been made from a solution.
fn name_in_file(test: &TestHeading, own: &Source) -> String {
    let plain = regex!(r"^[^\[(]*").find(&test.name).map_or("", |found| found.as_str().trim());
    let name = [&*test.name, plain].into_iter().find(|it| !it.is_empty() && own.text.contains(it));
    let name = SafeText::line(name.unwrap_or("a test"), LONGEST_NAME);
    match test.line.filter(|line| *line as usize <= own.text.lines().count()) {
        Some(line) => format!("{name} ({})", Location::new(&own.path, line)),
        None => name.into(),
    }
}

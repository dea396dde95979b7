//! JUnit XML: a suite for each problem, and a test case for each group, deduction and flag.

use crate::error::{Context, Result};
use crate::points::Points;
use crate::results::{Failure, Flag, GroupResult, ProblemResult, Status, SubmissionResult};
use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};
use std::time::Duration;

/// Every time is zero and there is no date or uuid, so the same result gives the same bytes.
pub fn render(title: &str, result: &SubmissionResult) -> Result<String> {
    let mut report = Report::new(title);
    report.set_time(Duration::ZERO);
    let whole = of_submission(result);
    if !whole.is_empty() {
        report.add_test_suite(suite("(submission)", whole, result.score, result.max));
    }
    for problem in &result.problems {
        report.add_test_suite(suite(&problem.id, of_problem(problem), problem.score, problem.max));
    }
    let xml = report.to_string().or_fault("cannot write JUnit XML")?;
    Ok(format!("{}\n", xml.trim_end()))
}

type Named = (String, TestCaseStatus);

fn suite(id: &str, cases: Vec<Named>, score: Option<Points>, max: Points) -> TestSuite {
    let mut suite = TestSuite::new(id);
    suite.set_time(Duration::ZERO);
    if let Some(score) = score {
        suite.add_property(("score", score.to_string().as_str()));
    }
    suite.add_property(("max", max.to_string().as_str()));
    for (index, (name, status)) in cases.iter().enumerate() {
        // Some readers keep only one case of each name.
        let name = match cases.iter().take(index).filter(|(other, _)| other == name).count() {
            0 => name.clone(),
            earlier => format!("{name} ({})", earlier + 1),
        };
        let mut case = TestCase::new(name, status.clone());
        case.set_classname(id).set_time(Duration::ZERO);
        suite.add_test_case(case);
    }
    suite
}

fn of_submission(result: &SubmissionResult) -> Vec<Named> {
    let mut cases = Vec::new();
    if let Some(error) = &result.error {
        let status = TestCaseStatus::non_success(NonSuccessKind::Error);
        cases.push(("grader".to_owned(), explained(status, error)));
    }
    if result.status == Status::Missing {
        cases.push(("handed in".to_owned(), failed("Nothing was handed in.")));
    }
    if let Some(late) = result.late.as_ref().filter(|late| late.penalty > Points::ZERO) {
        cases.push(("on time".to_owned(), failed(&format!("-{}: {}", late.penalty, late.reason))));
    }
    cases.extend(result.flags.iter().map(of_flag));
    cases
}

fn of_problem(problem: &ProblemResult) -> Vec<Named> {
    let mut cases: Vec<Named> =
        problem.groups.iter().map(|group| (group.title.clone(), of_group(group))).collect();
    if cases.is_empty() && problem.score.is_none() {
        cases.push((problem.title.clone(), skipped("A person gives this mark.")));
    }
    for deduction in &problem.deductions {
        let story = format!("-{}: {}", deduction.points, deduction.reason);
        cases.push((format!("rule: {}", deduction.rule), failed(&story)));
    }
    cases.extend(problem.flags.iter().map(of_flag));
    cases
}

fn of_group(group: &GroupResult) -> TestCaseStatus {
    let Some(score) = group.score else { return skipped("Not tested.") };
    if score == group.max && group.failures.is_empty() {
        return TestCaseStatus::success();
    }
    let detail = match group.hidden {
        true => "the cases are hidden".to_owned(),
        false => format!("{} of {} cases passed", group.passed, group.cases),
    };
    let mut lines = vec![format!("{score} of {} points; {detail}", group.max)];
    lines.extend(group.failures.iter().flat_map(story));
    lines.extend(group.notes.iter().map(ToString::to_string));
    failed(&lines.join("\n"))
}

fn story(failure: &Failure) -> impl Iterator<Item = String> {
    [&failure.message]
        .into_iter()
        .chain(&failure.diff)
        .chain(&failure.advice)
        .map(ToString::to_string)
}

fn of_flag(flag: &Flag) -> Named {
    (format!("review: {}", flag.kind), skipped(&flag.reason))
}

fn failed(story: &str) -> TestCaseStatus {
    explained(TestCaseStatus::non_success(NonSuccessKind::Failure), story)
}

fn skipped(story: &str) -> TestCaseStatus {
    explained(TestCaseStatus::skipped(), story)
}

fn explained(mut status: TestCaseStatus, story: &str) -> TestCaseStatus {
    status.set_message(story.lines().next().unwrap_or(story)).set_description(story);
    status
}

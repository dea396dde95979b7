//! JUnit XML: a suite for each problem, and a test case for each group, deduction and flag.

use super::flags;
use super::view::ResultView;
use crate::error::{Context, Result};
use crate::points::Points;
use crate::results::{Flag, GroupResult, ProblemResult, SettledFlag, Status, SubmissionResult};
use lazy_regex::regex_replace;
use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};
use std::collections::HashMap;
use std::time::Duration;

struct JunitCase {
    name: String,
    status: TestCaseStatus,
}

impl JunitCase {
    fn new(name: impl Into<String>, status: TestCaseStatus) -> Self {
        Self { name: name.into(), status }
    }
}

/// Every time is zero and there is no date or uuid, so the same result gives the same bytes.
pub fn render(title: &str, result: &dyn ResultView) -> Result<String> {
    let mut report = Report::new(title);
    report.set_time(Duration::ZERO);
    let whole = submission_cases(result);
    if !whole.is_empty() {
        report.add_test_suite(suite("(submission)", whole, result.score, result.max));
    }
    for problem in &result.problems {
        let cases = problem_cases(problem);
        report.add_test_suite(suite(&problem.id, cases, problem.score, problem.max));
    }
    let xml = report.to_string().or_fault("cannot write JUnit XML")?;
    // Jenkins's schema allows `skipped` on a suite, and not on the whole.
    let xml = regex_replace!(r#"(<testsuites name="[^"]*"[^>]*?) skipped="\d+""#, &xml, "$1");
    Ok(format!("{}\n", xml.trim_end()))
}

fn suite(id: &str, cases: Vec<JunitCase>, score: Option<Points>, max: Points) -> TestSuite {
    let mut suite = TestSuite::new(id);
    suite.set_time(Duration::ZERO);
    if let Some(score) = score {
        suite.add_property(("score", score.to_string().as_str()));
    }
    suite.add_property(("max", max.to_string().as_str()));
    let mut uses_of_name: HashMap<String, usize> = HashMap::new();
    for JunitCase { mut name, status } in cases {
        // Some readers keep only one case of each name.
        let uses = uses_of_name.entry(name.clone()).or_default();
        *uses += 1;
        if *uses > 1 {
            name += &format!(" ({uses})");
        }
        let mut case = TestCase::new(name, status);
        case.set_classname(id).set_time(Duration::ZERO);
        suite.add_test_case(case);
    }
    suite
}

fn submission_cases(result: &SubmissionResult) -> Vec<JunitCase> {
    let mut cases = Vec::new();
    if let Some(error) = &result.error {
        let status = TestCaseStatus::non_success(NonSuccessKind::Error);
        cases.push(JunitCase::new("grader", explained(status, error)));
    }
    if result.status == Status::Missing {
        cases.push(JunitCase::new("handed in", failed("Nothing was handed in.")));
    }
    if let Some(late) = &result.late
        && late.penalty > Points::ZERO
    {
        let message = format!("-{}: {}", late.penalty, late.reason);
        cases.push(JunitCase::new("on time", failed(&message)));
    }
    cases.extend(result.flags.iter().map(|flag| flag_case(flag, &flag.reason)));
    cases.extend(result.settled.iter().map(settled_case));
    cases
}

fn problem_cases(problem: &ProblemResult) -> Vec<JunitCase> {
    let mut cases = Vec::new();
    for group in &problem.groups {
        let status = match group_status(group) {
            TestCaseStatus::NonSuccess { .. } if problem.extra => {
                skipped("Extra credit, not earned.")
            }
            status => status,
        };
        cases.push(JunitCase::new(&group.title, status));
    }
    if cases.is_empty() && problem.score.is_none() {
        cases.push(JunitCase::new(&problem.title, skipped("A person gives this mark.")));
    } else if cases.is_empty() && problem.deductions.is_empty() {
        cases.push(JunitCase::new(&problem.title, TestCaseStatus::success()));
    }
    for deduction in &problem.deductions {
        let message = format!("-{}: {}", deduction.points, deduction.reason);
        cases.push(JunitCase::new(format!("rule: {}", deduction.rule), failed(&message)));
    }
    for flag in &problem.flags {
        cases.push(flag_case(flag, &flags::with_suggestion(&flag.reason, flag, problem)));
    }
    cases.extend(problem.settled.iter().map(settled_case));
    cases
}

fn group_status(group: &GroupResult) -> TestCaseStatus {
    let Some(score) = group.score else { return skipped("Not tested.") };
    if score == group.max && group.failures.is_empty() {
        return TestCaseStatus::success();
    }
    let detail = if group.hidden {
        "the cases are hidden".to_owned()
    } else {
        format!("{} of {} cases passed", group.passed, group.cases)
    };
    let mut lines = vec![format!("{score} of {} points; {detail}", group.max).into()];
    for failure in &group.failures {
        lines.push(failure.message.clone());
        lines.extend_from_slice(&failure.diff);
        lines.extend_from_slice(&failure.advice);
        lines.extend(failure.printed.clone().filter(|printed| !printed.is_empty()));
    }
    lines.extend_from_slice(&group.notes);
    failed(&lines.join("\n"))
}

fn flag_case(flag: &Flag, message: &str) -> JunitCase {
    JunitCase::new(format!("review: {}", flag.kind), skipped(message))
}

fn settled_case(settled: &SettledFlag) -> JunitCase {
    JunitCase::new(format!("settled: {}", settled.flag.kind), skipped(&flags::settlement(settled)))
}

fn failed(message: &str) -> TestCaseStatus {
    explained(TestCaseStatus::non_success(NonSuccessKind::Failure), message)
}

fn skipped(message: &str) -> TestCaseStatus {
    explained(TestCaseStatus::skipped(), message)
}

fn explained(mut status: TestCaseStatus, message: &str) -> TestCaseStatus {
    let first_line = message.lines().next().unwrap_or(message);
    status.set_message(first_line).set_description(message);
    status
}

//! Writes Gradescope's `results.json`, with a test for each problem. Students read it, so it is
//! made from their view of the result.

use crate::error::{Context, Error, Result};
use crate::points::Points;
use crate::report::student::{self, StudentView};
use crate::report::terminal;
use crate::results::{ProblemResult, Status, SubmissionResult};
use crate::score;
use serde::Serialize;

/// When Gradescope shows students the cases of hidden groups.
#[derive(Clone, Copy, Serialize, clap::ValueEnum)]
#[serde(rename_all = "snake_case")]
pub enum HiddenReveal {
    /// After the late due date, if there is one
    AfterDueDate,
    /// When the grades are published
    AfterPublished,
}

#[derive(Serialize)]
struct GradescopeReport {
    score: Points,
    output: String,
    /// Plain text throughout, so that nothing a student prints is taken for HTML.
    output_format: &'static str,
    test_output_format: &'static str,
    test_name_format: &'static str,
    visibility: &'static str,
    stdout_visibility: &'static str,
    tests: Vec<GradescopeTest>,
}

#[derive(Serialize)]
struct GradescopeTest {
    number: String,
    name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    score: Option<Points>,
    #[serde(skip_serializing_if = "Option::is_none")]
    max_score: Option<Points>,
    #[serde(skip_serializing_if = "Option::is_none")]
    status: Option<&'static str>,
    output: String,
    tags: Vec<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    visibility: Option<HiddenReveal>,
}

/// The format cannot say "no mark", so a fault of the grader is an error and never a report.
pub fn render(result: &SubmissionResult, reveal: Option<HiddenReveal>) -> Result<String> {
    if result.status == Status::Error {
        let cause = result.error.as_deref().unwrap_or("the grader failed");
        return Err(Error::fault(format_args!("no mark could be given: {cause}")));
    }
    let revealed = reveal.map(|_| student::view_with_hidden_cases(result));
    let result = student::view(result);
    let mut tests = Vec::new();
    for (index, problem) in result.problems.iter().enumerate() {
        tests.push(test_for(index + 1, problem));
        if let Some(revealed) = &revealed
            && problem.has_hidden_group()
        {
            // It has no score, since its points are those of the test before it.
            tests.push(GradescopeTest {
                number: format!("{}.1", index + 1),
                name: format!("{}, with its hidden cases", problem.heading()),
                score: None,
                max_score: None,
                visibility: reveal,
                ..test_for(index + 1, &revealed.problems[index])
            });
        }
    }
    let report = GradescopeReport {
        score: result.score.unwrap_or_default(),
        output: summary(&result),
        output_format: "text",
        test_output_format: "text",
        test_name_format: "text",
        visibility: "visible",
        stdout_visibility: "hidden",
        tests,
    };
    Ok(serde_json::to_string_pretty(&report).or_fault("cannot write Gradescope's report")? + "\n")
}

fn summary(result: &StudentView) -> String {
    let mut lines = vec![match result.score {
        Some(score) => format!("{score} of {} points.", result.max),
        None if result.status == Status::Missing => "Nothing was handed in.".to_owned(),
        None => "No automatic mark could be given. The 0 shown is not a mark.".to_owned(),
    }];
    if result.status == Status::Review {
        lines.push(match result.pending {
            Points::ZERO => "A person will look at this submission, so the mark may change.".into(),
            pending => format!("A person has yet to mark {pending} of the points."),
        });
    }
    if let Some(late) = &result.late {
        lines.push(format!("Late, -{}: {}", late.penalty, late.reason));
    }
    lines.extend(terminal::marks_on_whole(result).lines().map(str::to_owned));
    lines.extend(result.flags.iter().map(|flag| format!("For review: {}", flag.reason)));
    lines.extend(result.repairs.iter().map(|repair| format!("At no cost: {repair}")));
    lines.join("\n")
}

fn test_for(number: usize, problem: &ProblemResult) -> GradescopeTest {
    let mut test = GradescopeTest {
        number: number.to_string(),
        name: problem.heading(),
        score: problem.score,
        max_score: None,
        status: None,
        output: terminal::problem(problem),
        tags: Vec::new(),
        visibility: None,
    };
    // A problem that a person has yet to mark must not look failed.
    if let Some(score) = problem.score {
        test.max_score = Some(problem.max);
        test.status = Some(if score == problem.max { "passed" } else { "failed" });
    }
    if score::needs_a_person(problem) {
        test.tags.push("review");
    }
    test
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::{from_value, json};

    #[test]
    fn what_people_gave_is_told_without_their_names() {
        let mut problem = ProblemResult { max: Points::from_hundredths(200), ..Default::default() };
        let item = json!({ "id": "i", "points": -1, "text": "Too long", "authors": ["Tess"] });
        let ruling = json!({ "points": 1, "reason": "", "author": "Tess", "date": "",
            "items": [item], "start": { "points": 2 } });
        problem.ruling = from_value(ruling).unwrap();
        let adjustment = json!({ "points": 0.5, "reason": "Neat", "author": "Tess", "date": "" });
        let adjustment = from_value(adjustment).unwrap();
        let mut result =
            SubmissionResult { problems: vec![problem], adjustment, ..Default::default() };
        score::settle(&mut result);
        let report = render(&result, None).unwrap();
        for line in ["-1    Too long", "2 - 1 = 1.", "+0.5  Neat", "1 + 0.5 = 1.5."] {
            assert!(report.contains(line) && !report.contains("Tess"), "{line} in {report}");
        }
    }
}

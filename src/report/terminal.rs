//! One submission as plain text.

use crate::points::Points;
use crate::results::{
    Cause, Excerpt, Failure, Flag, GroupResult, ProblemResult, Status, SubmissionResult,
};
use crate::text::count;

const WIDTH: usize = 72;
const MARGIN: &str = "        ";

#[derive(Default)]
struct Page(String);

impl Page {
    /// `left` at the margin and `right` against the right edge.
    fn row(&mut self, left: &str, right: &str) {
        let gap = WIDTH.saturating_sub(left.chars().count() + right.chars().count()).max(2);
        self.0 += format!("{left}{}{right}", " ".repeat(gap)).trim_end();
        self.0.push('\n');
    }

    /// Every line is indented, so that a student's text cannot pass for a line of the report.
    fn item(&mut self, label: &str, text: &str) {
        for (index, line) in text.lines().enumerate() {
            let margin = if index == 0 { format!("  {label:<5} ") } else { MARGIN.to_owned() };
            self.row(&format!("{margin}{line}"), "");
        }
    }

    fn flags(&mut self, flags: &[Flag]) {
        flags.iter().for_each(|flag| self.item("flag", &flag.reason));
    }
}

pub fn out_of(score: Option<Points>, max: Points) -> String {
    format!("{} / {max}", score.map_or_else(|| "-".to_owned(), |score| score.to_string()))
}

pub fn submission(result: &SubmissionResult) -> String {
    let mut page = Page::default();
    if result.score.is_some()
        || result
            .problems
            .iter()
            .any(|problem| !problem.groups.is_empty() || problem.manual.is_some())
    {
        page.0.extend(result.problems.iter().map(problem));
        page.0.push('\n');
    }
    page.row("Total", &out_of(result.score, result.max));
    if let Some(late) = &result.late {
        page.item(&format!("-{}", late.penalty), &late.reason);
    }
    let untested: Points = result.problems.iter().map(|problem| problem.untested).sum();
    match result.status {
        Status::Missing => page.item("", "Nothing was handed in."),
        Status::Error => {
            page.item("error", result.error.as_deref().unwrap_or("The grader failed."))
        }
        _ if result.pending > untested => {
            page.item(
                "",
                &format!("Awaiting a person: {} of the points.", result.pending - untested),
            );
        }
        _ => {}
    }
    if untested > Points::ZERO {
        page.item(
            "",
            &format!("Not tested here: {untested} of the points, whose cases are hidden."),
        );
    }
    page.flags(&result.flags);
    result.ruling.iter().for_each(|ruling| page.item("mark", &ruling.reason));
    if !result.repairs.is_empty() {
        page.row("\nHarmless differences, mended on a copy:", "");
        result.repairs.iter().for_each(|repair| page.row(&format!("  {repair}"), ""));
    }
    page.0
}

pub fn problem(problem: &ProblemResult) -> String {
    let mut page = Page::default();
    page.row(&problem.title, &out_of(problem.score, problem.max));
    let mut told: Vec<&Failure> = Vec::new();
    for group in &problem.groups {
        group_heading(&mut page, group);
        for failed in &group.failures {
            if told.iter().any(|earlier| is_same_cause(earlier, failed)) {
                page.item("", "The cause is the same as above.");
            } else {
                failure(&mut page, failed, &told);
                told.push(failed);
            }
        }
        group.notes.iter().for_each(|note| page.item("", note));
    }
    if let Some(minimal) = &problem.minimal_failure {
        page.item("try", "The smallest failing input found:");
        failure(&mut page, minimal, &told);
    }
    problem.hints.iter().for_each(|hint| page.item("hint", hint));
    problem.evidence.iter().for_each(|evidence| page.item("ok", &evidence.reason));
    for deduction in &problem.deductions {
        page.item(&format!("-{}", deduction.points), &deduction.reason);
    }
    for flag in &problem.flags {
        let is_told = told.iter().any(|failure| failure.message == flag.reason);
        page.item("flag", if is_told { "A person will look at this." } else { &flag.reason });
    }
    if let Some(manual) = &problem.manual {
        if problem.ruling.is_none() {
            page.item("wait", "A person marks this.");
        }
        manual.excerpts.iter().for_each(|found| excerpt(&mut page, found));
    }
    if let Some(ruling) = &problem.ruling {
        let stale = if ruling.stale {
            " (something has changed since, so a person must look again)"
        } else {
            ""
        };
        page.item("mark", &format!("{}{stale}", ruling.reason));
    }
    page.0
}

fn group_heading(page: &mut Page, group: &GroupResult) {
    let label = match group.score {
        None => "?",
        Some(score) if score == group.max && group.passed == group.cases => "ok",
        // Its own cases passed, and a note says why they do not count.
        Some(_) if group.passed == group.cases && !group.hidden => "--",
        Some(_) => "FAIL",
    };
    let (hidden, tally) = match group.cases {
        0 if group.hidden => (" (hidden)", out_of(group.score, group.max)),
        0 => ("", String::new()),
        cases => ("", format!("{} of {cases}", group.passed)),
    };
    page.row(&format!("  {label:<5} {}{hidden}", group.title), &tally);
}

fn is_same_cause(earlier: &Failure, later: &Failure) -> bool {
    earlier.cause == later.cause
        && match later.cause {
            Cause::WrongValue
            | Cause::WrongOutput
            | Cause::WrongArgument
            | Cause::WrongExitCode
            | Cause::TooSlow => false,
            Cause::Exited | Cause::WaitedForInput | Cause::OutOfMemory => true,
            _ => {
                earlier.message == later.message || (!later.at.is_empty() && earlier.at == later.at)
            }
        }
}

fn failure(page: &mut Page, failure: &Failure, told: &[&Failure]) {
    let legend = if failure.diff.is_empty() { "" } else { " (- expected, + printed)" };
    page.item("", &format!("{}{legend}", failure.message));
    failure.diff.iter().for_each(|line| page.item("", line));
    if let (Cause::WrongOutput, [], Some(actual)) =
        (failure.cause, &failure.diff[..], &failure.actual)
    {
        page.item("", &format!("It printed {actual:?}"));
    }
    let is_new = |advice: &&crate::text::SafeText| {
        !told.iter().any(|earlier| earlier.advice.contains(advice))
    };
    failure.advice.iter().filter(is_new).for_each(|advice| page.item("", advice));
}

/// Says where the marker will look. The student has the text itself.
fn excerpt(page: &mut Page, excerpt: &Excerpt) {
    let what = excerpt
        .result
        .clone()
        .unwrap_or_else(|| count(excerpt.text.lines().count(), "line").into());
    page.item("", &format!("{}: {what}", excerpt.at));
}

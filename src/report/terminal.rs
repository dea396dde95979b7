//! One submission as plain text, for the terminal and for feedback that goes to an LMS.

use super::summary::score_cell;
use super::text_page::TextPage;
use super::view::ResultView;
use super::{flags, terminal_marks};
use crate::points::Points;
use crate::results::{
    Cause, Excerpt, Failure, GroupResult, ProblemResult, Status, SubmissionResult,
};
use crate::score::{has_open_flags, needs_a_person};
use crate::text::{SafeText, count};
use std::collections::HashSet;

pub fn out_of(score: Option<Points>, max: Points) -> String {
    format!("{} / {max}", score_cell(score))
}

pub fn submission(result: &dyn ResultView) -> String {
    let mut page = TextPage::default();
    // Missing or refused work would only list every problem with no score.
    if result.score.is_some() || result.problems.iter().any(was_examined) {
        page.text.extend(result.problems.iter().map(problem));
        page.line("");
    }
    write_total(&mut page, result);
    for flag in &result.flags {
        page.item("doubt", &flag.reason);
    }
    for settled in &result.settled {
        page.item("note", &flags::settlement(settled));
    }
    terminal_marks::write_answer(&mut page, result);
    if !result.repairs.is_empty() {
        page.line("\nHarmless differences, mended on a copy:");
        for repair in &result.repairs {
            page.line(&format!("  {repair}"));
        }
    }
    page.text
}

/// The adjustment, and what people wrote about the submission as a whole.
pub fn marks_on_whole(result: &dyn ResultView) -> String {
    let mut page = TextPage::default();
    terminal_marks::write_adjustment(&mut page, result);
    terminal_marks::write_answer(&mut page, result);
    page.text
}

fn was_examined(problem: &ProblemResult) -> bool {
    let is_marked = problem.ruling.is_some() || !problem.comments.is_empty();
    is_marked || !problem.groups.is_empty() || problem.manual.is_some() || !problem.flags.is_empty()
}

/// The total, and why it may be less than the maximum though no case failed.
fn write_total(page: &mut TextPage, result: &SubmissionResult) {
    page.row("Total", &out_of(result.score, result.max));
    if let Some(late) = &result.late {
        page.item(&format!("-{}", late.penalty), &late.reason);
    }
    terminal_marks::write_adjustment(page, result);
    let untested: Points =
        result.problems.iter().filter(|own| !own.extra).map(|own| own.untested).sum();
    let awaiting = result.pending - untested;
    if result.status == Status::Missing {
        page.detail("Nothing was handed in.");
    } else if result.status == Status::Error {
        page.item("error", result.error.as_deref().unwrap_or("The grader failed."));
    } else if awaiting > Points::ZERO {
        page.detail(&format!("Awaiting a person: {awaiting} of the points."));
    }
    let is_open = |problem: &ProblemResult| !problem.flags.is_empty() && needs_a_person(problem);
    if has_open_flags(result) || result.problems.iter().any(is_open) {
        page.detail("A person will look at each doubt, so the mark may change.");
    }
    if untested > Points::ZERO {
        page.detail(&format!("Not tested here: {untested} of the points, whose cases are hidden."));
    }
}

/// Shows all that the problem holds. For a student, take it from `student::view`.
pub fn problem(problem: &ProblemResult) -> String {
    let mut page = TextPage::default();
    page.row(&problem.heading(), &out_of(problem.score, problem.max));
    let mut told = ToldSoFar { hints: &problem.hints, ..ToldSoFar::default() };
    write_groups(&mut page, &problem.groups, &mut told);
    if let Some(minimal) = &problem.minimal_failure {
        page.item("try", "The smallest failing input found:");
        write_failure(&mut page, minimal, &mut told);
    }
    for hint in problem.hints.iter().filter(|hint| !told.advice.contains(hint)) {
        page.item("hint", hint);
    }
    for note in &problem.notes {
        page.item("look", &note.message);
    }
    for evidence in &problem.evidence {
        page.item("ok", &evidence.reason);
    }
    for deduction in &problem.deductions {
        page.item(&format!("-{}", deduction.points), &deduction.reason);
    }
    for flag in &problem.flags {
        // A near miss's flag has the very words of the failure above it.
        let is_told = told.failures.iter().any(|failure| failure.message == flag.reason);
        let reason = if is_told { "A person will look at this." } else { &flag.reason };
        page.item("doubt", &flags::with_suggestion(reason, flag, problem));
    }
    for settled in &problem.settled {
        let cost = settled.cost.filter(|cost| *cost > Points::ZERO);
        page.item(
            &cost.map_or("note".to_owned(), |cost| format!("-{cost}")),
            &flags::settlement(settled),
        );
    }
    write_marking(&mut page, problem);
    page.text
}

/// What a problem's report has said already, and need not say again.
#[derive(Default)]
struct ToldSoFar<'a> {
    failures: Vec<&'a Failure>,
    advice: HashSet<&'a SafeText>,
    /// The advice that goes by the name of a hint.
    hints: &'a [SafeText],
}

fn write_groups<'a>(page: &mut TextPage, groups: &'a [GroupResult], told: &mut ToldSoFar<'a>) {
    for group in groups {
        write_group_heading(page, group);
        for failure in &group.failures {
            let is_wanted_in_full = failure.printed.is_some();
            if !is_wanted_in_full && told.failures.iter().any(|own| is_same_cause(own, failure)) {
                page.detail("The cause is the same as above.");
                write_advice(page, failure, told);
            } else {
                write_failure(page, failure, told);
                told.failures.push(failure);
            }
        }
        for note in &group.notes {
            page.detail(note);
        }
    }
}

fn write_group_heading(page: &mut TextPage, group: &GroupResult) {
    let label = match group.score {
        None => "?",
        Some(score) if score == group.max && group.passed == group.cases => "ok",
        // Its own cases passed, and a note says why they do not count.
        Some(_) if group.passed == group.cases && !group.hidden => "--",
        Some(_) => "FAIL",
    };
    let heading = format!("  {label:<5} {}", group.title);
    if group.cases > 0 {
        page.row(&heading, &format!("{} of {}", group.passed, group.cases));
    } else if group.hidden {
        // A student's view has no counts for a hidden group, so its points stand in for them.
        page.row(&format!("{heading} (hidden)"), &out_of(group.score, group.max));
    } else {
        page.line(&heading);
    }
}

fn is_same_cause(earlier: &Failure, later: &Failure) -> bool {
    if earlier.cause != later.cause {
        return false;
    }
    match later.cause {
        // Each tells of another input, which is worth reading.
        Cause::WrongValue
        | Cause::WrongOutput
        | Cause::WrongArgument
        | Cause::WrongExitCode
        | Cause::TooSlow => false,
        // It has more to tell than a cause, such as a scenario's steps.
        _ if later.message.contains('\n') => earlier.message == later.message,
        Cause::Exited | Cause::WaitedForInput | Cause::OutOfMemory => true,
        _ => earlier.message == later.message || (!later.at.is_empty() && earlier.at == later.at),
    }
}

fn write_failure<'a>(page: &mut TextPage, failure: &'a Failure, told: &mut ToldSoFar<'a>) {
    let legend = if failure.diff.is_empty() { "" } else { " (- expected, + printed)" };
    page.detail(&format!("{}{legend}", failure.message));
    for line in &failure.diff {
        page.detail(line);
    }
    if let Some(printed) = failure.printed.as_ref().filter(|printed| !printed.is_empty()) {
        page.detail("It printed:");
        for line in printed.lines() {
            page.detail(&format!("  | {line}"));
        }
    } else if failure.cause == Cause::WrongOutput
        && failure.diff.is_empty()
        && let Some(actual) = &failure.actual
    {
        page.detail(&format!("It printed {:?}", actual.as_str()));
    }
    write_advice(page, failure, told);
}

fn write_advice<'a>(page: &mut TextPage, failure: &'a Failure, told: &mut ToldSoFar<'a>) {
    for advice in &failure.advice {
        if told.advice.insert(advice) {
            page.item(if told.hints.contains(advice) { "hint" } else { "" }, advice);
        }
    }
}

fn write_marking(page: &mut TextPage, problem: &ProblemResult) {
    if let Some(manual) = &problem.manual {
        if problem.ruling.is_none() {
            page.item("wait", "A person marks this.");
        }
        for excerpt in &manual.excerpts {
            write_excerpt(page, excerpt);
        }
    }
    terminal_marks::write_problem(page, problem);
}

/// Says where the marker will look. The student has the text itself.
fn write_excerpt(page: &mut TextPage, excerpt: &Excerpt) {
    let what = match &excerpt.result {
        Some(result) => result.to_string(),
        None => count(excerpt.text.lines().count(), "line"),
    };
    page.detail(&format!("{}: {what}", excerpt.at));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wrong_output_with_no_diff_is_quoted() {
        let failure =
            Failure { actual: Some("7\n".into()), ..Failure::new(Cause::WrongOutput, "No") };
        let mut page = TextPage::default();
        write_failure(&mut page, &failure, &mut ToldSoFar::default());
        assert_eq!(page.text, "        No\n        It printed \"7\\n\"\n");
    }
}

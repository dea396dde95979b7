//! The class page: how the class did, what waits for a person, and a row for each student.

use super::statistics;
use super::templates::{self, value};
use crate::error::Result;
use crate::points::Points;
use crate::report::alike;
use crate::report::marks::UnusedMark;
use crate::report::summary::mean;
use crate::results::{Flag, ProblemResult, Results, Status, SubmissionResult};
use crate::score;
use crate::text::SafeText;
use minijinja::context;
use serde::Serialize;

const LONGEST_REASON: usize = 300;

pub struct ClassPage<'a> {
    pub results: &'a Results,
    /// The address of each submission's page, in the order of the results.
    pub links: Vec<String>,
    pub unused_marks: &'a [UnusedMark],
    /// Such as `2/8`, when the results are only a part of the class.
    pub shard: Option<String>,
}

#[derive(Serialize)]
struct ProblemColumn<'a> {
    id: &'a str,
    title: &'a str,
    max: Points,
}

#[derive(Serialize)]
struct StudentRow<'a> {
    id: &'a str,
    link: &'a str,
    name: &'a str,
    email: &'a str,
    status: Status,
    score: Option<Points>,
    pending: Points,
    late: Option<Points>,
    problems: Vec<Option<Points>>,
}

/// Those who wait for a person over the same thing, such as one problem.
#[derive(Serialize)]
struct WaitingList<'a> {
    title: &'a str,
    items: Vec<WaitingStudent>,
}

#[derive(Serialize)]
struct WaitingStudent {
    /// In the results.
    position: usize,
    why: SafeText,
}

impl ClassPage<'_> {
    pub fn render(&self) -> Result<String> {
        let all = self.results.submissions.as_slice();
        // The rubric is not at hand, so its problems and its total are read off a result.
        let fullest = self.results.fullest();
        let problems = fullest.map(|result| result.problems.as_slice()).unwrap_or_default();
        let max = fullest.map_or(Points::ZERO, |result| result.max);

        let mut scores: Vec<Points> = all.iter().filter_map(|result| result.score).collect();
        scores.sort();
        let columns: Vec<ProblemColumn> = problems.iter().map(problem_column).collect();
        let mut rows = Vec::new();
        for (result, link) in all.iter().zip(&self.links) {
            rows.push(student_row(result, link, problems));
        }
        let context = context! {
            title => self.results.title.as_str(),
            rubric_sha256 => self.results.rubric_sha256.as_str(),
            unassigned => value(&self.results.unassigned),
            notices => value(self.notices()),
            max => value(max),
            mean => value(mean(&scores)),
            median => value(statistics::median(&scores)),
            bands => value(statistics::bands(&scores, max)),
            rates => value(statistics::pass_rates(all, problems)),
            queues => value(waiting_lists(all, problems)),
            shared_failures => value(alike::shared_failures(self.results)),
            columns => value(columns),
            rows => value(rows),
        };
        templates::render("class.html", "class", context)
    }

    /// What the reader should know before trusting the page.
    fn notices(&self) -> Vec<SafeText> {
        let mut notices: Vec<_> = self.unused_marks.iter().map(UnusedMark::sentence).collect();
        if let Some(shard) = &self.shard {
            notices.push(format!("This is shard {shard}, not the whole class.").into());
        }
        notices
    }
}

fn find_problem<'a>(result: &'a SubmissionResult, id: &str) -> Option<&'a ProblemResult> {
    result.problems.iter().find(|problem| problem.id == id)
}

fn problem_column(problem: &ProblemResult) -> ProblemColumn<'_> {
    ProblemColumn { id: &problem.id, title: &problem.title, max: problem.max }
}

fn student_row<'a>(
    result: &'a SubmissionResult,
    link: &'a str,
    columns: &[ProblemResult],
) -> StudentRow<'a> {
    StudentRow {
        id: &result.id,
        link,
        name: result.student.name.as_deref().unwrap_or_default(),
        email: result.student.email.as_deref().unwrap_or_default(),
        status: result.status,
        score: result.score,
        pending: result.pending,
        late: result.late.as_ref().map(|late| late.penalty),
        problems: columns.iter().map(|column| find_problem(result, &column.id)?.score).collect(),
    }
}

fn waiting_lists<'a>(
    all: &[SubmissionResult],
    problems: &'a [ProblemResult],
) -> Vec<WaitingList<'a>> {
    let mut lists = vec![
        waiting_list("The grader failed", all, grader_error),
        waiting_list("The submission as a whole", all, open_flags),
    ];
    for problem in problems {
        lists.push(waiting_list(&problem.title, all, |result| open_problem(result, &problem.id)));
    }
    lists.retain(|list| !list.items.is_empty());
    lists
}

/// `why_waiting` gives `None` for a student who does not belong in the list.
fn waiting_list<'a>(
    title: &'a str,
    all: &[SubmissionResult],
    why_waiting: impl Fn(&SubmissionResult) -> Option<SafeText>,
) -> WaitingList<'a> {
    let mut items = Vec::new();
    for (position, result) in all.iter().enumerate() {
        if let Some(why) = why_waiting(result) {
            items.push(WaitingStudent { position, why: SafeText::block(&why, LONGEST_REASON) });
        }
    }
    WaitingList { title, items }
}

fn grader_error(result: &SubmissionResult) -> Option<SafeText> {
    if result.status == Status::Error { result.error.clone() } else { None }
}

fn open_flags(result: &SubmissionResult) -> Option<SafeText> {
    if result.status != Status::Review || !score::has_open_flags(result) {
        return None;
    }
    Some(reasons(&result.flags))
}

fn open_problem(result: &SubmissionResult, id: &str) -> Option<SafeText> {
    let problem = find_problem(result, id)?;
    if result.status != Status::Review || !score::needs_a_person(problem) {
        return None;
    }
    Some(if problem.flags.is_empty() { "No mark yet.".into() } else { reasons(&problem.flags) })
}

fn reasons(flags: &[Flag]) -> SafeText {
    let reasons: Vec<&str> = flags.iter().map(|flag| flag.reason.as_str()).collect();
    reasons.join(" ").into()
}

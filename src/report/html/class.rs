//! The class page: how the class did, what waits for a person, and a row for each student.

use super::templates::{self, value};
use super::{averages, queue, statistics};
use crate::error::Result;
use crate::points::{PointChange, Points};
use crate::report::alike;
use crate::report::marks::UnusedMark;
use crate::report::summary::mean;
use crate::results::{ProblemResult, Results, Status, SubmissionResult};
use crate::text::SafeText;
use minijinja::context;
use serde::Serialize;

pub struct ClassPage<'a> {
    pub results: &'a Results,
    /// The address of each submission's page, in the order of the results.
    pub links: Vec<String>,
    pub unused_marks: &'a [UnusedMark],
    /// Such as `2/8`, when the results are only a part of the class.
    pub shard: Option<String>,
    /// The address of the copy check's report, if there is one.
    pub similarity_link: Option<&'a str>,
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
    section: &'a str,
    status: Status,
    score: Option<Points>,
    pending: Points,
    late: Option<Points>,
    adjustment: Option<PointChange>,
    problems: Vec<ProblemCell>,
}

#[derive(Default, Serialize)]
struct ProblemCell {
    score: Option<Points>,
    /// Who marked it and how. Empty where nobody did.
    marking: String,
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
            similarity_link => self.similarity_link,
            title => self.results.title.as_str(),
            rubric_sha256 => self.results.rubric_sha256.as_str(),
            unassigned => value(&self.results.unassigned),
            notices => value(self.notices()),
            max => value(max),
            mean => value(mean(&scores)),
            median => value(statistics::median(&scores)),
            bands => value(statistics::bands(&scores, max)),
            rates => value(statistics::pass_rates(all, problems)),
            queues => value(queue::waiting_lists(self.results)),
            averages => value(averages::by_problem(all, problems)),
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

fn problem_column(problem: &ProblemResult) -> ProblemColumn<'_> {
    ProblemColumn { id: &problem.id, title: &problem.title, max: problem.max }
}

fn student_row<'a>(
    result: &'a SubmissionResult,
    link: &'a str,
    columns: &[ProblemResult],
) -> StudentRow<'a> {
    let cell = |column: &ProblemResult| {
        let problem = result.problems.iter().find(|problem| problem.id == column.id);
        problem.map(problem_cell).unwrap_or_default()
    };
    StudentRow {
        id: &result.id,
        link,
        name: result.student.name.as_deref().unwrap_or_default(),
        email: result.student.email.as_deref().unwrap_or_default(),
        section: result.student.section.as_deref().unwrap_or_default(),
        status: result.status,
        score: result.score,
        pending: result.pending,
        late: result.late.as_ref().map(|late| late.penalty),
        adjustment: result.adjusted_by(),
        problems: columns.iter().map(cell).collect(),
    }
}

fn problem_cell(problem: &ProblemResult) -> ProblemCell {
    let mut lines = Vec::new();
    if let Some(ruling) = &problem.ruling {
        lines.push(format!("Marked by {}. {}", ruling.author, SafeText::line(&ruling.reason, 100)));
        for item in &ruling.items {
            lines.push(format!("{} {}", item.points, SafeText::line(&item.text, 100)));
        }
    }
    ProblemCell { score: problem.score, marking: lines.join("\n") }
}

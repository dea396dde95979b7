//! The class page: how the class did, what waits for a person, and a row for each student.

use crate::error::Result;
use crate::points::Points;
use crate::report::summary::mean;
use crate::results::{Flag, ProblemResult, Results, Status, SubmissionResult};
use crate::score;
use crate::text::SafeText;
use minijinja::value::Serde;
use minijinja::{Value, context};
use serde::Serialize;

const BANDS: i64 = 10;

pub struct ClassPage<'a> {
    pub results: &'a Results,
    /// The address of each submission's page, in the order of the results.
    pub links: Vec<String>,
    pub shared_failures: Vec<SharedFailure<'a>>,
    /// What the reader should know before trusting the page.
    pub notices: &'a [String],
}

#[derive(Serialize)]
pub struct SharedFailure<'a> {
    pub problem: &'a str,
    pub text: String,
    /// Positions in the results.
    pub students: Vec<usize>,
}

#[derive(Serialize)]
struct Row<'a> {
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

#[derive(Serialize)]
struct Band {
    from: Points,
    /// `None` for the band of full marks.
    below: Option<Points>,
    count: usize,
}

#[derive(Serialize)]
struct Rate<'a> {
    problem: &'a str,
    group: &'a str,
    hidden: bool,
    passed_all: usize,
    students: usize,
    cases_percent: usize,
}

#[derive(Serialize)]
struct Queue<'a> {
    title: &'a str,
    /// A position in the results, and why it waits.
    items: Vec<(usize, String)>,
}

impl ClassPage<'_> {
    pub fn render(&self) -> Result<String> {
        let all = self.results.submissions.as_slice();
        let fullest = all.iter().max_by_key(|result| result.problems.len());
        let problems = fullest.map_or(&[][..], |result| &result.problems);
        let max = fullest.map_or(Points::ZERO, |result| result.max);
        let mut scores: Vec<Points> = all.iter().filter_map(|result| result.score).collect();
        scores.sort();
        let rows = all.iter().zip(&self.links).map(|(result, link)| row(result, link, problems));
        let columns = problems.iter().map(|problem| (&problem.id, &problem.title, problem.max));
        let context = context! {
            title => self.results.title.as_str(),
            rubric_sha256 => self.results.rubric_sha256.as_str(),
            unassigned => value(&self.results.unassigned),
            notices => value(self.notices),
            max => value(max),
            mean => value(mean(&scores)),
            median => value(median(&scores)),
            bands => value(bands(&scores, max)),
            rates => value(rates(all, problems)),
            queues => value(queues(all, problems)),
            shared_failures => value(&self.shared_failures),
            columns => value(columns.collect::<Vec<_>>()),
            rows => value(rows.collect::<Vec<_>>()),
        };
        super::render("class.html", "class", context)
    }
}

fn value(content: impl Serialize) -> Value {
    Value::from(Serde(&content))
}

fn problem_of<'a>(result: &'a SubmissionResult, id: &str) -> Option<&'a ProblemResult> {
    result.problems.iter().find(|problem| problem.id == id)
}

fn row<'a>(result: &'a SubmissionResult, link: &'a str, problems: &[ProblemResult]) -> Row<'a> {
    Row {
        id: &result.id,
        link,
        name: result.student.name.as_deref().unwrap_or_default(),
        email: result.student.email.as_deref().unwrap_or_default(),
        status: result.status,
        score: result.score,
        pending: result.pending,
        late: result.late.as_ref().map(|late| late.penalty),
        problems: problems.iter().map(|column| problem_of(result, &column.id)?.score).collect(),
    }
}

fn median(sorted: &[Points]) -> Option<Points> {
    mean(sorted.get(sorted.len().checked_sub(1)? / 2..=sorted.len() / 2)?)
}

/// Tenths of the total, and one more band for full marks.
fn bands(scores: &[Points], max: Points) -> Vec<Band> {
    let edge = |tenths: i64| Points::from_hundredths(max.hundredths() * tenths / BANDS);
    let band = |tenths| {
        let (from, below) = (edge(tenths), (tenths < BANDS).then(|| edge(tenths + 1)));
        let within = |score: &&Points| from <= **score && below.is_none_or(|top| **score < top);
        Band { from, below, count: scores.iter().filter(within).count() }
    };
    (0..=BANDS).map(band).collect()
}

fn rates<'a>(all: &'a [SubmissionResult], problems: &'a [ProblemResult]) -> Vec<Rate<'a>> {
    let mut rates = Vec::new();
    for problem in problems {
        let attempts = || all.iter().filter_map(|result| problem_of(result, &problem.id));
        let fullest = attempts().max_by_key(|attempt| attempt.groups.len());
        for group in fullest.iter().flat_map(|attempt| &attempt.groups) {
            let groups = attempts().flat_map(|attempt| &attempt.groups);
            let tried: Vec<_> = groups.filter(|g| g.id == group.id && g.score.is_some()).collect();
            let passed: usize = tried.iter().map(|tried| tried.passed).sum();
            let cases: usize = tried.iter().map(|tried| tried.cases).sum();
            rates.push(Rate {
                problem: &problem.title,
                group: &group.title,
                hidden: group.hidden,
                passed_all: tried.iter().filter(|g| g.cases > 0 && g.passed == g.cases).count(),
                students: tried.len(),
                cases_percent: 100 * passed / cases.max(1),
            });
        }
    }
    rates
}

fn queues<'a>(all: &'a [SubmissionResult], problems: &'a [ProblemResult]) -> Vec<Queue<'a>> {
    let queue = |title, status, why: &dyn Fn(&SubmissionResult) -> Option<String>| {
        let waiting = all.iter().enumerate().filter(|(_, result)| result.status == status);
        let item =
            |(position, result)| Some((position, SafeText::block(&why(result)?, 300).into()));
        Queue { title, items: waiting.filter_map(item).collect() }
    };
    let mut queues = vec![
        queue("The grader failed", Status::Error, &|result| result.error.clone().map(String::from)),
        queue("The submission as a whole", Status::Review, &|result| {
            let answered = result.ruling.as_ref().is_some_and(|ruling| !ruling.stale);
            reasons(&result.flags).filter(|_| !answered)
        }),
    ];
    queues.extend(problems.iter().map(|column| {
        queue(&column.title, Status::Review, &|result| {
            let open = problem_of(result, &column.id).filter(|p| score::needs_a_person(p))?;
            Some(reasons(&open.flags).unwrap_or_else(|| "No mark yet.".to_owned()))
        })
    }));
    queues.retain(|queue| !queue.items.is_empty());
    queues
}

fn reasons(flags: &[Flag]) -> Option<String> {
    let reasons: Vec<&str> = flags.iter().map(|flag| flag.reason.as_str()).collect();
    (!reasons.is_empty()).then(|| reasons.join(" "))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn points(hundredths: &[i64]) -> Vec<Points> {
        hundredths.iter().copied().map(Points::from_hundredths).collect()
    }

    #[test]
    fn the_median_of_an_even_count_lies_between_the_middle_two() {
        let median = |scores: &[i64]| median(&points(scores)).map(Points::hundredths);
        assert_eq!(median(&[]), None);
        assert_eq!(median(&[100, 200, 2000]), Some(200));
        assert_eq!(median(&[0, 100, 200, 2000]), Some(150));
    }

    #[test]
    fn each_score_is_in_one_band_and_full_marks_stand_apart() {
        let bands = bands(&points(&[0, 199, 200, 1999, 2000]), Points::from_hundredths(2000));
        let counts: Vec<usize> = bands.iter().map(|band| band.count).collect();
        assert_eq!(counts, [2, 1, 0, 0, 0, 0, 0, 0, 0, 1, 1]);
    }
}

//! The queue: how far each problem has come, and everyone's standing on one of them.

use super::state::hold;
use super::visitor::Visitor;
use super::{downloads, names, templates};
use crate::error::Result;
use crate::marking::{self, MarkSubject, MarkingSession};
use crate::report::html::value;
use crate::results::{Results, SubmissionResult};
use crate::score;
use minijinja::{Value, context};
use serde_json::json;

pub const WHOLE_SUBMISSION: &str = "The whole submission";
/// Stands for it in the queue's address. No problem can have this id.
const NO_PROBLEM: &str = "*";

/// With no problem `wanted`, it lists the first that has open work.
pub fn render(visitor: &Visitor, session: &MarkingSession, wanted: Option<&str>) -> Result<String> {
    // A claim that cannot be given up runs out by itself.
    let _ = session.release(&visitor.marker);
    let results = session.results();
    let teams = marking::teams_after(results, &visitor.filter, None, visitor.hides_names)?;
    let mut problems = Vec::new();
    let mut first_open = None;
    for id in marking::problem_order(results, &visitor.filter)? {
        let open = count_open(results, &teams, id);
        let subjects = teams.iter().filter_map(|team| MarkSubject::within(team, id).ok());
        let marked = subjects.clone().filter(|it| score::is_standing(it.ruling())).count();
        let title = subjects.filter_map(|subject| subject.problem).next().map(|own| own.heading());
        problems.push(context! { id, title => title.as_deref().unwrap_or(id.unwrap_or(WHOLE_SUBMISSION)), open, marked });
        first_open = first_open.or((open > 0).then_some(id));
    }
    let is_known =
        |id: &&str| results.fullest().is_some_and(|it| MarkSubject::within(it, Some(id)).is_ok());
    let listed = wanted.map_or(first_open.flatten(), |id| Some(id).filter(is_known));
    let mut subjects = Vec::new();
    for team in teams {
        match marking::open_in_team(results, team, listed) {
            open if open.is_empty() => subjects.extend(MarkSubject::within(team, listed)),
            open => subjects.extend(open),
        }
    }
    subjects.sort_by_key(|subject| !subject.is_open());
    let rows: Vec<Value> =
        subjects.into_iter().map(|subject| row(visitor, results, subject)).collect();
    let has_similarity = !visitor.hides_names && downloads::similarity_path(visitor.desk).is_some();
    let context = context! {
        state => json!({ "at": { "problem": listed.unwrap_or(NO_PROBLEM) } }).to_string(),
        problems,
        listed,
        rows,
        sections => value(marking::sections(results)),
        failed => score::grader_failures(results).len(),
        trouble => hold(&visitor.desk.trouble).clone(),
        similarity => has_similarity.then(|| format!("/similarity?token={}", visitor.desk.keys.token)),
    };
    templates::render("queue.html", context)
}

pub fn count_open(results: &Results, teams: &[&SubmissionResult], problem: Option<&str>) -> usize {
    teams.iter().map(|team| marking::open_in_team(results, team, problem).len()).sum()
}

pub fn row(visitor: &Visitor, results: &Results, subject: MarkSubject) -> Value {
    let result = subject.result;
    context! {
        handle => names::handle(results, &result.id),
        label => visitor.label(results, result),
        partners => result.student.partners.len(),
        status => value(result.status),
        is_open => subject.is_open(),
        flags => value(subject.flag_kinds()),
        marker => subject.ruling().map(|ruling| ruling.author.to_string()),
        score => value(subject.score()),
        max => value(subject.problem.map_or(result.max, |own| own.max)),
    }
}

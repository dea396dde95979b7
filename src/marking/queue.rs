//! What waits for a person, and the order to take it in.

use super::lookup;
use super::subject::MarkSubject;
use crate::error::{Error, Result};
use crate::results::{Results, SubmissionResult};
use crate::text::SafeText;
use std::collections::BTreeSet;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::str::FromStr;

/// The part of the queue that a marker asked for.
#[derive(Default)]
pub struct QueueFilter {
    pub student: Option<String>,
    pub problem: Option<String>,
    pub section: Option<String>,
    pub share: Option<QueueShare>,
}

/// Every `count`th submission, from the `index`th.
#[derive(Clone, Copy)]
pub struct QueueShare {
    index: usize,
    count: usize,
}

impl FromStr for QueueShare {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let numbers = text.split_once('/').or_else(|| text.split_once("of"));
        match numbers.map(|(index, count)| (index.trim().parse(), count.trim().parse())) {
            Some((Ok(index), Ok(count))) if (1..=count).contains(&index) => {
                Ok(Self { index, count })
            }
            _ => Err("a share is written like 2/3, for the second of three".to_owned()),
        }
    }
}

/// One entry for each team that the filter takes in: that of whoever handed the work in.
pub fn teams<'a>(results: &'a Results, filter: &QueueFilter) -> Result<Vec<&'a SubmissionResult>> {
    if let Some(key) = &filter.student {
        return Ok(vec![lookup::student(results, key)?]);
    }
    let mut teams: Vec<_> = results.submissions.iter().collect();
    teams.retain(|result| result.student.submitted_by.is_none());
    if let Some(wanted) = &filter.section {
        check_has_section(results, wanted)?;
        // By the one who handed it in, so that a pair from two sections has one marker.
        teams.retain(|result| is_in_section(result, wanted));
    }
    if let Some(QueueShare { index, count }) = filter.share {
        teams = teams.into_iter().skip(index - 1).step_by(count).collect();
    }
    Ok(teams)
}

/// The same, going round the class from the team after `left`. With `shuffles`, the order tells
/// nothing of the students' names.
pub fn teams_after<'a>(
    results: &'a Results,
    filter: &QueueFilter,
    left: Option<&SubmissionResult>,
    shuffles: bool,
) -> Result<Vec<&'a SubmissionResult>> {
    let mut teams = teams(results, filter)?;
    if shuffles {
        teams.sort_by_cached_key(|team| turn(team, shuffles));
    }
    if let Some(left) = left {
        let passed = teams.partition_point(|team| turn(team, shuffles) <= turn(left, shuffles));
        teams.rotate_left(passed);
    }
    Ok(teams)
}

fn turn(result: &SubmissionResult, shuffles: bool) -> (Option<u64>, &str) {
    let id = result.student.submitter(&result.id);
    (shuffles.then(|| BuildHasherDefault::<DefaultHasher>::default().hash_one(id)), id)
}

/// Whole submissions first, then each problem across the class, which keeps marking even.
pub fn problem_order<'a>(
    results: &'a Results,
    filter: &QueueFilter,
) -> Result<Vec<Option<&'a str>>> {
    if let Some(id) = &filter.problem {
        return Ok(vec![Some(&lookup::any_problem(results, id)?.id)]);
    }
    let problems = results.fullest().into_iter().flat_map(|fullest| &fullest.problems);
    Ok([None].into_iter().chain(problems.map(|problem| Some(problem.id.as_str()))).collect())
}

/// Partners share a mark and are asked about once, unless one has a flag of their own.
pub fn open_in_team<'a>(
    results: &'a Results,
    submitter: &'a SubmissionResult,
    problem: Option<&str>,
) -> Vec<MarkSubject<'a>> {
    let partners = submitter.student.partners.iter().filter_map(|id| results.find(id));
    let mut open: Vec<MarkSubject> = Vec::new();
    for member in [submitter].into_iter().chain(partners) {
        if let Ok(subject) = MarkSubject::within(member, problem)
            && subject.is_open()
            && open.iter().all(|other| other.flag_kinds() != subject.flag_kinds())
        {
            open.push(subject);
        }
    }
    open
}

pub fn open_subjects<'a>(
    results: &'a Results,
    filter: &QueueFilter,
) -> Result<Vec<MarkSubject<'a>>> {
    let teams = teams(results, filter)?;
    let mut queue = Vec::new();
    for problem in problem_order(results, filter)? {
        queue.extend(teams.iter().flat_map(|team| open_in_team(results, team, problem)));
    }
    Ok(queue)
}

pub fn sections(results: &Results) -> BTreeSet<&str> {
    results.submissions.iter().filter_map(|result| result.student.section.as_deref()).collect()
}

fn is_in_section(result: &SubmissionResult, wanted: &str) -> bool {
    result.student.section.as_deref().is_some_and(|own| own.eq_ignore_ascii_case(wanted.trim()))
}

fn check_has_section(results: &Results, wanted: &str) -> Result<()> {
    if results.submissions.iter().any(|result| is_in_section(result, wanted)) {
        return Ok(());
    }
    match Vec::from_iter(sections(results)) {
        known if known.is_empty() => Err(Error::usage(format_args!(
            "nobody is in section `{}`. Grade with a roster that has a `section` column",
            SafeText::line(wanted, 100)
        ))),
        known => Err(lookup::not_found("section", wanted, &known)),
    }
}

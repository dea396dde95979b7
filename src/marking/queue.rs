//! What waits for a person, in the order to take it, and the evidence for each item.

use super::subject::{MarkSubject, SubjectKey};
use super::{alike, lookup};
use crate::error::Result;
use crate::language::Listing;
use crate::ledger;
use crate::results::{FlagKind, Results};
use std::collections::HashSet;
use std::path::Path;
use std::slice;

/// The part of the queue that a marker asked for.
pub struct QueueFilter {
    pub student: Option<String>,
    pub problem: Option<String>,
}

/// One item of the queue, with all that a marker needs to rule on it.
pub struct ReviewItem<'a> {
    pub subject: MarkSubject<'a>,
    pub listings: Vec<Listing>,
    /// The other open items that have the same evidence.
    pub alike: Vec<MarkSubject<'a>>,
}

/// Equal for partners, who share a mark, unless one of them has a flag of their own.
#[derive(PartialEq, Eq, Hash)]
struct TeamQuestion<'a> {
    least_id: Option<String>,
    problem: Option<&'a str>,
    flags: Vec<FlagKind>,
}

/// Whole submissions first, then each problem across the class, which keeps marking even.
pub fn open_subjects<'a>(
    results: &'a Results,
    filter: &QueueFilter,
) -> Result<Vec<MarkSubject<'a>>> {
    let students = match &filter.student {
        Some(key) => slice::from_ref(lookup::student(results, key)?),
        None => &results.submissions,
    };
    let Some(fullest) = results.fullest() else {
        return Ok(Vec::new());
    };
    let mut problem_ids = Vec::new();
    if let Some(id) = &filter.problem {
        problem_ids.push(Some(lookup::problem(fullest, id)?.id.as_str()));
    } else {
        problem_ids.push(None);
        problem_ids.extend(fullest.problems.iter().map(|problem| Some(problem.id.as_str())));
    }

    let mut queue = Vec::new();
    let mut asked = HashSet::new();
    for problem_id in problem_ids {
        for result in students {
            let Ok(subject) = MarkSubject::within(result, problem_id) else { continue };
            if subject.is_open() && asked.insert(team_question(subject)) {
                queue.push(subject);
            }
        }
    }
    Ok(queue)
}

fn team_question(subject: MarkSubject<'_>) -> TeamQuestion<'_> {
    TeamQuestion {
        least_id: ledger::team(subject.result).into_iter().min(),
        problem: subject.problem_id(),
        flags: subject.flag_kinds(),
    }
}

/// `None` once a shared ruling, another marker or a regrade has dealt with it.
pub fn still_open<'a>(results: &'a Results, key: &SubjectKey) -> Option<MarkSubject<'a>> {
    MarkSubject::find(results, key).ok().filter(|subject| subject.is_open())
}

pub fn item<'a>(
    folder: &Path,
    results: &'a Results,
    subject: MarkSubject<'a>,
) -> Result<ReviewItem<'a>> {
    let listings = ledger::read_sources(folder, &subject.result.sha256)?;
    let mut alike = alike::others_alike(subject, results);
    alike.retain(|other| other.is_open());
    Ok(ReviewItem { subject, listings, alike })
}

//! Walks a marker through all that needs a person, a problem at a time.
//!
//! The folder is locked only while a ruling is saved, so several markers can work in it at once.

mod dialogue;
mod screen;

pub use dialogue::Dialogue;

use super::marking::{self, Decision, Subject, find_by_id};
use super::{read_results, rulings, sources};
use crate::error::{Error, Result};
use crate::points::Points;
use crate::results::{Results, Status};
use crate::text::SafeText;
use crate::{score, text};
use std::path::Path;

/// The part of the queue that a marker asked for.
pub struct Selection {
    pub student: Option<String>,
    pub problem: Option<String>,
}

enum Answer {
    Give(Option<Points>),
    Source,
    Skip,
    Quit,
}

enum Outcome {
    Ruled(Results),
    Skipped,
    Quit,
}

/// The queue, a line for each item.
pub fn list(folder: &Path, selection: &Selection) -> Result<String> {
    let results = read_results(folder)?;
    let queue = queue(&results, selection)?;
    let lines: String = queue.iter().map(|subject| screen::line(*subject)).collect();
    Ok(lines + &screen::remainder(queue.len(), &results))
}

pub fn walk(
    folder: &Path,
    selection: &Selection,
    author: &str,
    dialogue: &mut Dialogue,
) -> Result<()> {
    let refreshed = marking::refresh(folder)?;
    dialogue.say(&refreshed.changes)?;
    let mut results = refreshed.results;
    let keys: Vec<(String, Option<String>)> = (queue(&results, selection)?.iter())
        .map(|subject| (subject.result.id.clone(), subject.problem_id().map(str::to_owned)))
        .collect();
    for (number, (student, problem)) in (1..).zip(&keys) {
        // A shared ruling, another marker or a regrade may have dealt with it by now.
        let subject = Subject::find(&results, student, problem.as_deref()).ok();
        let Some(subject) = subject.filter(|subject| is_open(*subject)) else { continue };
        dialogue.say(&format!("\n[{number}/{}] ", keys.len()))?;
        match consider(folder, &results, subject, author, dialogue)? {
            Outcome::Ruled(latest) => results = latest,
            Outcome::Skipped => {}
            Outcome::Quit => break,
        }
    }
    dialogue.say(&screen::remainder(queue(&results, selection)?.len(), &results))
}

fn is_open(subject: Subject) -> bool {
    let flagged = || !subject.flags().is_empty() && subject.is_unmarked();
    subject.result.status == Status::Review
        && subject.problem.map_or_else(flagged, score::needs_a_person)
}

/// Whole submissions first, then each problem across the class, which keeps marking even.
fn queue<'a>(results: &'a Results, selection: &Selection) -> Result<Vec<Subject<'a>>> {
    let all = &results.submissions;
    let chosen = match &selection.student {
        Some(key) => {
            let id = marking::student_id(results, key)?;
            std::slice::from_ref(find_by_id(all, |result| &result.id, "student", id)?)
        }
        None => all,
    };
    let fullest = all.iter().max_by_key(|result| result.problems.len());
    if let Some((id, result)) = selection.problem.as_ref().zip(fullest) {
        find_by_id(&result.problems, |problem| &problem.id, "problem", id)?;
    }
    let mut queue = Vec::new();
    for result in chosen {
        let problems = [None].into_iter().chain(result.problems.iter().map(Some));
        queue.extend(problems.map(|problem| Subject { result, problem }).enumerate());
    }
    let wanted = |id| selection.problem.is_none() || selection.problem.as_deref() == id;
    queue.retain(|(_, subject)| is_open(*subject) && wanted(subject.problem_id()));
    queue.sort_by_key(|(column, _)| *column);

    let mut asked = std::collections::HashSet::new();
    let once_for_partners = |subject: &Subject<'a>| {
        let rules: Vec<String> = subject.flags().iter().map(|flag| flag.kind.to_string()).collect();
        asked.insert((rulings::team(subject.result).into_iter().min(), subject.problem_id(), rules))
    };
    Ok(queue.into_iter().map(|(_, subject)| subject).filter(once_for_partners).collect())
}

fn consider(
    folder: &Path,
    results: &Results,
    subject: Subject,
    author: &str,
    dialogue: &mut Dialogue,
) -> Result<Outcome> {
    let listings = sources::read(folder, &subject.result.sha256)?;
    let mut others = subject.alike(results);
    others.retain(|other| is_open(*other));
    dialogue.say(&screen::evidence(subject, &listings, &others))?;
    let points = loop {
        match dialogue.ask(&screen::choices(subject), |line| answer(subject, line))? {
            Some(Answer::Give(points)) => break points,
            Some(Answer::Source) => dialogue.say(&screen::whole_source(&listings))?,
            Some(Answer::Skip) => return Ok(Outcome::Skipped),
            Some(Answer::Quit) | None => return Ok(Outcome::Quit),
        }
    };
    let reason = dialogue.ask("Reason, which the student will read", |line| Ok(line.to_owned()))?;
    let unfinished =
        || Error::usage("the input ended before the reason, so that mark is not saved");
    let decision =
        Decision { points, reason: reason.ok_or_else(unfinished)?, author: author.into() };

    let mut latest = save(folder, &[subject], &decision, dialogue)?;
    // Another marker's ruling, made while this one was being typed, is left alone.
    others.retain(|other| {
        Subject::find(&latest, &other.result.id, other.problem_id()).is_ok_and(is_open)
    });
    let question =
        format!("Give the same ruling to the {}? (y/n)", text::count(others.len(), "other"));
    if !others.is_empty() && dialogue.ask(&question, yes_or_no)? == Some(true) {
        latest = save(folder, &others, &decision, dialogue)?;
    }
    Ok(Outcome::Ruled(latest))
}

fn save(
    folder: &Path,
    subjects: &[Subject],
    decision: &Decision,
    dialogue: &mut Dialogue,
) -> Result<Results> {
    let results = marking::record(folder, subjects, decision)?.results;
    dialogue.say(&format!("Saved {}.\n", text::count(subjects.len(), "mark")))?;
    Ok(results)
}

fn answer(subject: Subject, line: &str) -> Result<Answer> {
    let points = match line.to_lowercase().as_str() {
        "v" | "view" => return Ok(Answer::Source),
        "s" | "skip" => return Ok(Answer::Skip),
        "q" | "quit" => return Ok(Answer::Quit),
        "a" | "accept" => None,
        _ => Some(SafeText::line(line, 100).parse().map_err(Error::usage)?),
    };
    subject.check(points).map(|()| Answer::Give(points))
}

fn yes_or_no(line: &str) -> Result<bool> {
    match line.to_lowercase().as_str() {
        "y" | "yes" => Ok(true),
        "n" | "no" => Ok(false),
        _ => Err(Error::usage("the answer must be y or n")),
    }
}

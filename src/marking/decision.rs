//! Turns what a person decided into marks, and saves them.

use super::alike;
use super::removal::holders_on_these_files;
use super::subject::{Award, MarkSubject, SubjectKey};
use crate::error::{Error, Result};
use crate::ledger::{self, Amendment, MARK_FORMAT, Mark, MarkStore, Published};
use crate::results::FlagKind;
use jiff::{Timestamp, Unit};
use std::path::Path;

/// What a person decided.
pub struct Decision {
    pub award: Award,
    pub reason: String,
    pub author: String,
}

impl Decision {
    /// For taking a suggested score. The flags beside it say what was forgiven.
    pub const FORGIVEN: &str = "Forgiven, and marked as if that had been right.";
}

/// Who gets a mark, besides the partners who share it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum MarkScope {
    OneStudent,
    /// Also all who have the same evidence and no standing mark.
    EveryoneAlike,
}

pub struct SavedMarks {
    pub count: usize,
    pub published: Published,
}

/// Marks the work that `key` names, as it stands in the folder now.
pub fn give(
    folder: &Path,
    key: &SubjectKey,
    decision: &Decision,
    scope: MarkScope,
) -> Result<SavedMarks> {
    let results = ledger::read_results(folder)?;
    let subject = MarkSubject::find(&results, key)?;
    let mut subjects = vec![subject];
    if scope == MarkScope::EveryoneAlike {
        subjects.extend(alike::others_alike(subject, &results));
    }
    save(folder, &subjects, decision)
}

/// Saves a mark for each subject, or none if the decision does not fit one of them.
///
/// A mark is tied to the files and flags in its subject, which are those that the marker saw. If a
/// regrade has changed them since, the mark is stale from the start.
pub fn save(folder: &Path, subjects: &[MarkSubject], decision: &Decision) -> Result<SavedMarks> {
    if decision.reason.trim().is_empty() {
        return Err(Error::usage("a mark needs a reason, which the student will read"));
    }
    let marks = subjects.iter().map(|subject| new_mark(*subject, decision));
    let marks = marks.collect::<Result<Vec<Mark>>>()?;
    let mut amendment = Amendment::begin(folder)?;
    for (subject, mark) in subjects.iter().zip(marks) {
        replace_mark(&mut amendment.marks, *subject, mark)?;
    }
    Ok(SavedMarks { count: subjects.len(), published: amendment.finish()? })
}

/// Applies mark files that were pulled or edited.
pub fn refresh(folder: &Path) -> Result<Published> {
    Amendment::begin(folder)?.finish()
}

fn replace_mark(marks: &mut MarkStore, subject: MarkSubject, mut mark: Mark) -> Result<()> {
    let problem = subject.problem_id();
    // Partners can have flags of their own, and answering one's must not reopen the other's.
    if let Some(earlier) = marks.get(&mark.student, problem)
        && earlier.is_on(subject.result)
    {
        mark.flags.extend_from_slice(&earlier.flags);
    }
    mark.flags.sort();
    mark.flags.dedup();

    // A partner's mark on other files stays, and counts again if the pair is split.
    let mut replaced = holders_on_these_files(marks, subject.result, problem);
    replaced.retain(|id| *id != mark.student);
    marks.save(mark)?;
    for id in replaced {
        marks.remove(&id, problem)?;
    }
    Ok(())
}

fn new_mark(subject: MarkSubject, decision: &Decision) -> Result<Mark> {
    let points = subject.points_for(decision.award)?;
    let result = subject.result;
    let mut flags = subject.flag_kinds();
    flags.retain(|kind| *kind != FlagKind::StaleMark);
    // Accepting the automatic score holds whatever the problem comes to be worth.
    let max = match points {
        Some(_) => subject.problem.map(|problem| problem.max),
        None => None,
    };
    Ok(Mark {
        format: MARK_FORMAT,
        student: result.student.submitter(&result.id).to_owned(),
        problem: subject.problem_id().map(str::to_owned),
        points,
        max,
        reason: decision.reason.trim().to_owned(),
        author: decision.author.clone(),
        date: Timestamp::now().round(Unit::Second).unwrap_or_default(),
        flags,
        submission_sha256: result.work_sha256().to_owned(),
    })
}

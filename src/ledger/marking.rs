//! Giving and removing marks in a folder that has been graded.

use super::marks::{self, Mark, Marks};
use super::{Finished, Ledger, alike, read_results, rulings};
use crate::error::{Error, Result};
use crate::points::Points;
use crate::results::FlagKind;
use crate::results::{Flag, ProblemResult, Results, Ruling, SubmissionResult};
use crate::sandbox::{self, Launch};
use crate::text;
use crate::text::SafeText;
use std::path::Path;

/// What a person decided.
pub struct Decision {
    /// `None` accepts the automatic score.
    pub points: Option<Points>,
    pub reason: String,
    pub author: String,
}

/// One problem of a submission, or with none the flags on the whole of it.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub result: &'a SubmissionResult,
    pub problem: Option<&'a ProblemResult>,
}

impl<'a> Subject<'a> {
    pub fn find(results: &'a Results, student: &str, problem: Option<&str>) -> Result<Self> {
        let result = find_by_id(&results.submissions, |result| &result.id, "student", student)?;
        let problem = problem.map(|id| find_by_id(&result.problems, |p| &p.id, "problem", id));
        Ok(Self { result, problem: problem.transpose()? })
    }

    pub fn problem_id(self) -> Option<&'a str> {
        self.problem.map(|problem| problem.id.as_str())
    }

    pub fn flags(self) -> &'a [Flag] {
        self.problem.map_or(&self.result.flags, |problem| &problem.flags)
    }

    pub fn ruling(self) -> Option<&'a Ruling> {
        self.problem.map_or(&self.result.ruling, |problem| &problem.ruling).as_ref()
    }

    /// Whether no mark stands for it.
    pub fn is_unmarked(self) -> bool {
        self.ruling().is_none_or(|ruling| ruling.stale)
    }

    /// The same problem of each other team that has the same evidence and no mark for it.
    /// Work that could not be read is no evidence, so it is like no other.
    pub fn alike(self, results: &'a Results) -> Vec<Self> {
        if self.result.sha256.is_empty() {
            return Vec::new();
        }
        let evidence = alike::evidence(self.result, self.problem);
        let team = rulings::team(self.result);
        let counterpart = |result: &'a SubmissionResult| {
            let problem = match self.problem_id() {
                Some(id) => Some(result.problems.iter().find(|problem| problem.id == id)?),
                None => None,
            };
            Some(Self { result, problem })
        };
        let others = results.submissions.iter().filter(|other| {
            !team.contains(&other.id)
                && other.student.submitted_by.is_none()
                && other.error.is_none()
                && !other.sha256.is_empty()
        });
        let same = |other: &Self| {
            other.is_unmarked() && alike::evidence(other.result, other.problem) == evidence
        };
        others.filter_map(counterpart).filter(same).collect()
    }

    /// Why `points` cannot be given here, if they cannot.
    pub fn check(self, points: Option<Points>) -> Result<()> {
        let id = &self.result.id;
        Err(Error::usage(match (self.problem, points) {
            (Some(problem), Some(points)) if points > problem.max => {
                format!("{points} is more than the {} that `{}` is worth", problem.max, problem.id)
            }
            (Some(problem), None) if problem.automatic.is_none() => {
                format!("`{}` of {id} has no automatic score to accept. Give points", problem.id)
            }
            (None, Some(_)) => "points are given to a problem, not to the whole submission".into(),
            (None, None) if self.flags().is_empty() => {
                format!("{id} has no flag on the submission as a whole. Name a problem")
            }
            _ => return Ok(()),
        }))
    }

    /// The mark is tied to the files and flags seen here, even if a regrade has come since.
    fn mark(self, decision: &Decision) -> Result<Mark> {
        self.check(decision.points)?;
        let rules = self.flags().iter().map(|flag| flag.kind.clone());
        Ok(Mark {
            format: marks::FORMAT,
            student: self.result.student.submitted_by.as_ref().unwrap_or(&self.result.id).clone(),
            problem: self.problem_id().map(str::to_owned),
            points: decision.points,
            max: decision.points.and(self.problem).map(|problem| problem.max),
            reason: decision.reason.trim().to_owned(),
            author: decision.author.clone(),
            date: jiff::Timestamp::now().round(jiff::Unit::Second).unwrap_or_default(),
            flags: rules.filter(|rule| *rule != FlagKind::StaleMark).collect(),
            submission_sha256: self.result.sha256.clone(),
        })
    }
}

pub fn find_by_id<'a, T>(
    items: &'a [T],
    id_of: fn(&T) -> &String,
    noun: &str,
    id: &str,
) -> Result<&'a T> {
    items.iter().find(|item| id_of(item) == id).ok_or_else(|| {
        let ids: Vec<&str> = items.iter().map(|item| id_of(item).as_str()).collect();
        let advice = match text::closest(id, ids.iter().copied()) {
            Some(close) => format!(". Did you mean `{close}`?"),
            None if (1..=20).contains(&ids.len()) => format!(". They have {}", ids.join(", ")),
            None => String::new(),
        };
        let id = SafeText::line(id, 100);
        Error::usage(format_args!("the results have no {noun} `{id}`{advice}"))
    })
}

/// The id of the student whom `key` means, by id or else by another id or an e-mail address.
/// A key that fits nobody comes back as it is.
pub fn student_id<'a>(results: &'a Results, key: &'a str) -> Result<&'a str> {
    if results.submissions.iter().any(|result| result.id == key) {
        return Ok(key);
    }
    let answers_to = |result: &&SubmissionResult| {
        let mut keys = result.student.other_ids.iter().chain(&result.student.email);
        keys.any(|known| known.eq_ignore_ascii_case(key))
    };
    let fitting = results.submissions.iter().filter(answers_to);
    match fitting.map(|result| result.id.as_str()).collect::<Vec<_>>()[..] {
        [] => Ok(key),
        [id] => Ok(id),
        ref several => Err(Error::usage(format_args!(
            "`{}` fits more than one student. Give one of their ids: {}",
            SafeText::line(key, 100),
            several.join(", ")
        ))),
    }
}

/// Marks one student's work, and with `everyone_alike` all that has the same evidence.
/// Returns what changed.
pub fn mark(
    folder: &Path,
    (student, problem): (&str, Option<&str>),
    decision: &Decision,
    everyone_alike: bool,
) -> Result<String> {
    let results = read_results(folder)?;
    let subject = Subject::find(&results, student_id(&results, student)?, problem)?;
    let mut subjects = vec![subject];
    if everyone_alike {
        subjects.extend(subject.alike(&results));
    }
    let changes = record(folder, &subjects, decision)?.changes;
    Ok(format!("Saved {}.\n{changes}", text::count(subjects.len(), "mark")))
}

/// Saves a decision for each subject, and brings the results and pages up to date.
pub fn record(folder: &Path, subjects: &[Subject], decision: &Decision) -> Result<Finished> {
    if decision.reason.trim().is_empty() {
        return Err(Error::usage("a mark needs a reason, which the student will read"));
    }
    let given =
        subjects.iter().map(|subject| subject.mark(decision)).collect::<Result<Vec<_>>>()?;
    Ledger::amend(folder, |marks| {
        subjects.iter().zip(given).try_for_each(|(subject, mark)| replace(marks, *subject, mark))
    })
}

fn replace(marks: &mut Marks, subject: Subject, mut mark: Mark) -> Result<()> {
    let problem = subject.problem_id();
    // Partners can have flags of their own, and answering one's must not reopen the other's.
    let earlier = marks.get(&mark.student, problem);
    if let Some(earlier) = earlier.filter(|old| old.submission_sha256 == mark.submission_sha256) {
        mark.flags.extend_from_slice(&earlier.flags);
    }
    mark.flags.sort();
    mark.flags.dedup();
    // A partner's mark on other files counts again if the pair is split.
    let mut partners = marked_on_these_files(marks, subject.result, problem);
    partners.retain(|id| *id != mark.student);
    marks.save(mark)?;
    partners.iter().try_for_each(|id| marks.remove(id, problem).map(drop))
}

/// The members of the team under whom a mark on this very submission is filed.
fn marked_on_these_files(
    marks: &Marks,
    result: &SubmissionResult,
    problem: Option<&str>,
) -> Vec<String> {
    let mut team = rulings::team(result);
    team.retain(|id| marks.get(id, problem).is_some_and(|m| m.submission_sha256 == result.sha256));
    team
}

/// Under whom the marks to remove are filed: those on today's files, or else one stale mark.
fn holders(
    marks: &Marks,
    results: &Results,
    (student, problem): (&str, Option<&str>),
) -> Vec<String> {
    let Some(result) = results.submissions.iter().find(|result| result.id == student) else {
        return vec![student.to_owned()];
    };
    let current = marked_on_these_files(marks, result, problem);
    if !current.is_empty() {
        return current;
    }
    let stale = rulings::team(result).into_iter().filter_map(|id| marks.get(&id, problem));
    let chosen = stale.max_by_key(|mark| (mark.student == student, mark.date));
    chosen.map(|mark| mark.student.clone()).into_iter().collect()
}

/// Removes a mark, even one whose student or problem has left the results. Returns what changed.
pub fn remove_mark(folder: &Path, (key, problem): (&str, Option<&str>)) -> Result<String> {
    let results = read_results(folder)?;
    let finished = Ledger::amend(folder, |marks| {
        let is_filed = marks.get(key, problem).is_some();
        let student = if is_filed { key } else { student_id(&results, key)? };
        let mut found = false;
        for id in holders(marks, &results, (student, problem)) {
            found |= marks.remove(&id, problem)?;
        }
        if found {
            return Ok(());
        }
        Subject::find(&results, student, problem)?;
        let subject = problem.unwrap_or("the submission as a whole");
        Err(Error::usage(format_args!("{student} has no mark to remove on {subject}")))
    })?;
    Ok(format!("Removed the mark.\n{}", finished.changes))
}

/// Applies mark files that were pulled or edited.
pub fn refresh(folder: &Path) -> Result<Finished> {
    Ledger::amend(folder, |_| Ok(()))
}

/// The name given, else git's, else the login name.
pub fn author(given: Option<String>) -> String {
    let from_git = || {
        let git = Launch::new(sandbox::find_program("git")?).args(["config", "user.name"]);
        Some(text::decode(&sandbox::run_trusted(&git, b"").ok()?.stdout).text)
    };
    let home = || Some(dirs::home_dir()?.file_name()?.to_str()?.to_owned());
    let named = |name: Option<String>| Some(name?.trim().to_owned()).filter(|n| !n.is_empty());
    named(given)
        .or_else(|| named(from_git()))
        .or_else(|| ["USER", "USERNAME"].iter().find_map(|key| named(std::env::var(key).ok())))
        .or_else(home)
        .unwrap_or_else(|| "unknown".to_owned())
}

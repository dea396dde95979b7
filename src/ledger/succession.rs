//! Whether a run's results may replace those in a folder. `grade` and `merge` are held to the same
//! three things: it is the same assignment, the roster is not forgotten, and nobody is dropped.

use super::folder::Ledger;
use super::history::RosterUse;
use crate::error::{Error, Result};
use crate::grade::class::work_sha256;
use crate::intake::briefly;
use crate::lms::ClassEntry;
use crate::points::Points;
use crate::results::{Lateness, Results, Student, SubmissionResult};
use crate::rubric::Rubric;
use crate::text::SafeText;
use std::collections::{BTreeMap, HashSet};

/// Which refusals the user has waived.
#[derive(Clone, Copy)]
pub struct Consent {
    pub allow_drop: bool,
    pub no_roster: bool,
    pub same_assignment: bool,
}

/// What is to replace a folder's results, whether or not it has been graded yet.
pub struct Successor<'a> {
    title: &'a str,
    /// The id and the title of each problem.
    problem_names: HashSet<&'a str>,
    students: BTreeMap<&'a str, IncomingStudent<'a>>,
    replaced_ids: HashSet<&'a str>,
}

struct IncomingStudent<'a> {
    student: &'a Student,
    late: Option<&'a Lateness>,
    may_have_work: bool,
    work: IncomingWork<'a>,
}

enum IncomingWork<'a> {
    /// Read only when its hash is asked for, which is seldom.
    Found(&'a ClassEntry),
    Graded(&'a SubmissionResult),
}

impl<'a> Successor<'a> {
    pub fn found(rubric: &'a Rubric, entries: &[&'a ClassEntry]) -> Self {
        let mut students = BTreeMap::new();
        for &entry in entries {
            let incoming = IncomingStudent {
                student: &entry.student,
                late: entry.late.as_ref(),
                may_have_work: entry.may_have_work() || entry.student.submitted_by.is_some(),
                work: IncomingWork::Found(entry),
            };
            students.insert(entry.id.as_str(), incoming);
        }
        let problem_names =
            rubric.problems.iter().flat_map(|one| [&*one.id, &*one.title]).collect();
        Self { title: &rubric.title, problem_names, students, replaced_ids: HashSet::new() }
    }

    pub fn graded(results: &'a Results) -> Self {
        let mut students = BTreeMap::new();
        for result in &results.submissions {
            let incoming = IncomingStudent {
                student: &result.student,
                late: result.late.as_ref(),
                may_have_work: result.has_own_work() || result.student.submitted_by.is_some(),
                work: IncomingWork::Graded(result),
            };
            students.insert(result.id.as_str(), incoming);
        }
        let problem_names = problem_names(results);
        Self { title: &results.title, problem_names, students, replaced_ids: HashSet::new() }
    }

    /// Names the ids whose work a roster has only moved to other ids.
    pub fn replacing(self, ids: &'a [String]) -> Self {
        Self { replaced_ids: ids.iter().map(String::as_str).collect(), ..self }
    }

    /// The earlier results, less any that were under an id that a first roster has replaced.
    fn earlier<'l>(&self, ledger: &'l Ledger) -> Vec<&'l SubmissionResult> {
        let mut results: Vec<_> = ledger.previous.iter().flat_map(|all| &all.submissions).collect();
        if !ledger.history.has_roster() {
            results.retain(|old| !self.replaced_ids.contains(old.id.as_str()));
        }
        results
    }

    /// `roster` is what the new results are graded with.
    pub fn check(&self, ledger: &Ledger, roster: &RosterUse, consent: Consent) -> Result<()> {
        let Some(previous) = &ledger.previous else { return Ok(()) };
        if !consent.same_assignment {
            self.check_assignment(ledger, previous)?;
        }
        if !consent.no_roster {
            self.check_roster(ledger, previous, roster)?;
        }
        if !consent.allow_drop {
            refuse_to_drop(ledger, "drop these students from", &self.leaving(ledger))?;
        }
        self.check_work_stays(ledger, consent)
    }

    /// Refuses if a student who stays would lose their work, or have what `--add` gave replaced.
    pub fn check_work_stays(&self, ledger: &Ledger, consent: Consent) -> Result<()> {
        if consent.allow_drop {
            return Ok(());
        }
        let mut ids = Vec::new();
        for old in self.earlier(ledger).into_iter().filter(|old| old.has_own_work()) {
            let Some(new) = self.students.get(old.id.as_str()) else { continue };
            let was_added = ledger.history.added.contains(&old.id);
            if !new.may_have_work || (was_added && self.work_of(&old.id)? != old.work_sha256()) {
                ids.push(old.id.as_str());
            }
        }
        refuse_to_drop(ledger, "drop the work that these students have in", &ids)
    }

    fn leaving<'l>(&self, ledger: &'l Ledger) -> Vec<&'l str> {
        let mut other_keys = HashSet::new();
        for IncomingStudent { student, .. } in self.students.values() {
            other_keys.extend(student.other_ids.iter().chain(&student.email));
        }
        let mut ids = Vec::new();
        for old in self.earlier(ledger) {
            // Someone known only from the roster takes the download's id when their work arrives.
            let is_renamed = !old.has_own_work() && other_keys.contains(&old.id);
            if !is_renamed && !self.students.contains_key(old.id.as_str()) {
                ids.push(old.id.as_str());
            }
        }
        ids
    }

    /// The hash of what is graded for `id`, which a partner may have handed in.
    fn work_of(&self, id: &str) -> Result<String> {
        let submitter = self.students.get(id).map_or(id, |one| one.student.submitter(id));
        match self.students.get(submitter).map(|one| &one.work) {
            Some(IncomingWork::Found(entry)) => work_sha256(entry),
            Some(IncomingWork::Graded(result)) => Ok(result.work_sha256().to_owned()),
            None => Ok(String::new()),
        }
    }

    fn check_assignment(&self, ledger: &Ledger, previous: &Results) -> Result<()> {
        // With no marks and no roster, nothing of one assignment can reach the other.
        if !(ledger.has_marks || ledger.history.has_roster())
            || !self.is_another_assignment(previous)?
        {
            return Ok(());
        }
        Err(Error::usage(format_args!(
            "{} holds another assignment, \"{}\", whose marks and roster must not count for \"{}\". \
             Give --out a new folder, or pass --same-assignment if the two are one",
            ledger.folder.display(),
            SafeText::line(&previous.title, 200),
            SafeText::line(self.title, 200)
        )))
    }

    /// An edit may change the title, or every problem, or meet new work from everyone. Another
    /// assignment does at least two of these.
    fn is_another_assignment(&self, previous: &Results) -> Result<bool> {
        let old_problems = problem_names(previous);
        let has_new_title = previous.title != self.title;
        let has_new_problems = !old_problems.is_empty()
            && !self.problem_names.is_empty()
            && old_problems.is_disjoint(&self.problem_names);
        if has_new_title == has_new_problems {
            return Ok(has_new_title);
        }
        let mut had_work = false;
        for old in previous.submissions.iter().filter(|old| !old.work_sha256().is_empty()) {
            if self.work_of(&old.id)? == old.work_sha256() {
                return Ok(false);
            }
            had_work = true;
        }
        Ok(had_work)
    }

    fn check_roster(&self, ledger: &Ledger, previous: &Results, roster: &RosterUse) -> Result<()> {
        let why = match (&ledger.history.roster, roster) {
            (RosterUse::Used { .. }, RosterUse::Unused) => "was graded with a roster".to_owned(),
            (RosterUse::Unknown, RosterUse::Unused) => {
                let mut ids = Vec::new();
                for old in &previous.submissions {
                    if self.shows_a_roster(old)? {
                        ids.push(&old.id);
                    }
                }
                if ids.is_empty() {
                    return Ok(());
                }
                format!("seems to have had a roster, which bears on {}", briefly(&ids))
            }
            _ => return Ok(()),
        };
        Err(roster_refusal(ledger, &why))
    }

    /// For a folder with no history: whether `old` holds something that the download does not give.
    fn shows_a_roster(&self, old: &SubmissionResult) -> Result<bool> {
        let Some(new) = self.students.get(old.id.as_str()) else { return Ok(!old.has_own_work()) };
        let (was, is) = (&old.student, new.student);
        if (was.name.is_some() && was.name != is.name)
            || (was.email.is_some() && was.email != is.email)
            || was.other_ids.iter().any(|key| !is.other_ids.contains(key))
            || was.partners.iter().any(|id| !is.partners.contains(id))
        {
            return Ok(true);
        }
        if was.submitted_at != is.submitted_at {
            // New work explains a new time.
            return Ok(was.submitted_at.is_some()
                && (is.submitted_at.is_none() || self.work_of(&old.id)? == old.work_sha256()));
        }
        // A lost extension shows only as a greater penalty.
        Ok(penalty(new.late) > penalty(old.late.as_ref()))
    }
}

fn penalty(late: Option<&Lateness>) -> Points {
    late.map_or(Points::ZERO, |late| late.penalty)
}

fn problem_names(results: &Results) -> HashSet<&str> {
    let problems = results.fullest().into_iter().flat_map(|result| &result.problems);
    problems.flat_map(|problem| [&*problem.id, &*problem.title]).collect()
}

pub fn roster_refusal(ledger: &Ledger, why: &str) -> Error {
    Error::usage(format_args!(
        "{} {why}. Give it to `grade` as --roster FILE, or pass --no-roster to do without",
        ledger.folder.display()
    ))
}

fn refuse_to_drop(ledger: &Ledger, what: &str, ids: &[&str]) -> Result<()> {
    if ids.is_empty() {
        return Ok(());
    }
    let mut added = ids.to_vec();
    added.retain(|id| ledger.history.added.contains(*id));
    let advice = if added.is_empty() {
        "To add late work to a graded class, use `grade --add`".to_owned()
    } else {
        format!(
            "The work of {} came by --add: put it in the class, or add it again afterwards",
            briefly(&added)
        )
    };
    Err(Error::usage(format_args!(
        "this would {what} {}: {}. Pass --allow-drop if that is meant. {advice}",
        ledger.folder.display(),
        briefly(ids)
    )))
}

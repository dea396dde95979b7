//! `grade --add`: chooses whose work joins a graded class, so that nobody else's result changes.

use crate::error::{Error, Result};
use crate::grade::class::work_sha256;
use crate::intake::{Work, briefly};
use crate::ledger::{self, ChosenRoster, Consent, Ledger, RosterUse};
use crate::lms::{self, Class, ClassEntry, GradedFolder};
use crate::results::{Results, SubmissionResult};
use crate::rubric::Rubric;
use std::collections::{BTreeMap, HashSet};
use std::path::Path;

type ResultsById<'a> = BTreeMap<&'a str, &'a SubmissionResult>;

/// A class of only those who are to be graded now.
pub fn read(
    ledger: &Ledger,
    rubric: &Rubric,
    path: &Path,
    roster: &ChosenRoster,
    consent: Consent,
) -> Result<Class> {
    let results = ledger.class_to_add_to()?;
    if results.rubric_sha256 != rubric.hash {
        return Err(Error::usage(format_args!(
            "the rubric has changed since {} was graded, and a class is marked by one rubric. \
             Grade the whole class again, and then add",
            ledger.path().display()
        )));
    }
    if ledger.history.roster == RosterUse::Unknown
        && roster.file.is_none()
        && !consent.no_roster
        && (rubric.late.is_some() || results.submissions.iter().any(has_partners))
    {
        return Err(ledger::roster_refusal(ledger, "does not record whether it had a roster"));
    }
    let graded = GradedFolder { path: ledger.path(), results, keeps_teams: !roster.is_new };
    let mut class = lms::read_addition(path, rubric, roster.file.as_ref(), &graded)?;
    let chosen = choose(&class.entries, &results.by_id(), path, &mut class.notices)?;
    class.entries.retain(|entry| chosen.contains(entry.student.submitter(&entry.id)));
    if roster.is_new {
        let notice = "This roster was applied only to those added. A regrade applies it to all.";
        class.notices.push(notice.to_owned());
    }
    Ok(class)
}

fn has_partners(result: &SubmissionResult) -> bool {
    !result.student.partners.is_empty()
}

/// The ids whose work is to be graded. Work that is there already is replaced only when it is all
/// that was given, since a whole new download may hold others' resubmissions too.
fn choose(
    entries: &[ClassEntry],
    earlier: &ResultsById,
    path: &Path,
    notices: &mut Vec<String>,
) -> Result<HashSet<String>> {
    let mut handed_in = Vec::new();
    for entry in entries.iter().filter(|entry| entry.may_have_work()) {
        let sha256 = work_sha256(entry)?;
        if !sha256.is_empty() {
            handed_in.push((entry, sha256));
        }
    }
    if handed_in.is_empty() {
        return Err(Error::usage(format_args!("{} holds no work to add", path.display())));
    }
    let mut chosen = Vec::new();
    let mut passed_over = Vec::new();
    for (entry, sha256) in &handed_in {
        let old = earlier.get(entry.id.as_str());
        let is_unchanged = old.is_some_and(|old| is_graded_as(old, entry, sha256));
        if handed_in.len() > 1 && team_results(entry, earlier).any(|old| old.has_own_work()) {
            passed_over.extend((!is_unchanged).then_some(&entry.id));
            continue;
        }
        check_touches_nobody_else(entry, earlier)?;
        if let Some(old) = old.filter(|old| old.has_own_work() && !is_unchanged) {
            notices.push(replacement_notice(old, entry));
        }
        chosen.push(entry.id.clone());
    }
    if !passed_over.is_empty() {
        let sentence = format!(
            "{} has other work for {} than was graded. Add each alone to replace it, or grade the \
             whole class again",
            path.display(),
            briefly(&passed_over)
        );
        if chosen.is_empty() {
            return Err(Error::usage(format_args!("there is nobody new to add. {sentence}")));
        }
        notices.push(format!("Left as they were: {sentence}."));
    }
    notices.push(match chosen.as_slice() {
        [] => "All of this work is in the class already.".to_owned(),
        ids => format!("Adding {}.", briefly(ids)),
    });
    Ok(chosen.into_iter().collect())
}

fn replacement_notice(old: &SubmissionResult, entry: &ClassEntry) -> String {
    let mut notice = format!("This replaces the work that {} had in the class.", entry.id);
    if old.student.submitted_at.is_some() && old.student.submitted_at == entry.student.submitted_at
    {
        notice += " It has the same time as that work. Correct the roster if it came later.";
    }
    notice
}

/// A partner's new files show only as a flag, when they are not the ones that are graded.
fn is_graded_as(old: &SubmissionResult, entry: &ClassEntry, sha256: &str) -> bool {
    let is_same_work = match old.refusal() {
        Some(_) if old.refused.is_none() => matches!(entry.load(), Ok(Work::Refused(_))),
        _ => old.work_sha256() == sha256,
    };
    is_same_work && entry.flags.iter().all(|flag| old.flags.iter().any(|was| was.kind == flag.kind))
}

/// What the folder holds for a student and their partners.
fn team_results<'a>(
    entry: &'a ClassEntry,
    earlier: &'a ResultsById,
) -> impl Iterator<Item = &'a SubmissionResult> {
    let team = [&entry.id].into_iter().chain(&entry.student.partners);
    team.filter_map(|id| earlier.get(id.as_str()).copied())
}

fn check_touches_nobody_else(entry: &ClassEntry, earlier: &ResultsById) -> Result<()> {
    let is_in_team = |id: &String| *id == entry.id || entry.student.partners.contains(id);
    let mut touched = Vec::new();
    for old in team_results(entry, earlier) {
        if old.id != entry.id && old.has_own_work() {
            touched.push(&old.id);
        }
        touched.extend(old.student.partners.iter().filter(|id| !is_in_team(id)));
    }
    if touched.is_empty() {
        return Ok(());
    }
    Err(Error::usage(format_args!(
        "adding {} would change the result of their partner {}. Put the work in the class, and \
         grade the whole class again",
        entry.id,
        briefly(&touched)
    )))
}

/// Completes the results of those added with everyone else's, as they were.
pub fn include_the_rest(results: &mut Results, earlier: &Results) {
    let added: HashSet<String> = results.submissions.iter().map(|one| one.id.clone()).collect();
    let rest = earlier.submissions.iter().filter(|old| !added.contains(&old.id));
    results.submissions.extend(rest.cloned());
    results.unassigned.extend_from_slice(&earlier.unassigned);
    results.unassigned.sort();
    results.unassigned.dedup();
}

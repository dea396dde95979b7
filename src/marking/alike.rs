//! Finds who else has the same evidence, so that one ruling can be given to them all.

use super::subject::MarkSubject;
use crate::points::Points;
use crate::report::alike::{comparable_failure, without_places};
use crate::results::{FlagKind, Results, SubmissionResult};
use crate::text::SafeText;
use crate::{ledger, score};

/// One thing that a marker is shown, less the file names and line numbers in it.
#[derive(PartialEq)]
enum EvidencePart<'a> {
    Flag { kind: FlagKind, reason: SafeText },
    Scores { automatic: Option<Points>, suggested: Option<Points> },
    Deduction { reason: SafeText },
    Group { id: &'a str, passed: usize, cases: usize },
    Failure(SafeText),
    Excerpt { text: &'a SafeText, result: Option<&'a SafeText> },
    WholeSource { sha256: &'a str },
}

/// The same problem of each other team that has the same evidence and no standing mark for it.
pub fn others_alike<'a>(subject: MarkSubject, results: &'a Results) -> Vec<MarkSubject<'a>> {
    // Work that could not be read is no evidence, so it is like no other.
    if subject.result.sha256.is_empty() {
        return Vec::new();
    }
    let wanted = evidence(subject);
    let team = ledger::team(subject.result);
    let mut others = Vec::new();
    for result in &results.submissions {
        if team.contains(&result.id) || !has_own_graded_work(result) {
            continue;
        }
        let Ok(other) = MarkSubject::within(result, subject.problem_id()) else { continue };
        if !score::is_standing(other.ruling()) && evidence(other) == wanted {
            others.push(other);
        }
    }
    others
}

/// A partner's entry repeats another's, and gets that one's mark.
fn has_own_graded_work(result: &SubmissionResult) -> bool {
    result.student.submitted_by.is_none() && result.error.is_none() && !result.sha256.is_empty()
}

/// Equal for two subjects only when a marker would be shown the same for both.
fn evidence(subject: MarkSubject<'_>) -> Vec<EvidencePart<'_>> {
    let result = subject.result;
    let mut parts = Vec::new();
    for flag in subject.flags() {
        let reason = without_places(&flag.reason, result);
        parts.push(EvidencePart::Flag { kind: flag.kind, reason });
    }
    let Some(problem) = subject.problem else { return parts };
    parts.push(EvidencePart::Scores { automatic: problem.automatic, suggested: problem.suggested });
    for deduction in &problem.deductions {
        parts.push(EvidencePart::Deduction { reason: without_places(&deduction.reason, result) });
    }
    for group in &problem.groups {
        parts.push(EvidencePart::Group { id: &group.id, passed: group.passed, cases: group.cases });
        for failure in &group.failures {
            parts.push(EvidencePart::Failure(comparable_failure(failure, result)));
        }
    }
    if let Some(manual) = &problem.manual {
        for excerpt in &manual.excerpts {
            let (text, result) = (&excerpt.text, excerpt.result.as_ref());
            parts.push(EvidencePart::Excerpt { text, result });
        }
        // With nothing picked out, the marker reads all of the source.
        if manual.excerpts.is_empty() {
            parts.push(EvidencePart::WholeSource { sha256: &result.sha256 });
        }
    }
    parts
}

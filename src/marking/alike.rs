//! Finds who else has the same evidence, so that one ruling can be given to them all.

use super::subject::MarkSubject;
use crate::points::Points;
use crate::report::alike::{comparable_failure, without_places};
use crate::results::{FlagKind, Results, SubmissionResult};
use crate::text::SafeText;
use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

/// One thing that a marker is shown, less the file names and line numbers in it.
#[derive(Hash)]
enum EvidencePart<'a> {
    Flag { kind: FlagKind, reason: SafeText },
    Scores { automatic: Option<Points>, suggested: Option<Points> },
    Deduction { reason: SafeText },
    Group { id: &'a str, passed: usize, cases: usize },
    Failure(SafeText),
    Excerpt { text: &'a SafeText, result: Option<&'a SafeText> },
    WholeSource { sha256: &'a str },
}

/// Positions in the results, by a hash of their evidence on one problem. Marks do not change it.
pub struct EvidenceIndex(HashMap<u64, Vec<usize>>);

impl EvidenceIndex {
    pub fn new(results: &Results, problem: Option<&str>) -> Self {
        let mut index: HashMap<u64, Vec<usize>> = HashMap::new();
        for (position, result) in results.submissions.iter().enumerate() {
            if has_own_graded_work(result)
                && let Ok(subject) = MarkSubject::within(result, problem)
            {
                index.entry(evidence_hash(subject)).or_default().push(position);
            }
        }
        Self(index)
    }

    /// The same problem of each other team that has the same evidence.
    pub fn others<'a>(&self, subject: MarkSubject, results: &'a Results) -> Vec<MarkSubject<'a>> {
        // Work that could not be read is no evidence, so it is like no other.
        if subject.result.sha256.is_empty() {
            return Vec::new();
        }
        let submitter = subject.result.student.submitter(&subject.result.id);
        let positions = self.0.get(&evidence_hash(subject)).into_iter().flatten();
        let others = positions.filter_map(|position| results.submissions.get(*position));
        let others = others.filter(|result| result.id != submitter);
        others.filter_map(|result| MarkSubject::within(result, subject.problem_id()).ok()).collect()
    }
}

fn evidence_hash(subject: MarkSubject) -> u64 {
    let mut hasher = DefaultHasher::new();
    evidence(subject).hash(&mut hasher);
    hasher.finish()
}

/// A partner's entry repeats another's, and gets that one's mark.
fn has_own_graded_work(result: &SubmissionResult) -> bool {
    result.student.submitted_by.is_none() && result.error.is_none() && !result.sha256.is_empty()
}

/// Equal for two subjects only when a marker would be shown the same for both.
fn evidence(subject: MarkSubject<'_>) -> Vec<EvidencePart<'_>> {
    let result = subject.result;
    let mut parts = Vec::new();
    for flag in subject.doubts() {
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
            parts.push(EvidencePart::WholeSource { sha256: result.graded_sha256() });
        }
    }
    parts
}

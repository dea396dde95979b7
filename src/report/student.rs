//! What a student may see of their own result: every score, and nothing of hidden cases, of the
//! marking guide or of any other person.
//!
//! This file is the list of what may be shown. Each result type is built anew here, field by
//! field, and never cloned or finished with `..`. So a field that is added to one reaches no
//! student, and does not compile, until someone decides here what a student gets of it.

use super::view::ResultView;
use super::visible::{WITHHELD, findings_for_student, settled_for_student};
use crate::results::{
    Adjustment, AdoptedMend, AppliedItem, CodeNote, Deduction, Evidence, Excerpt, Failure,
    FileDiff, FileRecord, Flag, FlagKind, GroupResult, ItemStart, Lateness, Location, ManualItem,
    MarkerComment, ProblemResult, Ruling, SettledFlag, Student, SubmissionResult,
};
use crate::text::SafeText;
use std::ops::Deref;

/// A fault's own words may be a student's code's, from a hidden case.
const GRADER_FAILED: &str =
    "The grader failed, which costs no points. Staff must grade this again.";

/// A result that holds only what its student may see. Only [`view`] makes one.
pub struct StudentView(SubmissionResult);

impl Deref for StudentView {
    type Target = SubmissionResult;

    fn deref(&self) -> &SubmissionResult {
        &self.0
    }
}

impl ResultView for StudentView {}

pub fn view(result: &SubmissionResult) -> StudentView {
    let who = &result.student;
    let mut repairs = result.repairs.clone();
    repairs.retain(|repair| !names_a_partner(repair, who));
    StudentView(SubmissionResult {
        id: result.id.clone(),
        status: result.status,
        score: result.score,
        pending: result.pending,
        max: result.max,
        student: student(who),
        late: result.late.as_ref().map(lateness),
        error: result.error.as_ref().map(|_| GRADER_FAILED.into()),
        flags: flags(&result.flags, who),
        settled: result.settled.iter().filter_map(|own| settled(own, who)).collect(),
        ruling: result.ruling.as_ref().map(ruling),
        adjustment: result.adjustment.as_ref().map(adjustment),
        mend: result.mend.as_ref().map(mend),
        comments: result.comments.iter().map(comment).collect(),
        repairs,
        sha256: result.sha256.clone(),
        refused: None,
        files: result.files.iter().map(file_record).collect(),
        problems: result.problems.iter().map(|whole| problem(whole, who)).collect(),
    })
}

/// For a course that shows its hidden cases once the work is in. All else stays private.
pub fn view_with_hidden_cases(result: &SubmissionResult) -> StudentView {
    let mut opened = result.clone();
    for problem in &mut opened.problems {
        problem.visible = None;
        problem.groups.iter_mut().for_each(|group| group.hidden = false);
    }
    view(&opened)
}

fn student(student: &Student) -> Student {
    Student {
        name: student.name.clone(),
        email: student.email.clone(),
        section: student.section.clone(),
        other_ids: student.other_ids.clone(),
        partners: Vec::new(),
        submitted_by: None,
        attempt: student.attempt.clone().filter(|attempt| !names_a_partner(attempt, student)),
        submitted_at: student.submitted_at,
    }
}

fn lateness(late: &Lateness) -> Lateness {
    Lateness { penalty: late.penalty, reason: late.reason.clone() }
}

fn file_record(file: &FileRecord) -> FileRecord {
    FileRecord { path: file.path.clone(), sha256: file.sha256.clone() }
}

fn ruling(ruling: &Ruling) -> Ruling {
    Ruling {
        points: ruling.points,
        reason: ruling.reason.clone(),
        author: SafeText::default(),
        date: ruling.date.clone(),
        stale: ruling.stale,
        items: ruling.items.iter().map(applied_item).collect(),
        start: ruling.start.map(item_start),
        earlier: Vec::new(),
    }
}

fn item_start(start: ItemStart) -> ItemStart {
    ItemStart { points: start.points, given: start.given, includes: start.includes }
}

fn applied_item(item: &AppliedItem) -> AppliedItem {
    AppliedItem {
        id: item.id.clone(),
        points: item.points,
        text: item.text.clone(),
        at: places(&item.at),
        authors: Vec::new(),
    }
}

fn comment(comment: &MarkerComment) -> MarkerComment {
    MarkerComment {
        id: comment.id.clone(),
        text: comment.text.clone(),
        at: comment.at.as_ref().map(place),
        author: SafeText::default(),
        date: comment.date.clone(),
    }
}

fn mend(mend: &AdoptedMend) -> AdoptedMend {
    let diff = |diff: &FileDiff| FileDiff { path: diff.path.clone(), lines: diff.lines.clone() };
    AdoptedMend {
        deduction: mend.deduction,
        reason: mend.reason.clone(),
        author: SafeText::default(),
        date: mend.date.clone(),
        sha256: mend.sha256.clone(),
        diffs: mend.diffs.iter().map(diff).collect(),
        unmended: Vec::new(),
    }
}

fn adjustment(adjustment: &Adjustment) -> Adjustment {
    Adjustment {
        points: adjustment.points,
        reason: adjustment.reason.clone(),
        author: SafeText::default(),
        date: adjustment.date.clone(),
        stale: adjustment.stale,
    }
}

fn problem(problem: &ProblemResult, who: &Student) -> ProblemResult {
    let found = findings_for_student(problem);
    ProblemResult {
        id: problem.id.clone(),
        title: problem.title.clone(),
        score: problem.score,
        max: problem.max,
        extra: problem.extra,
        automatic: problem.automatic,
        suggested: problem.suggested,
        untested: problem.untested,
        deductions: found.deductions.iter().map(deduction).collect(),
        flags: flags(&found.flags, who),
        settled: settled_for_student(problem).iter().filter_map(|own| settled(own, who)).collect(),
        evidence: found.evidence.iter().map(evidence).collect(),
        hints: found.hints,
        notes: problem.notes.iter().map(code_note).collect(),
        minimal_failure: problem.minimal_failure.as_ref().map(failure),
        manual: problem.manual.as_ref().map(manual_item),
        ruling: problem.ruling.as_ref().map(ruling),
        comments: problem.comments.iter().map(comment).collect(),
        groups: problem.groups.iter().map(group).collect(),
        visible: None,
    }
}

fn group(group: &GroupResult) -> GroupResult {
    let mut shown = GroupResult {
        id: group.id.clone(),
        title: group.title.clone(),
        score: group.score,
        max: group.max,
        hidden: group.hidden,
        passed: 0,
        cases: 0,
        notes: Vec::new(),
        failures: Vec::new(),
    };
    if !group.hidden {
        shown.passed = group.passed;
        shown.cases = group.cases;
        shown.notes = group.notes.clone();
        shown.failures = group.failures.iter().map(failure).collect();
    }
    shown
}

fn failure(failure: &Failure) -> Failure {
    Failure {
        cause: failure.cause,
        cases: failure.cases,
        message: failure.message.clone(),
        expected: failure.expected.clone(),
        actual: failure.actual.clone(),
        diff: failure.diff.clone(),
        at: places(&failure.at),
        advice: failure.advice.clone(),
        printed: failure.printed.clone(),
    }
}

fn deduction(deduction: &Deduction) -> Deduction {
    Deduction {
        rule: deduction.rule,
        points: deduction.points,
        reason: deduction.reason.clone(),
        at: places(&deduction.at),
    }
}

fn evidence(evidence: &Evidence) -> Evidence {
    Evidence { rule: evidence.rule, reason: evidence.reason.clone(), at: places(&evidence.at) }
}

fn code_note(note: &CodeNote) -> CodeNote {
    CodeNote { message: note.message.clone(), at: place(&note.at) }
}

fn manual_item(manual: &ManualItem) -> ManualItem {
    ManualItem {
        guide: String::new(),
        start: manual.start,
        excerpts: manual.excerpts.iter().map(excerpt).collect(),
    }
}

fn excerpt(excerpt: &Excerpt) -> Excerpt {
    Excerpt { at: place(&excerpt.at), text: excerpt.text.clone(), result: excerpt.result.clone() }
}

fn places(at: &[Location]) -> Vec<Location> {
    at.iter().map(place).collect()
}

fn place(at: &Location) -> Location {
    Location { file: at.file.clone(), line: at.line, cell: at.cell }
}

fn flags(flags: &[Flag], who: &Student) -> Vec<Flag> {
    flags.iter().filter_map(|whole| flag(whole, who)).collect()
}

fn settled(settled: &SettledFlag, who: &Student) -> Option<SettledFlag> {
    Some(SettledFlag { flag: flag(&settled.flag, who)?, cost: settled.cost })
}

fn flag(flag: &Flag, who: &Student) -> Option<Flag> {
    let shown = Flag {
        kind: flag.kind,
        reason: flag.reason.clone(),
        at: places(&flag.at),
        suggested: flag.suggested,
    };
    let withheld = Flag::new(flag.kind, WITHHELD);
    match flag.kind {
        // Fixed sentences, and facts about the student's own code and visible cases.
        FlagKind::Submitter
        | FlagKind::Candidates
        | FlagKind::NearMiss
        | FlagKind::Undecided
        | FlagKind::Slow
        | FlagKind::NoMain
        | FlagKind::LateError
        | FlagKind::PromptOrder
        | FlagKind::ExtraPrompts
        | FlagKind::Presentation
        | FlagKind::Slip
        | FlagKind::SecondCall
        | FlagKind::LeftOut
        | FlagKind::Encoding
        | FlagKind::NewerVersion
        | FlagKind::Rule(_) => Some(shown),
        // Likewise, but they may end by telling staff how to settle them.
        FlagKind::Late | FlagKind::ExitCode | FlagKind::LargeAnswer => {
            Some(match flag.reason.rsplit_once(". ") {
                Some((facts, advice)) if advice.contains("settle") => {
                    Flag { reason: format!("{facts}.").into(), ..shown }
                }
                _ => shown,
            })
        }
        // These quote an upload's name or its opening comment, which may be a partner's.
        FlagKind::Refused
        | FlagKind::Unread
        | FlagKind::Attempt
        | FlagKind::Names
        | FlagKind::OverlookedFiles => {
            Some(if names_a_partner(&flag.reason, who) { withheld } else { shown })
        }
        // These are about other students, and name them.
        FlagKind::Partners | FlagKind::Roster => Some(withheld),
        // This one is between markers. The ruling's own `stale` tells the student.
        FlagKind::StaleMark => None,
    }
}

/// Whether a partner's id is a word of the text, as in "left out the same files from bo".
///
/// This is the one search of text. Repairs, attempts and reasons are stored as sentences, with no
/// field for whom they name, and an LMS puts the sender's id into the names of files.
fn names_a_partner(text: &str, student: &Student) -> bool {
    student.partners.iter().chain(&student.submitted_by).any(|id| has_word(text, id))
}

fn has_word(text: &str, word: &str) -> bool {
    for (start, _) in text.match_indices(word) {
        let before = &text[..start];
        let after = &text[start + word.len()..];
        if !before.ends_with(char::is_alphanumeric) && !after.starts_with(char::is_alphanumeric) {
            return true;
        }
    }
    false
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_other_student_is_named() {
        let attempt = Some("the working tree at bo-fixes".into());
        let shown = view(&SubmissionResult {
            student: Student { partners: vec!["bo".into()], attempt, ..Student::default() },
            repairs: vec!["left out the same files from bo".into(), "renamed board.txt".into()],
            flags: vec![
                Flag::new(FlagKind::Roster, "may be meant for cyd"),
                Flag::new(FlagKind::Refused, "bo.zip is corrupt"),
                Flag::new(FlagKind::Unread, "extra.zip is corrupt"),
            ],
            ..SubmissionResult::default()
        });
        let text = serde_json::to_string(&*shown).unwrap();
        assert!(!has_word(&text, "bo") && !text.contains("cyd"), "{text}");
        assert!(text.contains("board.txt") && text.contains("extra.zip"), "{text}");
    }
}

//! What a student may see of their own result.

use crate::results::FlagKind;
use crate::results::{
    Cause, Failure, Flag, GroupResult, ProblemResult, Ruling, Student, SubmissionResult,
};

/// Flags whose reasons name other students.
const NAMING_OTHERS: [FlagKind; 2] = [FlagKind::Partners, FlagKind::Roster];
const WITHHELD: &str = "A person will look at this.";

/// The result with nothing of hidden cases, of the marking guide or of any other person.
/// Every score stays as it is.
pub fn view(result: &SubmissionResult) -> SubmissionResult {
    let mut shown = result.clone();
    hide_others(&mut shown);
    hide_marker(&mut shown.ruling, &mut shown.flags);
    for problem in &mut shown.problems {
        hide_marker(&mut problem.ruling, &mut problem.flags);
        hide_cases(problem);
        if let Some(manual) = &mut problem.manual {
            manual.guide.clear();
        }
    }
    shown
}

fn hide_others(result: &mut SubmissionResult) {
    let Student { partners, submitted_by, .. } = &mut result.student;
    let others: Vec<String> =
        std::mem::take(partners).into_iter().chain(submitted_by.take()).collect();
    let names_another = |text: &str| others.iter().any(|id| has_word(text, id));
    result.repairs.retain(|repair| !names_another(repair));
    result.student.attempt.take_if(|attempt| names_another(attempt));
    for flag in &mut result.flags {
        if NAMING_OTHERS.contains(&flag.kind) || names_another(&flag.reason) {
            *flag = Flag::new(flag.kind, WITHHELD);
        }
    }
}

fn has_word(text: &str, word: &str) -> bool {
    text.match_indices(word).any(|(start, _)| {
        let (before, after) = (&text[..start], &text[start + word.len()..]);
        !before.ends_with(char::is_alphanumeric) && !after.starts_with(char::is_alphanumeric)
    })
}

fn hide_marker(ruling: &mut Option<Ruling>, flags: &mut Vec<Flag>) {
    flags.retain(|flag| flag.kind != FlagKind::StaleMark);
    if let Some(ruling) = ruling {
        ruling.author = Default::default();
    }
}

fn hide_cases(problem: &mut ProblemResult) {
    for flag in &mut problem.flags {
        // A misnamed function is a fact about the code, whichever group met it.
        let repeats = |failure: &Failure| {
            failure.cause != Cause::NotFound && flag.reason.contains(failure.message.as_str())
        };
        let told_by = |hidden| {
            let groups = problem.groups.iter().filter(|group| group.hidden == hidden);
            groups.flat_map(|group| &group.failures).any(repeats)
        };
        if told_by(true) && !told_by(false) {
            *flag = Flag::new(flag.kind, WITHHELD);
        }
    }
    for group in problem.groups.iter_mut().filter(|group| group.hidden) {
        *group = GroupResult {
            id: std::mem::take(&mut group.id),
            title: std::mem::take(&mut group.title),
            score: group.score,
            max: group.max,
            hidden: true,
            ..GroupResult::default()
        };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(result: SubmissionResult) -> String {
        serde_json::to_string(&view(&result)).unwrap()
    }

    #[test]
    fn a_hidden_failure_is_not_retold_by_a_flag() {
        let failure = Failure { message: "f(777) gave 1".into(), ..Failure::default() };
        let failures = vec![failure.clone()];
        let problem = |hidden| ProblemResult {
            flags: vec![Flag::new(FlagKind::Undecided, failure.message.clone())],
            groups: vec![GroupResult {
                hidden,
                cases: 1,
                failures: failures.clone(),
                ..Default::default()
            }],
            ..Default::default()
        };
        let of = |hidden| {
            shown(SubmissionResult { problems: vec![problem(hidden)], ..Default::default() })
        };
        assert_eq!(of(false).matches("777").count(), 2);
        assert!(!of(true).contains("777") && of(true).contains("undecided"));
    }

    #[test]
    fn no_other_student_is_named() {
        let text = shown(SubmissionResult {
            student: Student { partners: vec!["bo".into()], ..Student::default() },
            repairs: vec!["left out the same files from bo".into(), "renamed board.txt".into()],
            flags: vec![Flag::new(FlagKind::Roster, "may be meant for cyd")],
            ..Default::default()
        });
        assert!(!has_word(&text, "bo") && !text.contains("cyd"), "{text}");
        assert!(text.contains("board.txt"));
    }
}

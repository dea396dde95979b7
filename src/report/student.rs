//! What a student may see of their own result.

use crate::results::{Flag, GroupResult, ProblemResult, Ruling, Student, SubmissionResult};

/// The rule of the flag that asks a marker to look at a mark again.
pub const STALE_MARK: &str = "stale-mark";

/// The result with nothing of hidden cases, of the marking guide or of any other person.
/// Every score stays as it is.
pub fn view(result: &SubmissionResult) -> SubmissionResult {
    let mut shown = result.clone();
    shown.student = Student { partners: Vec::new(), submitted_by: None, ..shown.student };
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

fn hide_marker(ruling: &mut Option<Ruling>, flags: &mut Vec<Flag>) {
    flags.retain(|flag| flag.rule != STALE_MARK);
    if let Some(ruling) = ruling {
        ruling.author.clear();
    }
}

fn hide_cases(problem: &mut ProblemResult) {
    // The smallest failing input may be a hidden case, but only if one of those fails.
    if problem.groups.iter().any(|group| group.hidden && group.passed < group.cases) {
        problem.minimal_failure = None;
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

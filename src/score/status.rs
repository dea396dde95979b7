//! A submission's total and status, and what in it still waits for a person.

use crate::points::Points;
use crate::results::{ProblemResult, Results, Ruling, Status, SubmissionResult};

/// Derives every final score, `pending` and the status from automatic scores, flags and rulings.
pub fn settle(result: &mut SubmissionResult) {
    let mut earned = None;
    result.pending = result.max;
    for problem in &mut result.problems {
        let ruled = problem.ruling.as_ref().and_then(|ruling| ruling.points);
        problem.score = ruled.or(problem.automatic);
        if let Some(score) = problem.score {
            earned = Some(earned.unwrap_or(Points::ZERO) + score);
            if !problem.extra {
                result.pending = result.pending - problem.tested_points();
            }
        }
    }
    let penalty: Points = result.penalties().sum();
    let adjusted = result.adjustment.as_ref().map_or(Points::ZERO, |own| own.points.0);
    // The penalty stops at 0 first, so that it cannot swallow points that a person adds.
    let after_penalty = earned.map(|earned| (earned - penalty).max(Points::ZERO));
    result.score = after_penalty.map(|score| (score + adjusted).max(Points::ZERO));

    let is_open = has_open_flags(result) || result.problems.iter().any(needs_a_person);
    result.status = match result.status {
        Status::Error if is_open => Status::Error,
        // Missing work has a score only when a person gave one, as for work handed in on paper.
        Status::Missing if result.score.is_none() => Status::Missing,
        _ if is_open => Status::Review,
        _ => Status::Graded,
    };
}

/// Whether the flags on the submission as a whole lack an answer.
pub fn has_open_flags(result: &SubmissionResult) -> bool {
    !result.flags.is_empty() && !is_standing(result.ruling.as_ref())
}

/// Whether a problem has no mark yet, an unanswered flag, or a ruling on other files.
pub fn needs_a_person(problem: &ProblemResult) -> bool {
    let is_doubted = !problem.flags.is_empty() || problem.ruling.is_some();
    problem.score.is_none() || (is_doubted && !is_standing(problem.ruling.as_ref()))
}

/// Whether there is a ruling, and nothing has changed under it.
pub fn is_standing(ruling: Option<&Ruling>) -> bool {
    ruling.is_some_and(|ruling| !ruling.stale)
}

/// Whether every automatic point that could be tested was earned. Extra credit counts only where
/// nothing else was marked.
pub fn lost_nothing(result: &SubmissionResult) -> bool {
    let is_all_extra = result.problems.iter().all(|problem| problem.extra);
    let required = result.problems.iter().filter(|problem| is_all_extra || !problem.extra);
    let mut automatic = required.filter(|problem| problem.manual.is_none());
    automatic.all(|problem| problem.automatic == Some(problem.tested_points()))
}

/// The submissions that have no mark because the grader itself failed.
pub fn grader_failures(results: &Results) -> Vec<&SubmissionResult> {
    results.submissions.iter().filter(|result| result.status == Status::Error).collect()
}

//! Notices points that were lost because a provided file replaced the student's edited copy of it.

use super::opinion::with_runner_for;
use super::problem::GradedProblem;
use crate::error::Result;
use crate::groups::{ProblemRun, run_problem};
use crate::intake::Submission;
use crate::results::{Flag, FlagKind};
use crate::run::Runner;
use crate::text::count;

const MOST_NAMED: usize = 5;

/// Runs the problem again with the edits. Most are harmless, such as a line that prints, and only
/// those with which more cases pass are worth a person's time.
pub fn check(
    runner: &mut Runner,
    submission: &Submission,
    graded: &mut GradedProblem,
) -> Result<()> {
    let run = &graded.run;
    let mut names = Vec::new();
    for copy in run.groups.iter().flat_map(|own| runner.code().replaced_for(own.group.target.id)) {
        if copy.is_edited && names.len() < MOST_NAMED && !names.contains(&copy.shown()) {
            names.push(copy.shown());
        }
    }
    if names.is_empty() || run.verdicts().all(|verdict| verdict.passed()) {
        return Ok(());
    }
    let edited = Submission { keeps_edited_copies: true, ..submission.clone() };
    let with_edits = with_runner_for(runner, &edited, |runner| run_problem(runner, run.problem))?;
    let doubt = |before: &ProblemRun, after: &ProblemRun| {
        let passed = |run: &ProblemRun| run.verdicts().filter(|verdict| verdict.passed()).count();
        let gained = passed(after).checked_sub(passed(before)).filter(|gained| *gained > 0)?;
        let reason = format!(
            "The edits to {} were left out, as the course provides that. With them, {} would pass.",
            names.join(" and "),
            count(gained, "more case")
        );
        Some(Flag::new(FlagKind::LeftOut, reason))
    };
    graded.result.flags.extend(doubt(run, &with_edits));
    if let Some(visible) = &mut graded.result.visible {
        visible
            .flags
            .extend(doubt(&run.without_hidden_cases(), &with_edits.without_hidden_cases()));
    }
    Ok(())
}

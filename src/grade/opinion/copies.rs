//! Grades mended copies of a submission. Each copy starts from the one before, so a method that is
//! both misnamed and not static takes two.

use super::forgiving;
use super::trouble::{Trouble, first_trouble};
use crate::coach::Coach;
use crate::error::Result;
use crate::grade::problem::{GradedProblem, grade_problem};
use crate::grade::second_call;
use crate::groups::{ProblemRun, Verdict};
use crate::intake::Submission;
use crate::observation::ObstacleKind;
use crate::results::{Flag, FlagKind};
use crate::run::Runner;

const MOST_COPIES: usize = 4;
/// Of the mends for one trouble. A bracket may fit in several places, with different meanings.
const MOST_TRIED: usize = 4;

pub struct GradedCopy<'a> {
    /// What was put right since the copy before.
    pub mended: Flag,
    /// Whether a hidden case led to this mend or an earlier one. A student is then told no detail.
    pub follows_hidden_case: bool,
    pub graded: GradedProblem<'a>,
}

struct TriedCopy<'a> {
    submission: Submission,
    mended: Flag,
    graded: GradedProblem<'a>,
}

pub fn graded_copies<'a>(
    coach: &Coach,
    runner: &mut Runner,
    submission: &Submission,
    original: &GradedProblem<'a>,
) -> Result<Vec<GradedCopy<'a>>> {
    let mut copies: Vec<GradedCopy> = Vec::new();
    let mut latest: Option<Submission> = None;
    let mut leading_somewhere = 0;
    let mut trouble = first_trouble(runner, &original.run, true)?;
    while let Some(found) = trouble.take().filter(|_| copies.len() < MOST_COPIES) {
        let before = copies.last().map_or(original, |copy| &copy.graded);
        let (group, case) = found.case;
        let follows_hidden_case = before.run.groups[group].group.hidden
            || copies.iter().any(|copy| copy.follows_hidden_case);
        let files = latest.as_ref().unwrap_or(submission);
        let Some(best) = best_copy(coach, runner, files, &before.run, found)? else { break };
        let tries_slips = copies
            .iter()
            .map(|copy| &copy.mended)
            .chain([&best.mended])
            .all(|flag| flag.kind != FlagKind::Slip);
        trouble = with_runner_for(runner, &best.submission, |runner| {
            first_trouble(runner, &best.graded.run, tries_slips)
        })?;
        let runs =
            best.graded.run.groups[group].verdicts().nth(case).is_some_and(Verdict::ran_code);
        if runs || best.mended.kind == FlagKind::Slip {
            leading_somewhere = copies.len() + 1;
        }
        copies.push(GradedCopy { mended: best.mended, follows_hidden_case, graded: best.graded });
        latest = Some(best.submission);
    }
    // The right name is of no use to a function that has other types as well.
    copies.truncate(leading_somewhere);
    // Nobody need be asked about a slip in code that would earn nothing more without it.
    if let [only] = &copies[..]
        && only.mended.kind == FlagKind::Slip
        && only.graded.result.flags.is_empty()
        && only.graded.result.automatic <= original.result.automatic
    {
        copies.clear();
    }
    Ok(copies)
}

/// Of the mends that remove the trouble, the one that earns most.
fn best_copy<'a>(
    coach: &Coach,
    runner: &mut Runner,
    submission: &Submission,
    before: &ProblemRun<'a>,
    trouble: Trouble,
) -> Result<Option<TriedCopy<'a>>> {
    let earns = |graded: &GradedProblem| forgiving::score(graded, &FlagKind::FORGIVABLE);
    let mut best: Option<TriedCopy> = None;
    for mend in trouble.mends.into_iter().take(MOST_TRIED) {
        let submission = mend.applied_to(submission);
        let graded = with_runner_for(runner, &submission, |runner| {
            let mut graded = grade_problem(runner, before.problem)?;
            second_call::check(coach, runner, &mut graded)?;
            Ok(graded)
        })?;
        if !is_removed(trouble.case, before, &graded.run)
            || best.as_ref().is_some_and(|best| earns(&best.graded) >= earns(&graded))
        {
            continue;
        }
        let is_perfect = graded.run.verdicts().all(|verdict| verdict.passed());
        best = Some(TriedCopy { submission, mended: mend.flag, graded });
        if is_perfect {
            break;
        }
    }
    Ok(best)
}

/// The case now runs, or has come as far as a near miss that is new.
fn is_removed((group, case): (usize, usize), before: &ProblemRun, after: &ProblemRun) -> bool {
    let [Some(was), Some(is)] = [before, after].map(|run| run.groups[group].verdicts().nth(case))
    else {
        return false;
    };
    let messages = [was, is].map(|verdict| verdict.failure().map(|failure| &failure.message));
    matches!(is.obstacle(), None | Some(ObstacleKind::NearMiss)) && messages[0] != messages[1]
}

/// The copy borrows the cache, so that a regrade need not run it again.
pub fn with_runner_for<T>(
    runner: &mut Runner,
    copy: &Submission,
    work: impl FnOnce(&mut Runner) -> Result<T>,
) -> Result<T> {
    let cache = std::mem::take(runner.cache_mut());
    let mut own = Runner::new(runner.engine(), copy, cache);
    let done = work(&mut own);
    *runner.cache_mut() = own.into_cache();
    done
}

//! The situations in which an automatic mark may be unfair, and a person should look.

use crate::intake::Submission;
use crate::judge::case::{Finding, Verdict};
use crate::judge::group::has_given_up;
use crate::language::ObstacleKind;
use crate::results::FlagKind;
use crate::results::{Cause, Flag};
use crate::run::{Session, Site};
use crate::text::SafeText;

pub fn about_problem(session: &Session, index: usize, verdicts: &[Vec<Verdict>]) -> Vec<Flag> {
    let groups = &session.rubric().problems[index].groups;
    let all = || verdicts.iter().flatten();

    let located =
        (0..groups.len()).filter_map(|group| session.located(Site { problem: index, group }));
    let mut doubts: Vec<Flag> = located.flat_map(|located| located.found.flags.clone()).collect();
    doubts.extend(all().filter_map(|verdict| verdict.doubt.clone()));
    for (rule, kind) in [
        (FlagKind::NearMiss, ObstacleKind::NearMiss),
        (FlagKind::Undecided, ObstacleKind::Undecided),
    ] {
        let failure =
            all().find(|verdict| verdict.obstacle() == Some(kind)).and_then(Verdict::failure);
        doubts.extend(failure.map(|failure| Flag {
            at: failure.at.clone(),
            ..Flag::new(rule, failure.message.clone())
        }));
    }
    let gave_up =
        groups.iter().zip(verdicts).any(|(group, verdicts)| has_given_up(group, verdicts))
            || all().any(|verdict| matches!(verdict.finding, Finding::NotRun));
    let is_wrong = |verdict: &Verdict| {
        verdict.cause().is_some_and(|cause| cause != Cause::TooSlow) && !lacks_main(verdict)
    };
    if gave_up && all().any(Verdict::passed) && !all().any(is_wrong) {
        doubts.push(Flag::new(
            FlagKind::Slow,
            "Right but slow: every case that finished was right, and the rest ran out of time.",
        ));
    }
    // Whether the arguments were left alone has no bearing on this.
    let answers = groups.iter().zip(verdicts).filter(|(group, _)| group.calls_of.is_none());
    let mut answers = answers
        .flat_map(|(_, verdicts)| verdicts)
        .filter(|verdict| !lacks_main(verdict))
        .peekable();
    if all().any(lacks_main) && answers.peek().is_some() && answers.all(Verdict::passed) {
        let reason = "Every call is right, but that file has no main, so the program's cases earned nothing.";
        doubts.push(Flag::new(FlagKind::NoMain, reason));
    }

    let mut distinct = Vec::new();
    for doubt in doubts {
        if !distinct.contains(&doubt) {
            distinct.push(doubt);
        }
    }
    distinct
}

fn lacks_main(verdict: &Verdict) -> bool {
    verdict.obstacle() == Some(ObstacleKind::NoMain)
}

/// Code is missing while files lie unused, so it may be there in a form that was not recognised.
pub fn overlooked_files(session: &Session, submission: &Submission) -> Option<Flag> {
    if !session.lacks_code() {
        return None;
    }
    let is_used = |path: &str| session.sources().any(|source| source == (path, true));
    let unused = submission
        .files
        .iter()
        .filter(|file| !file.bytes.trim_ascii().is_empty() && !is_used(&file.path));
    let names: Vec<_> = unused.take(5).map(|file| SafeText::line(&file.path, 200)).collect();
    let reason = format!(
        "Some code was not found, and earned nothing. It may be in {}.",
        names.join(" or ")
    );
    (!names.is_empty()).then(|| Flag::new(FlagKind::OverlookedFiles, reason))
}

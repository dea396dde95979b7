//! The situations in which an automatic mark may be unfair, and a person should look.

use super::{encoding, flag_places, newer_version};
use crate::file_name::FileName;
use crate::groups::{CaseRun, GroupRun, ProblemRun, Verdict};
use crate::intake::Submission;
use crate::judge::time_limits;
use crate::locate::LocatedSubmission;
use crate::observation::ObstacleKind;
use crate::results::{Cause, Flag, FlagKind, Location};
use crate::rubric::Group;
use crate::run::Runner;
use crate::text::{SafeText, count};

const MOST_FILES_NAMED: usize = 5;
const LONGEST_LEFT_OUT: usize = 400;

/// Each doubt once, however many cases raise it.
pub fn about_problem(run: &ProblemRun, runner: &Runner) -> Vec<Flag> {
    let code = runner.code();
    let mut doubts = Vec::new();
    for group in &run.groups {
        if let Some(located) = code.code_of(&group.group.target)
            && !group.group.is_withheld()
        {
            let at = Vec::from_iter(code.place_of(&group.group.target));
            doubts.extend(located.flags.iter().map(|flag| flag_places::or_at(flag, &at)));
            doubts.extend(encoding::doubt(group, located));
        }
    }
    for (group, case) in cases_by_group(run).filter(|(_, own)| !own.verdict.doubts.is_empty()) {
        let at = flag_places::of_case(code, group, case);
        doubts.extend(case.verdict.doubts.iter().map(|flag| flag_places::or_at(flag, &at)));
    }
    doubts.extend(first_obstacle(run, ObstacleKind::NearMiss, FlagKind::NearMiss));
    doubts.extend(first_obstacle(run, ObstacleKind::Undecided, FlagKind::Undecided));
    doubts.extend(file_past_limit(run, code));
    doubts.extend(left_out(run, code));
    doubts.extend(newer_version::doubt(run, runner));
    doubts.extend(slow(run, code));
    doubts.extend(no_main(run, code));

    let mut distinct: Vec<Flag> = Vec::new();
    for doubt in doubts {
        if distinct.iter().all(|own| (own.kind, &own.reason) != (doubt.kind, &doubt.reason)) {
            distinct.push(doubt);
        }
    }
    distinct
}

fn cases_by_group<'a>(run: &'a ProblemRun) -> impl Iterator<Item = (&'a Group, &'a CaseRun)> {
    run.groups.iter().flat_map(|own| own.cases.iter().map(|case| (own.group, case)))
}

fn slow(run: &ProblemRun, code: &LocatedSubmission) -> Option<Flag> {
    if !is_right_but_slow(run) {
        return None;
    }
    let is_too_slow = |verdict: &Verdict| verdict.cause() == Some(Cause::TooSlow);
    let timed_out = run.verdicts().filter(|verdict| is_too_slow(verdict)).count();
    let unrun = match run.verdicts().filter(|verdict| verdict.was_left_unrun()).count() {
        0 => String::new(),
        1 => ", and 1 more was not run".to_owned(),
        unrun => format!(", and {unrun} more were not run"),
    };
    let mut reason = format!(
        "Right but slow: every case that finished was right. {} ran out of time{unrun}.",
        count(timed_out, "case")
    );
    let mut at = Vec::new();
    if let Some((group, first)) = cases_by_group(run).find(|(_, own)| is_too_slow(&own.verdict)) {
        reason += &format!("\n{}", time_limits(&first.case.limits));
        at = flag_places::of_case(code, group, first);
    }
    reason +=
        "\nLook for work that is done again and again, or an input on which the code never ends.";
    Some(Flag::new(FlagKind::Slow, reason).with_places(at))
}

fn no_main(run: &ProblemRun, code: &LocatedSubmission) -> Option<Flag> {
    let (group, _) = cases_by_group(run).find(|(_, own)| lacks_main(&own.verdict))?;
    let reason =
        "Every call is right, but that file has no main, so the program's cases earned nothing.";
    let at = Vec::from_iter(code.place_of(&group.target));
    is_right_but_for_main(run).then(|| Flag::new(FlagKind::NoMain, reason).with_places(at))
}

fn first_obstacle(run: &ProblemRun, obstacle: ObstacleKind, kind: FlagKind) -> Option<Flag> {
    let failure = run.verdicts().find(|verdict| verdict.obstacle() == Some(obstacle))?.failure()?;
    Some(Flag::new(kind, failure.message.clone()).with_places(failure.at.clone()))
}

fn left_out(run: &ProblemRun, code: &LocatedSubmission) -> Option<Flag> {
    let mut failed = cases_by_group(run).filter(|(_, own)| own.verdict.failure().is_some());
    let (group, case, what) = failed.find_map(|(group, own)| {
        Some((group, own, own.verdict.observation()?.left_out.as_ref()?))
    })?;
    let what = SafeText::block(what.trim_end_matches('.'), LONGEST_LEFT_OUT);
    let flag = Flag::new(FlagKind::LeftOut, format!("{what}. That may be why points were lost."));
    Some(flag.with_places(flag_places::of_case(code, group, case)))
}

/// Code that could not be run, or got nothing right, may have lacked what fairmark did not read.
fn file_past_limit(run: &ProblemRun, code: &LocatedSubmission) -> Option<Flag> {
    let obstacles: Vec<_> = run.verdicts().filter_map(Verdict::obstacle).collect();
    if obstacles.contains(&ObstacleKind::Undecided) {
        return None;
    }
    let is_blocked = !obstacles.is_empty();
    let is_all_wrong = run.verdicts().next().is_some() && !run.verdicts().any(Verdict::passed);
    let mut located = run.groups.iter().filter_map(|group| code.code_of(&group.group.target));
    let unparsed =
        located.find_map(|own| own.unparsed.clone()).filter(|_| is_blocked || is_all_wrong);
    // A file that is not read can be told to hold a function, but not to be a program.
    let may_lack_a_file = is_blocked || (is_all_wrong && run.problem.target.function.is_none());
    let why = unparsed.or_else(|| code.first_unread().filter(|_| may_lack_a_file))?;
    Some(Flag::new(FlagKind::Unread, format!("{why}. That may be why points were lost.")))
}

fn is_right_but_slow(run: &ProblemRun) -> bool {
    let gave_up = run.groups.iter().any(GroupRun::has_given_up)
        || run.verdicts().any(Verdict::was_left_unrun)
        // A test may do far more than a case, and its author never saw these limits.
        || run.cases().any(|own| own.case.test().is_some() && own.verdict.cause() == Some(Cause::TooSlow));
    let has_other_failure = run.verdicts().any(|verdict| {
        verdict.cause().is_some_and(|cause| cause != Cause::TooSlow) && !lacks_main(verdict)
    });
    // Code that finishes only the empty list may never end at all. Repeated calls tell nothing new.
    let own_groups = run.groups.iter().filter(|own| own.group.repeats().is_none());
    let counted = || own_groups.clone().flat_map(GroupRun::verdicts).filter(|own| !lacks_main(own));
    let finished = counted().filter(|verdict| verdict.passed()).count();
    gave_up && finished * 3 >= counted().count() && !has_other_failure
}

fn is_right_but_for_main(run: &ProblemRun) -> bool {
    let mut answers = Vec::new();
    // Whether the arguments were left alone has no bearing on this.
    for group in run.groups.iter().filter(|own| own.group.repeats().is_none()) {
        answers.extend(group.verdicts().filter(|verdict| !lacks_main(verdict)));
    }
    !answers.is_empty() && answers.into_iter().all(Verdict::passed)
}

fn lacks_main(verdict: &Verdict) -> bool {
    verdict.obstacle() == Some(ObstacleKind::NoMain)
}

/// Code is missing while files lie unused, so it may be there in a form that was not recognised.
pub fn overlooked_files(code: &LocatedSubmission, submission: &Submission) -> Option<Flag> {
    if !code.lacks_code() {
        return None;
    }
    let (mut names, mut at) = (Vec::new(), Vec::new());
    for file in &submission.files {
        if names.len() < MOST_FILES_NAMED
            && !file.bytes.trim_ascii().is_empty()
            && !code.is_accounted_for(&file.path)
        {
            names.push(FileName::new(&file.path).shown());
            if code.source_files().any(|own| own.source.path == file.path) {
                at.push(Location::new(&file.path, 1));
            }
        }
    }
    if names.is_empty() {
        return None;
    }
    let reason = format!(
        "Some code was not found, and earned nothing. It may be in {}.",
        names.join(" or ")
    );
    Some(Flag::new(FlagKind::OverlookedFiles, reason).with_places(at))
}

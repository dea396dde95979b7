//! Notices points that may have been lost only because the student's compiler is newer than the
//! grader's. A rubric that names a version or a standard has told students what to write for.

use crate::groups::{GroupRun, ProblemRun};
use crate::language::{FeatureSign, Language, NewerFeature, is_at_least};
use crate::locate::Located;
use crate::observation::ObstacleKind;
use crate::results::{Flag, FlagKind, Location};
use crate::run::Runner;
use crate::syntax::ParseBudget;
use lazy_regex::regex_is_match;

pub fn doubt(run: &ProblemRun, runner: &Runner) -> Option<Flag> {
    run.groups.iter().find_map(|group| {
        let located = runner.code().code_of(&group.group.target)?;
        let has_failed = group.verdicts().any(|verdict| verdict.failure().is_some());
        if !has_failed || is_version_chosen(&located.language) {
            return None;
        }
        let version = runner.engine().versions().remove(&located.language.name)?;
        let mut lacking = (located.language.spec.newer_features)();
        lacking.retain(|feature| !is_at_least(&version, feature.since));
        first_used(&lacking, group, located)
    })
}

fn is_version_chosen(language: &Language) -> bool {
    let names_standard = |flag: &String| regex_is_match!("^--?(std|release|source|edition)", flag);
    !language.least_version.is_empty() || language.flags.iter().flatten().any(names_standard)
}

fn first_used(features: &[NewerFeature], run: &GroupRun, located: &Located) -> Option<Flag> {
    let codes = if features.is_empty() { Vec::new() } else { codes_if_blocked(run, located) };
    features.iter().find_map(|feature| {
        let at = match feature.sign {
            FeatureSign::InCode(sign) => {
                let (path, _) = codes.iter().find(|(_, code)| sign.is_match(code))?;
                let first = run.verdicts().find_map(|verdict| verdict.failure()?.at.first());
                vec![first.cloned().unwrap_or_else(|| Location::new(path, 1))]
            }
            FeatureSign::InFailure(sign) => {
                let mut failures = run.verdicts().filter_map(|verdict| verdict.failure());
                failures.find(|failure| sign.is_match(&failure.message))?.at.clone()
            }
        };
        let reason = format!(
            "The code uses {}, and was graded with an older version. That may be why points were lost.",
            feature.name
        );
        Some(Flag::new(FlagKind::NewerVersion, reason).with_places(at))
    })
}

/// Each file's path and its text without comments, if the code could not be started.
fn codes_if_blocked<'a>(run: &GroupRun, located: &'a Located) -> Vec<(&'a str, String)> {
    let blocking =
        [ObstacleKind::DoesNotCompile, ObstacleKind::NoMain, ObstacleKind::NearMiss].map(Some);
    if !run.verdicts().any(|verdict| blocking.contains(&verdict.obstacle())) {
        return Vec::new();
    }
    let mut budget = ParseBudget::default();
    let mut codes = Vec::new();
    for source in &located.sources {
        let code = located.language.without_comments(&source.text, &mut budget);
        codes.push((source.path.as_str(), code));
    }
    codes
}

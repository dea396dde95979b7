//! The rule `lint`: each finding of the course's linter costs something.

use super::finding::{Remark, RuleFinding};
use super::judged_work::{self, JudgedWork};
use crate::error::{Error, Result};
use crate::groups::{ProblemRun, Verdict};
use crate::language::{LintFinding, LintReport, LintedFile, Source};
use crate::locate::LocatedSubmission;
use crate::points::Points;
use crate::results::Location;
use crate::rubric::{LintRule, Requirement};
use crate::run::{self, Runner};
use crate::sandbox::InputFile;
use crate::syntax::ParseBudget;
use crate::text::{SafeText, count};
use lazy_regex::regex_is_match;
use std::sync::Arc;

const MOST_LISTED: usize = 25;
const MOST_FILES_NAMED: usize = 5;

pub fn check(required: &Requirement, run: &ProblemRun, runner: &mut Runner) -> Result<RuleFinding> {
    let has_run = run.verdicts().any(Verdict::ran_code);
    // Code that never ran has earned nothing to deduct from.
    let Some(rule) = required.lint.as_ref().filter(|_| has_run || run.verdicts().next().is_none())
    else {
        return Ok(RuleFinding::Silent);
    };
    let (engine, code) = (Arc::clone(runner.engine()), Arc::clone(runner.code()));
    let name = rule.linter.name();
    let (mut listed, mut total, mut judged, mut unparsed) = (Vec::new(), 0, Vec::new(), None);
    for work in judged_work::of(run.problem, &engine, &code) {
        let own = work.own(&engine);
        if own.is_empty() || !rule.languages.contains(&work.language.name) {
            continue;
        }
        let as_handed_in = |graded| LintedFile { handed_in: handed_in(&code, graded), graded };
        let files: Vec<LintedFile> = own.iter().copied().map(as_handed_in).collect();
        let how = (&rule.linter, &run.problem.limits);
        let report = run::lint(runner, how, (&files, work.language), provided(&work))?;
        let broken = || own.iter().find_map(|source| syntax_error(&work, source));
        match report {
            LintReport::Findings { first, count } => {
                // A compiler or an unknown linter has words of its own for it.
                let is_error = |it: &&LintFinding| {
                    regex_is_match!(
                        r"(?i-u)^(?:fatal )?error\b|\b(?:syntax|pars(?:e|ing))\b|^Got an exception",
                        &it.message
                    )
                };
                if let Some(error) =
                    first.iter().find(is_error).filter(|_| !has_run && broken().is_some())
                {
                    return Ok(not_checked(
                        &name,
                        error.at.clone(),
                        &format!(": {}", error.message),
                    ));
                }
                unparsed = unparsed.or_else(|| (count == 0 && !has_run).then(broken)?);
                listed.extend(first);
                total += count;
            }
            LintReport::SyntaxError(LintFinding { at, message }) => {
                return Ok(not_checked(&name, at, &format!(": {message}")));
            }
            LintReport::Failed { why, blames_syntax } => {
                return match broken() {
                    Some(at) => Ok(not_checked(&name, at, " has a syntax error.")),
                    // The linter may be older than the language.
                    None if blames_syntax => Ok(RuleFinding::Undecided(Remark::new(format!(
                        "The code could not be parsed, though it may be right, and so {why}"
                    )))),
                    None => Err(Error::fault(why)),
                };
            }
        }
        judged.extend(own.iter().map(|source| source.file_name().shown()));
    }
    Ok(match unparsed {
        _ if total > 0 => charged(required, rule, &listed, total),
        Some(at) => RuleFinding::Undecided(Remark {
            reason: format!("{name} found nothing, but {at} seems to have a syntax error.").into(),
            at: vec![at],
        }),
        None if judged.is_empty() => RuleFinding::Silent,
        None if judged.len() > MOST_FILES_NAMED => RuleFinding::Kept(Remark::new(format!(
            "{name} found nothing in {} files.",
            judged.len()
        ))),
        None => RuleFinding::Kept(Remark::new(format!(
            "{name} found nothing in {}.",
            judged.join(", ")
        ))),
    })
}

fn handed_in<'a>(code: &'a LocatedSubmission, graded: &'a Source) -> &'a Source {
    let mut files = code.source_files().map(|file| &*file.source);
    files.find(|source| source.path == graded.path).unwrap_or(graded)
}

fn provided(work: &JudgedWork) -> Vec<InputFile> {
    let mut files: Vec<InputFile> = Vec::new();
    for given in work.found.iter().flat_map(|(target, _)| &target.provided) {
        if !files.iter().any(|file| file.clashes_with(&given.file.name)) {
            files.push(given.file.clone());
        }
    }
    files
}

/// By fairmark's own grammar, which knows less than a compiler.
fn syntax_error(work: &JudgedWork, source: &Source) -> Option<Location> {
    let facts = work.language.spec.syntax?.facts(&source.text, &mut ParseBudget::default()).ok()?;
    let line = facts.scopes.iter().filter_map(|scope| scope.broken).min()?;
    Some(Location::new(&source.path, line))
}

/// One mistake would otherwise hide all the others, and so cost less than they do.
fn not_checked(name: &str, at: Location, why: &str) -> RuleFinding {
    let reason = format!("{name} cannot parse the code, so its style earns nothing:\n{at}{why}");
    RuleFinding::Broken(Remark { reason: reason.into(), at: vec![at] })
}

fn charged(
    required: &Requirement,
    rule: &LintRule,
    findings: &[LintFinding],
    total: usize,
) -> RuleFinding {
    let in_all = |each: Points| each.hundredths().saturating_mul(total as i64);
    let points = rule.each.map_or(required.deduct, |it| Points::from_hundredths(in_all(it)));
    let mut reason = format!("{} found {}", rule.linter.name(), count(total, "fault"));
    reason.extend(rule.each.map(|each| format!(", at {each} each")));
    reason.extend((points > required.deduct).then(|| format!(" and {} at most", required.deduct)));
    reason.push(':');
    let mut shown = 0;
    for alike in findings.chunk_by(|one, other| one == other).take(MOST_LISTED) {
        reason += &format!("\n{}: {}", alike[0].at, alike[0].message);
        reason.extend((alike.len() > 1).then(|| format!(" ({} times)", alike.len())));
        shown += alike.len();
    }
    reason.extend((total > shown).then(|| format!("\nand {} more.", total - shown)));
    let mut at: Vec<Location> = findings[..shown].iter().map(|found| found.at.clone()).collect();
    at.dedup();
    RuleFinding::Charged(points.min(required.deduct), Remark { reason: SafeText::from(reason), at })
}

//! The ways in which a student's files might be put right, going by what stopped their cases.

use crate::error::Result;
use crate::groups::{GroupRun, ProblemRun, Verdict};
use crate::language::Source;
use crate::locate::Located;
use crate::observation::{ObstacleKind, Remedy};
use crate::results::{Cause, Failure, Flag, FlagKind, Location};
use crate::run::Runner;
use crate::syntax::remedies::{with_names_swapped, with_one_more_mark};
use crate::syntax::{ParseBudget, Syntax};
use crate::text::SafeText;
use std::sync::Arc;

/// Of a group's failures, each at another line.
const MOST_LOOKED_AT: usize = 5;

/// Something that stopped a case, and might be mended.
pub struct Trouble {
    /// The group and the case, by their positions.
    pub case: (usize, usize),
    /// The likeliest first.
    pub mends: Vec<Mend>,
}

#[derive(PartialEq)]
pub struct Mend {
    /// What a person would be forgiving.
    pub flag: Flag,
    /// Each changed file, with its new text.
    pub files: Vec<(Arc<Source>, String)>,
}

/// The first trouble that has a mend. Visible cases come first, since a student is told of it.
pub fn first_trouble(
    runner: &mut Runner,
    run: &ProblemRun,
    tries_slips: bool,
) -> Result<Option<Trouble>> {
    let mut groups: Vec<(usize, &GroupRun)> = run.groups.iter().enumerate().collect();
    groups.sort_by_key(|(_, own)| own.group.hidden);
    let code = Arc::clone(runner.code());
    for (position, group) in groups {
        let Some(located) = code.code_of(&group.group.target) else { continue };
        let Some(syntax) = located.language.spec.syntax else { continue };
        // Cases that fail alike would only bring the same mends.
        let mut seen = Vec::new();
        for (case, verdict) in group.verdicts().enumerate() {
            let Some(failure) = verdict.failure() else { continue };
            let is_stopped = verdict.obstacle().is_some() || failure.cause == Cause::Exception;
            if !is_stopped || seen.len() == MOST_LOOKED_AT || seen.contains(&&failure.at) {
                continue;
            }
            seen.push(&failure.at);
            let mut mends = match verdict.obstacle() {
                Some(ObstacleKind::NearMiss) => for_near_miss(syntax, located, verdict, failure),
                _ if tries_slips => for_slip(runner, syntax, located, verdict, failure)?,
                _ => Vec::new(),
            };
            mends.dedup();
            if !mends.is_empty() {
                return Ok(Some(Trouble { case: (position, case), mends }));
            }
        }
    }
    Ok(None)
}

fn for_near_miss(
    syntax: &Syntax,
    located: &Located,
    verdict: &Verdict,
    failure: &Failure,
) -> Vec<Mend> {
    let remedy = verdict.observation().and_then(|seen| seen.obstacle()?.remedy.as_ref());
    let ways = match remedy {
        Some(Remedy::Rename { found, wanted }) => renamed(syntax, located, [found, wanted]),
        Some(Remedy::Detach { name }) => {
            detached(syntax, located, failure, name).unwrap_or_default()
        }
        None => Vec::new(),
    };
    let flag =
        Flag::new(FlagKind::NearMiss, failure.message.clone()).with_places(failure.at.clone());
    let ways = ways.into_iter().filter(|files| !files.is_empty());
    ways.map(|files| Mend { flag: flag.clone(), files }).collect()
}

/// First with the members of other things left alone, and then with every use of the name.
fn renamed(
    syntax: &Syntax,
    located: &Located,
    names: [&str; 2],
) -> Vec<Vec<(Arc<Source>, String)>> {
    let is_own = |word: &str| {
        syntax.names.self_words.contains(&word)
            || syntax.names.root_words.contains(&word)
            || located.sources.iter().any(|source| source.file_name().module() == word)
    };
    let mut budget = ParseBudget::default();
    let mut ways = vec![Vec::new(), Vec::new()];
    for source in located.sources.iter().filter(|source| source.text.contains(names[0])) {
        let Ok(tree) = syntax.parse_within(&source.text, &mut budget) else { continue };
        for (files, takes_all) in ways.iter_mut().zip([false, true]) {
            let is_taken = |word: &str| takes_all || is_own(word);
            let text = with_names_swapped(tree.root_node(), &source.text, names, &is_taken);
            if text != source.text {
                files.push((Arc::clone(source), text));
            }
        }
    }
    ways
}

fn detached(
    syntax: &Syntax,
    located: &Located,
    failure: &Failure,
    name: &str,
) -> Option<Vec<Vec<(Arc<Source>, String)>>> {
    let source = file_at(located, failure)?;
    let texts =
        (syntax.remedies.detach)(syntax.parse(&source.text)?.root_node(), &source.text, name);
    Some(texts.into_iter().map(|text| vec![(Arc::clone(source), text)]).collect())
}

fn for_slip(
    runner: &mut Runner,
    syntax: &Syntax,
    located: &Located,
    verdict: &Verdict,
    failure: &Failure,
) -> Result<Vec<Mend>> {
    let Some((source, place)) = file_at(located, failure).zip(failure.at.first()) else {
        return Ok(Vec::new());
    };
    let rules = &syntax.remedies;
    let mut supplied = Vec::new();
    let mut hidden_lines = 0;
    if matches!(verdict.obstacle(), Some(ObstacleKind::DoesNotCompile | ObstacleKind::NotFound)) {
        hidden_lines = lines_not_shown(runner, source)?;
        let complaint = (place.line.saturating_add(hidden_lines), failure.message.as_str());
        let parse = |text: &str, budget: &mut ParseBudget| syntax.parse_within(text, budget).ok();
        supplied = with_one_more_mark(&source.text, rules, complaint, parse);
    }
    let imports = rules.imports_for(&failure.message);
    if !imports.is_empty()
        && let Some(tree) = syntax.parse(&source.text)
    {
        let with_import = |import| rules.with_import(tree.root_node(), &source.text, import);
        supplied.splice(0..0, imports.into_iter().map(with_import));
    }
    let mut mends = Vec::new();
    for copy in supplied {
        let at = Location::new(&source.path, copy.line.saturating_sub(hidden_lines).max(1));
        let added = SafeText::line(copy.added, 100);
        let reason = format!("One slip stops the code: {at} lacks `{added}`.");
        let flag = Flag::new(FlagKind::Slip, reason).with_places(vec![at]);
        mends.push(Mend { flag, files: vec![(Arc::clone(source), copy.text)] });
    }
    Ok(mends)
}

fn file_at<'a>(located: &'a Located, failure: &Failure) -> Option<&'a Arc<Source>> {
    let is_meant = |source: &&Arc<Source>| {
        failure.at.first().is_none_or(|place| source.file_name().shown() == place.file)
    };
    located.sources.iter().find(is_meant)
}

/// An editor may hide a header, and lines are reported as it shows them.
fn lines_not_shown(runner: &mut Runner, source: &Source) -> Result<u32> {
    let code = Arc::clone(runner.code());
    let Some(file) = code.source_files().find(|file| file.source.path == source.path) else {
        return Ok(0);
    };
    let shown = runner.listing(file)?.text.lines().count();
    Ok(u32::try_from(source.text.lines().count().saturating_sub(shown)).unwrap_or_default())
}

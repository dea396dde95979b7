//! Supplies the one missing mark or standard import that a failure points at.

use super::mend::{Mend, file_at};
use crate::error::Result;
use crate::groups::Verdict;
use crate::language::Source;
use crate::locate::Located;
use crate::observation::ObstacleKind;
use crate::results::{Failure, Flag, FlagKind, Location};
use crate::run::Runner;
use crate::syntax::remedies::with_one_more_mark;
use crate::syntax::{ParseBudget, Syntax};
use std::sync::Arc;

pub fn mends(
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
        let reason = format!("One slip stops the code: {at} lacks `{}`.", copy.added);
        let flag = Flag::new(FlagKind::Slip, reason).with_places(vec![at]);
        mends.push(Mend { flag, files: vec![(Arc::clone(source), copy.text)] });
    }
    Ok(mends)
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

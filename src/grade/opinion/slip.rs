//! Supplies the one missing mark or standard import that a failure points at.

use super::mend::{Mend, file_at};
use crate::error::Result;
use crate::groups::Verdict;
use crate::language::{Source, notebook};
use crate::locate::Located;
use crate::observation::ObstacleKind;
use crate::results::{Failure, Flag, FlagKind, Location};
use crate::run::Runner;
use crate::syntax::remedies::{Supplied, with_one_more_mark};
use crate::syntax::{ParseBudget, Syntax, descendants};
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
    let is_unbuilt =
        matches!(verdict.obstacle(), Some(ObstacleKind::DoesNotCompile | ObstacleKind::NotFound));
    let hidden_lines = if is_unbuilt { lines_not_shown(runner, source)? } else { 0 };
    let with_mark = |source: &Source, line| {
        let parse = |text: &str, budget: &mut ParseBudget| syntax.parse_within(text, budget).ok();
        let text = notebook::with_one_as_written(source, line);
        with_one_more_mark(&text, rules, (line, &failure.message), parse)
    };
    let mut mends = Vec::new();
    let imports = rules.imports_for(&failure.message);
    if !imports.is_empty()
        && let Some(tree) = syntax.parse(&source.text)
    {
        let with_import = |import| rules.with_import(tree.root_node(), &source.text, import);
        mends.extend(imports.into_iter().map(|own| mend(source, with_import(own), hidden_lines)));
    }
    if is_unbuilt {
        let copies = with_mark(source, place.line.saturating_add(hidden_lines));
        mends.extend(copies.into_iter().map(|copy| mend(source, copy, hidden_lines)));
        // What a header lacks at its end is noticed in the file that includes it.
        let mut others = located.sources.iter().filter(|other| other.path != source.path);
        if syntax.parse(&source.text).is_some_and(|tree| !tree.root_node().has_error())
            && let Some((other, line)) =
                others.find_map(|other| Some(other).zip(first_defect(syntax, other)))
        {
            mends.splice(0..0, with_mark(other, line).into_iter().map(|copy| mend(other, copy, 0)));
        }
    }
    Ok(mends)
}

fn mend(source: &Arc<Source>, copy: Supplied, hidden_lines: u32) -> Mend {
    let at = Location::new(&source.path, copy.line.saturating_sub(hidden_lines).max(1));
    let reason = format!("One slip stops the code: {at} lacks `{}`.", copy.added);
    let flag = Flag::new(FlagKind::Slip, reason).with_places(vec![at]);
    Mend { flag, files: vec![(Arc::clone(source), copy.text)] }
}

/// The line at which a parser first finds something wanting.
fn first_defect(syntax: &Syntax, source: &Source) -> Option<u32> {
    let tree = syntax.parse(&source.text)?;
    let node = descendants(tree.root_node()).find(|node| node.is_error() || node.is_missing())?;
    u32::try_from(node.end_position().row + 1).ok()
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

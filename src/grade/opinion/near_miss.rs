//! Gives a function its right name, or makes it callable with no object.

use super::mend::{ChangedFiles, Mend, file_at};
use crate::groups::Verdict;
use crate::locate::Located;
use crate::observation::Remedy;
use crate::results::{Failure, Flag, FlagKind};
use crate::syntax::remedies::with_names_swapped;
use crate::syntax::{ParseBudget, Syntax};
use std::sync::Arc;

pub fn mends(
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
fn renamed(syntax: &Syntax, located: &Located, names: [&str; 2]) -> Vec<ChangedFiles> {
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
) -> Option<Vec<ChangedFiles>> {
    let source = file_at(located, failure)?;
    let texts =
        (syntax.remedies.detach)(syntax.parse(&source.text)?.root_node(), &source.text, name);
    Some(texts.into_iter().map(|text| vec![(Arc::clone(source), text)]).collect())
}

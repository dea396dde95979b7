//! Gives a function its right name, or makes it callable with no object.

use super::mend::{ChangedFiles, Mend, file_at};
use crate::groups::Verdict;
use crate::locate::Located;
use crate::observation::Remedy;
use crate::results::{Failure, Flag, FlagKind};
use crate::syntax::remedies::with_names_changed;
use crate::syntax::{ParseBudget, Syntax};
use std::sync::Arc;

pub fn mends(
    syntax: &Syntax,
    located: &Located,
    verdict: &Verdict,
    failure: &Failure,
) -> Vec<Mend> {
    let remedy = verdict.observation().and_then(|seen| seen.obstacle()?.remedy.as_deref());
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

/// The two names change places, so that a variable which had the wanted name stays apart from the
/// function: first with the members of other things left alone, and then everywhere. Last, the wanted
/// name is left as it is, since another class may have it rightly.
fn renamed(syntax: &Syntax, located: &Located, [found, wanted]: [&str; 2]) -> Vec<ChangedFiles> {
    let is_own = |word: &str| {
        syntax.names.self_words.contains(&word)
            || syntax.names.root_words.contains(&word)
            || located.sources.iter().any(|source| source.file_name().module() == word)
    };
    let mut budget = ParseBudget::default();
    let swap = [[found, wanted], [wanted, found]];
    let choices = [(&swap[..], false), (&swap[..], true), (&swap[..1], true)];
    let mut ways = vec![Vec::new(); choices.len()];
    for source in located.sources.iter().filter(|own| !own.is_provided && own.text.contains(found))
    {
        let Ok(tree) = syntax.parse_within(&source.text, &mut budget) else { continue };
        for (files, (changes, takes_all)) in ways.iter_mut().zip(choices) {
            let is_taken = |word: &str| takes_all || is_own(word);
            let text = with_names_changed(tree.root_node(), &source.text, changes, &is_taken);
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

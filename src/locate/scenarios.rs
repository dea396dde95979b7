//! Chooses the files for a target's scenarios: those that define what the steps use.

use super::candidate::{Candidate, Testing};
use super::dependencies::{self, Providers};
use super::located::{Located, ScriptFiles, add_new, not_found};
use super::naming::stem_mentions;
use super::script_needs::ScriptNeeds;
use super::wanted::Wanted;
use crate::language::{MOST_FILES, Product};
use crate::observation::Obstacle;
use crate::results::Flag;
use crate::syntax::{ParseBudget, ScopeKind};
use crate::text::{self, fold};
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

const MOST_MISSPELT: usize = 5;

/// A file, and which of the scenarios' names it answers to.
struct Offer<'a> {
    index: usize,
    file: &'a Candidate,
    names: BTreeSet<&'a str>,
    /// It is the target's `module`.
    is_module: bool,
    /// It only has a name like the one that it is said to answer to.
    is_guess: bool,
}

/// The files that one language's scenarios name. What those need comes later.
struct Roots<'a> {
    scripts: &'a [ScriptNeeds],
    offers: Vec<Offer<'a>>,
    flags: Vec<Flag>,
}

pub fn find(
    candidates: &[Candidate],
    providers: &Providers,
    wanted: &Wanted,
) -> Result<Located, Obstacle> {
    let languages = wanted.scripts.iter();
    let found = languages.filter_map(|(name, scripts)| roots(candidates, name, scripts, wanted));
    let Some(Roots { scripts, offers, mut flags }) = found.min_by_key(|roots| {
        let own = roots.offers.iter().filter(|offer| offer.file.is_own_work());
        Reverse(own.map(|offer| offer.names.len() + 1).sum::<usize>())
    }) else {
        return Err(not_found(&wanted.target.modules, None));
    };

    let mut files: Vec<usize> = offers.iter().map(|offer| offer.index).collect();
    let mut parts = BTreeMap::<BTreeSet<usize>, Vec<usize>>::new();
    for (position, needs) in scripts.iter().enumerate() {
        let is_named = |offer: &&Offer| {
            offer.names.iter().any(|it| needs.named.contains(*it) || needs.imported.contains(*it))
        };
        // Where all the files are compiled together first, a wrong guess can be left behind.
        let is_kept = |offer: &&Offer| !offer.is_guess || !offer.file.language.compiles_scripts();
        let mut own: Vec<usize> =
            offers.iter().filter(is_named).filter(is_kept).map(|it| it.index).collect();
        // A file that answers to no name is there since it may hold a misspelt one.
        own.extend(offers.iter().filter(|it| it.names.is_empty()).map(|it| it.index));
        if own.iter().all(|index| candidates[*index].source.is_provided) {
            own.insert(0, files[0]);
        }
        let needed = dependencies::close_over(providers, own, &wanted.helpers_use);
        add_new(&mut flags, needed.flags);
        parts.entry(needed.files.into_iter().collect()).or_default().push(position);
    }
    let mut others: BTreeSet<usize> = parts.keys().flatten().copied().collect();
    if offers.iter().any(|offer| offer.is_guess) {
        let known = files.iter().chain(&others).copied().collect();
        others.extend(dependencies::close_over(providers, known, &wanted.helpers_use).files);
    }
    files.extend(&others - &files.iter().copied().collect());

    let mut located = Located::from_files(files.iter().map(|index| &candidates[*index]))?;
    located.by_product.insert(Product::Scenarios, located.sources.clone());
    located.flags = flags;
    located.flags.extend(offers.iter().filter_map(|offer| offer.file.backup_doubt()));
    for (needed, scripts) in parts {
        let sources = files.iter().zip(&located.sources).filter(|(at, _)| needed.contains(at));
        let sources = sources.map(|(_, source)| source.clone()).collect();
        located.script_files.push(ScriptFiles { scripts, sources });
    }
    Ok(located)
}

/// `None` if the student wrote nothing for them in this language. The first is the student's.
fn roots<'a>(
    candidates: &'a [Candidate],
    language: &str,
    scripts: &'a [ScriptNeeds],
    wanted: &Wanted,
) -> Option<Roots<'a>> {
    let modules = &wanted.target.modules;
    let mut needs = ScriptNeeds::default();
    scripts.iter().for_each(|script| needs.add(script));
    let mut offers: Vec<Offer> = (candidates.iter().enumerate())
        .filter(|(_, file)| file.language.name == language && !file.is_empty())
        .filter(|(_, file)| !is_copy_of_suite(file, &needs, wanted))
        .map(|(index, file)| Offer::new(index, file, &needs, modules))
        .collect();
    offers.sort_by_cached_key(|Offer { file, names, is_module, .. }| {
        let (rank, is_provided) = (file.rank(modules), file.source.is_provided);
        let is_doubtful = (file.is_backup(), file.is_starter, file.testing, rank.looks_stale());
        (!is_provided, is_doubtful, !is_module, Reverse(names.len()), rank)
    });

    let (mut chosen, mut rest) = (Vec::<Offer>::new(), Vec::new());
    let mut settled = BTreeSet::new();
    for mut offer in offers {
        // A test may well have a helper or a variable with the name of one of a scenario's.
        let is_test = offer.file.testing == Testing::Surely
            && chosen.iter().any(|it| !it.file.source.is_provided);
        if offer.names.is_subset(&settled) || is_test || chosen.len() > MOST_FILES {
            rest.push(offer);
            continue;
        }
        offer.names.retain(|name| settled.insert(*name));
        chosen.push(offer);
    }
    let flags = chosen.iter().filter_map(|offer| offer.rivalry(&rest, modules)).collect();

    rest.retain(|offer| !offer.file.source.is_provided && offer.file.testing != Testing::Surely);
    let sought = scripts.iter().flat_map(|script| script.named.difference(&script.bound));
    let mut lacking: BTreeSet<&str> = sought
        .map(String::as_str)
        .filter(|it| !settled.contains(it) && (it.len() > 5 || it.starts_with(char::is_uppercase)))
        .collect();
    // A class at the top level of any file comes before one inside another class.
    for offer in &mut chosen {
        offer.take_member_classes(&mut lacking);
    }
    chosen.extend(rest.extract_if(.., |offer| offer.take_member_classes(&mut lacking)));
    for mut offer in
        rest.extract_if(.., |offer| offer.misspelling_among(&lacking).is_some()).take(MOST_MISSPELT)
    {
        offer.names.extend(offer.misspelling_among(&lacking));
        chosen.push(Offer { is_guess: true, ..offer });
    }
    let lacks_module = !chosen
        .iter()
        .any(|it| it.is_module || modules.iter().any(|module| it.file.defines(module)));
    let lacks_all = chosen.iter().all(|offer| offer.file.source.is_provided);
    if let Some(position) = likeliest(&rest, &needs, lacks_module, lacks_all) {
        chosen.push(Offer { names: BTreeSet::new(), ..rest.swap_remove(position) });
    }
    chosen.sort_by_key(|offer| (offer.file.source.is_provided, offer.is_guess, !offer.is_module));
    let has_own = !chosen.first()?.file.source.is_provided;
    has_own.then_some(Roots { scripts, offers: chosen, flags })
}

/// Whether it is the student's own version of a file of the suite, or of its framework's. Only the
/// examples in a starter's comments are a suite with the name of the file that it tests.
fn is_copy_of_suite(file: &Candidate, needs: &ScriptNeeds, wanted: &Wanted) -> bool {
    let Some(suite) = wanted.suite.as_ref().filter(|_| !file.source.is_provided) else {
        return false;
    };
    let stem = file.source.file_name().module();
    let is_tested = !file.has_classes() && !file.outline.provides.is_disjoint(&needs.imported);
    // A student's tests may stand in the same file as their solution.
    (suite.has_namesake(&file.source.path) && !is_tested && !suite.is_students)
        || file.language.spec.suites.is_some_and(|rules| rules.reserved_names.contains(&stem))
}

/// A file that defines none of the names, but is worth building for a misspelt one.
fn likeliest(
    rest: &[Offer],
    needs: &ScriptNeeds,
    lacks_module: bool,
    lacks_all: bool,
) -> Option<usize> {
    let unnamed = |offer: &Offer| offer.names.is_empty() || lacks_all;
    let by_module = rest.iter().position(|offer| lacks_module && offer.is_module && unnamed(offer));
    if by_module.is_some() || !lacks_all {
        return by_module;
    }
    let sought = || needs.named.difference(&needs.bound).map(String::as_str);
    let is_similar = |offer: &Offer| {
        let name = offer.file.source.file_name();
        sought().any(|word| fold(word) == fold(name.module()))
            || offer.file.definitions().keys().any(|own| text::closest(own, sought()).is_some())
    };
    // Choosing among several that show no likeness would be a guess.
    rest.iter().position(is_similar).or((rest.len() == 1).then_some(0))
}

impl<'a> Offer<'a> {
    fn new(index: usize, file: &'a Candidate, needs: &ScriptNeeds, modules: &[String]) -> Self {
        let is_free = |name: &String| needs.named.contains(name) && !needs.bound.contains(name);
        let keys = file.outline.provides.iter();
        let keys = keys.filter(|key| needs.imported.contains(*key) || is_free(key));
        let defined = file.definitions().iter().filter(|(name, kind)| match kind {
            ScopeKind::Value => is_free(name),
            _ => needs.named.contains(*name),
        });
        let names = keys.chain(defined.map(|(name, _)| name)).map(String::as_str).collect();
        let is_named = |module: &String| stem_mentions(file.source.file_name(), module);
        let is_module = file.testing != Testing::Surely
            && modules.iter().any(|module| file.declares(module) || is_named(module));
        Self { index, file, names, is_module, is_guess: false }
    }

    /// Answers to those of the `lacking` names that it has inside a class. Gives whether there were any.
    fn take_member_classes(&mut self, lacking: &mut BTreeSet<&'a str>) -> bool {
        let (file, before) = (self.file, lacking.len());
        if file.has_classes() && !file.source.is_provided {
            self.names.extend(lacking.extract_if(.., |name| file.declares(name)));
        }
        lacking.len() < before
    }

    /// The name that this file, which answers to none, may have been meant to define. One with a
    /// syntax error is not worth the cases that it could stop.
    fn misspelling_among<'n>(&self, lacking: &BTreeSet<&'n str>) -> Option<&'n str> {
        let file = self.file;
        if !self.names.is_empty()
            || file.is_backup()
            || (file.outline.is_linked && file.outline.has_main)
            || file.rank(&[]).looks_stale()
        {
            return None;
        }
        let mut defined = file
            .definitions()
            .iter()
            .take(MOST_FILES)
            .filter(|(_, kind)| **kind != ScopeKind::Value);
        let meant = defined.find_map(|(own, _)| text::closest(own, lacking.iter().copied()))?;
        (file.parses(&mut ParseBudget::default()) == Some(true)).then_some(meant)
    }

    /// A rival could take this file's place altogether.
    fn rivalry(&self, rest: &[Offer], modules: &[String]) -> Option<Flag> {
        let defined: BTreeSet<&str> =
            self.names.iter().copied().filter(|name| self.file.defines(name)).collect();
        let needed = if defined.is_empty() { &self.names } else { &defined };
        let is_rival = |other: &&Offer| {
            other.names.is_superset(needed)
                && !self.file.uses(other.file)
                && (other.is_module || !self.is_module || !other.file.uses(self.file))
        };
        let rivals: Vec<_> = rest.iter().filter(is_rival).map(|other| other.file).collect();
        let names = if modules.is_empty() {
            needed.iter().map(|&it| it.to_owned()).collect()
        } else {
            modules.to_vec()
        };
        self.file.rivalry(&rivals, &names)
    }
}

//! Finds a target's code by what the files declare, whatever they are called.

mod naming;

pub use naming::fold;

use super::{Language, Obstacle, ObstacleKind, Outline, Source};
use crate::intake::{Submission, SubmittedFile};
use crate::results::FlagKind;
use crate::results::{Flag, Location};
use crate::rubric::{Target, TextFile};
use crate::text::{self, SafeText};
use naming::Marking;
use std::collections::BTreeSet;
use std::sync::Arc;

/// A file with no telling extension is not opened above this size.
const LARGEST_UNMARKED: usize = 1 << 20;

/// A file that may be source code.
pub struct Candidate {
    /// Its place among the rubric's languages.
    pub language: usize,
    pub source: Source,
    outline: Outline,
    marking: Marking,
    decoding: Vec<String>,
    /// It bears the name of some problem's module.
    is_spoken_for: bool,
    /// The student has not touched it.
    is_starter: bool,
}

/// What is looked for.
pub struct Wanted<'a> {
    pub target: &'a Target,
    pub program: bool,
    /// The names that the instructor's helpers use.
    pub helpers_use: &'a BTreeSet<String>,
}

pub struct Found {
    /// Places among the candidates: the target's file, then those it needs.
    pub files: Vec<usize>,
    /// Where the function is defined.
    pub definition: Option<Location>,
    pub flags: Vec<Flag>,
    pub repairs: Vec<String>,
}

/// How well a file answers a target, from worst to best.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    /// It might hold a misnamed function.
    Possible,
    Similar,
    FileName,
    /// It has the function or program, though not in the class that was asked for.
    Content,
    Class,
    Whole,
}

/// The names that a target's helpers need from a submission, in any of its languages.
pub fn helpers_use(target: &Target, languages: &[Arc<dyn Language>]) -> BTreeSet<String> {
    let file = |helper: &TextFile| SubmittedFile {
        path: helper.name.clone(),
        bytes: helper.text.clone().into(),
    };
    let helpers =
        Submission { files: target.helpers.iter().map(file).collect(), ..Submission::default() };
    let helpers = candidates(&helpers, languages, &[]);
    let is_own =
        |name: &&String| helpers.iter().any(|helper| helper.outline.provides.contains(*name));
    helpers
        .iter()
        .flat_map(|helper| &helper.outline.uses)
        .filter(|name| !is_own(name))
        .cloned()
        .collect()
}

pub fn candidates(
    submission: &Submission,
    languages: &[Arc<dyn Language>],
    modules: &[&String],
) -> Vec<Candidate> {
    let mut found = Vec::new();
    for file in &submission.files {
        let mut readings: Vec<_> = (languages.iter().enumerate())
            .filter_map(|(index, language)| {
                Some((naming::marking(&file.path, &language.extensions())?, index))
            })
            .filter(|(marking, _)| {
                *marking != Marking::Unmarked || file.bytes.len() <= LARGEST_UNMARKED
            })
            .collect();
        readings.sort();
        let read = |(marking, language): (Marking, usize)| {
            let decoded = text::decode(&file.bytes);
            let (repairs, text) = (decoded.differences(), decoded.text);
            if marking != Marking::Plain && text.contains('\0') {
                return None;
            }
            let source = Source { path: file.path.clone(), text, bytes: file.bytes.clone() };
            let outline = languages[language].outline(&source);
            let is_named =
                modules.iter().any(|module| fold(module) == fold(naming::stem(&file.path)));
            let is_code = outline.unmistakable || (is_named && !outline.functions.is_empty());
            (marking != Marking::Unmarked || is_code).then_some(Candidate {
                language,
                source,
                outline,
                marking,
                decoding: repairs,
                is_spoken_for: modules
                    .iter()
                    .any(|module| naming::stem_mentions(&file.path, module)),
                is_starter: false,
            })
        };
        found.extend(readings.into_iter().find_map(read));
    }
    found
}

impl Candidate {
    /// Whether it is no surprise for this file to go unused.
    pub fn is_spare(&self) -> bool {
        self.is_backup() || self.source.text.trim().is_empty()
    }

    pub fn compare_with_starter(&mut self, starter: &[Self]) {
        self.is_starter = starter.iter().any(|given| !given.differs_from(self));
    }

    fn is_backup(&self) -> bool {
        self.marking == Marking::Backup
    }

    fn shown(&self) -> String {
        SafeText::line(&self.source.path, 200).into()
    }

    fn line_of(&self, function: &str) -> Option<u32> {
        let function = fold(function);
        self.outline
            .functions
            .iter()
            .find(|(name, _)| fold(name) == function)
            .map(|(_, line)| *line)
    }

    fn declares(&self, modules: &[String]) -> bool {
        self.outline.modules.iter().flatten().any(|declared| modules.contains(declared))
    }

    fn fit(&self, wanted: &Wanted) -> Option<Fit> {
        let Target { modules, function, .. } = wanted.target;
        let has_content = match function {
            Some(function) => self.line_of(&function.name).is_some(),
            None => wanted.program && self.outline.has_main,
        };
        let has_classes = self.outline.modules.is_some();
        let is_named =
            modules.iter().any(|module| naming::stem_mentions(&self.source.path, module));
        let names = || self.outline.functions.iter().map(|(name, _)| name.as_str());
        let is_module = if has_classes { self.declares(modules) } else { is_named };
        Some(match (is_module, has_content) {
            (true, true) => Fit::Whole,
            (true, false) if has_classes => Fit::Class,
            // Any program has a main, so another problem's must not stand in for a missing one.
            _ if function.is_none() && self.is_spoken_for && !is_named && !modules.is_empty() => {
                return None;
            }
            (false, true) => Fit::Content,
            _ if is_named => Fit::FileName,
            _ if has_classes && !modules.is_empty() => return None,
            _ if function.as_ref().is_some_and(|f| text::closest(&f.name, names()).is_some()) => {
                Fit::Similar
            }
            _ => Fit::Possible,
        })
    }

    fn rank(&self, modules: &[String]) -> impl Ord {
        naming::rank(&self.source.path, self.marking, modules)
    }

    fn differs_from(&self, other: &Self) -> bool {
        !self.source.text.split_whitespace().eq(other.source.text.split_whitespace())
    }
}

pub fn find(candidates: &[Candidate], wanted: &Wanted) -> Result<Found, Obstacle> {
    let modules = &wanted.target.modules;
    let mut fitting: Vec<(Fit, usize)> = (candidates.iter().enumerate())
        .filter_map(|(index, candidate)| Some((candidate.fit(wanted)?, index)))
        .collect();
    let is_used = |index: usize| candidates.iter().any(|user| uses(user, &candidates[index]));
    let is_library = |index: usize| wanted.target.function.is_none() && is_used(index);
    fitting.sort_by_cached_key(|&(fit, index)| {
        let candidate = &candidates[index];
        // Either may stand in for a lost file, but never for a file that is there and wrong.
        let fit =
            if candidate.is_backup() || candidate.is_starter { fit.min(Fit::Similar) } else { fit };
        (std::cmp::Reverse(fit), is_library(index), candidate.rank(modules))
    });
    let (fit, root) = match fitting.as_slice() {
        [] | [(Fit::Possible, _), _, ..] if !modules.is_empty() => {
            return Err(not_found(wanted.target));
        }
        [] => return Err(not_found(wanted.target)),
        [best, ..] => *best,
    };
    let chosen = &candidates[root];
    if chosen.source.text.trim().is_empty() {
        return Err(Obstacle::new(ObstacleKind::NotFound, format!("{} is empty.", chosen.shown())));
    }

    let function = wanted.target.function.as_ref();
    let is_rival = |&(other, index): &(Fit, usize)| {
        let same_claim = match function {
            None => other == fit && is_library(index) == is_library(root),
            // A function may hand its work to one of the same name elsewhere.
            Some(_) => {
                other >= Fit::Content && (fit == Fit::Class || !uses(chosen, &candidates[index]))
            }
        };
        same_claim.then_some(&candidates[index])
    };
    let mut flags = Vec::from_iter(rivalry(chosen, fitting.iter().filter_map(is_rival)));
    if fit == Fit::Content && chosen.outline.modules.is_some() && !modules.is_empty() {
        let reason = format!(
            "There is no class {}, so the code in {} was graded.",
            modules[0],
            chosen.shown()
        );
        flags.push(Flag::new(FlagKind::NearMiss, reason));
    }
    if modules.iter().filter(|module| chosen.declares(std::slice::from_ref(module))).count() > 1 {
        let reason =
            format!("{} declares more than one of {}.", chosen.shown(), modules.join(" and "));
        flags.push(Flag::new(FlagKind::Candidates, reason));
    }
    if chosen.is_backup() {
        flags.push(Flag::new(
            FlagKind::Candidates,
            format!("Only a backup, {}, was found and graded.", chosen.shown()),
        ));
    }
    let files = with_dependencies(candidates, roots(candidates, root, wanted), wanted, &mut flags);
    let mut repairs: Vec<_> =
        files.iter().filter_map(|index| decoding_repair(&candidates[*index])).collect();
    repairs.extend(name_repair(chosen, modules, fit));
    let line = function.and_then(|function| chosen.line_of(&function.name));
    Ok(Found {
        files,
        definition: line.map(|line| Location { file: chosen.shown().into(), line }),
        flags,
        repairs,
    })
}

fn uses(user: &Candidate, other: &Candidate) -> bool {
    let needs =
        |name: &String| user.outline.uses.contains(name) && !user.outline.provides.contains(name);
    user.language == other.language && other.outline.provides.iter().any(needs)
}

/// The target's file, and the program that uses it where that is in another file.
fn roots(candidates: &[Candidate], root: usize, wanted: &Wanted) -> Vec<usize> {
    let chosen = &candidates[root];
    // A class that is asked for by name must hold its own main.
    let needs_main = wanted.program && !chosen.outline.has_main && chosen.outline.modules.is_none();
    let is_its_main = |index: &usize| {
        needs_main && candidates[*index].outline.has_main && uses(&candidates[*index], chosen)
    };
    let main =
        (0..candidates.len()).filter(is_its_main).min_by_key(|index| candidates[*index].rank(&[]));
    [root].into_iter().chain(main).collect()
}

fn with_dependencies(
    candidates: &[Candidate],
    mut files: Vec<usize>,
    wanted: &Wanted,
    flags: &mut Vec<Flag>,
) -> Vec<usize> {
    let mut next = 0;
    while let Some(user) = files.get(next).map(|index| &candidates[*index]) {
        next += 1;
        for name in user.outline.uses.iter().chain(wanted.helpers_use) {
            let provides = |index: &usize| {
                let other = &candidates[*index];
                other.language == user.language && other.outline.provides.contains(name)
            };
            if files.iter().any(provides) {
                continue;
            }
            let mut providers: Vec<usize> = (0..candidates.len()).filter(provides).collect();
            providers.sort_by_cached_key(|index| {
                let other = &candidates[*index];
                let is_elsewhere =
                    naming::folder(&other.source.path) != naming::folder(&user.source.path);
                (
                    other.is_backup(),
                    other.is_starter,
                    is_elsewhere,
                    other.rank(std::slice::from_ref(name)),
                )
            });
            if let Some(&best) = providers.first() {
                flags.extend(rivalry(
                    &candidates[best],
                    providers.iter().map(|index| &candidates[*index]),
                ));
                files.push(best);
            }
        }
    }
    files
}

fn rivalry<'a>(chosen: &Candidate, others: impl Iterator<Item = &'a Candidate>) -> Option<Flag> {
    let rivals = others
        .filter(|other| !other.is_backup() && !other.is_starter && other.differs_from(chosen));
    let rivals: Vec<_> = rivals.take(5).map(Candidate::shown).collect();
    let reason =
        format!("{} was graded, but {} could also be meant.", chosen.shown(), rivals.join(" or "));
    (!rivals.is_empty()).then(|| Flag::new(FlagKind::Candidates, reason))
}

fn decoding_repair(file: &Candidate) -> Option<String> {
    (!file.decoding.is_empty())
        .then(|| format!("{}: converted ({})", file.shown(), file.decoding.join(", ")))
}

fn name_repair(file: &Candidate, modules: &[String], fit: Fit) -> Option<String> {
    let stem = naming::stem(&file.source.path);
    let is_stem = |module: &String| match file.outline.modules {
        Some(_) => module == stem,
        None => fold(module) == fold(stem),
    };
    let is_well_named =
        file.marking == Marking::Plain && (modules.is_empty() || modules.iter().any(is_stem));
    let role = modules.first().map_or("source code", String::as_str);
    (!is_well_named && fit >= Fit::FileName)
        .then(|| format!("{}: read as {role}, despite its name", file.shown()))
}

fn not_found(target: &Target) -> Obstacle {
    let function = target.function.as_ref().map(|function| function.name.as_str());
    let message = match (target.modules.first(), function) {
        (Some(module), Some(function)) => {
            format!("No file declares {module} or its function {function}.")
        }
        (Some(module), None) => format!("No file declares {module}."),
        (None, Some(function)) => format!("No file defines {function}."),
        (None, None) => "No source file was found.".to_owned(),
    };
    Obstacle::new(ObstacleKind::NotFound, message)
}

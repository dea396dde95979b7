//! Finds the provided program that drives the student's code, where there is one.

use super::candidate::{Candidate, Testing};
use super::dependencies::{self, Dependencies, Providers};
use super::located::Located;
use super::naming::stem_mentions;
use super::wanted::Wanted;
use crate::language::Product;
use crate::observation::{Obstacle, ObstacleKind};
use crate::text::fold;

/// A provided file with one of these in its name is meant to start the program.
const STARTING_WORDS: [&str; 5] = ["main", "driver", "runner", "client", "app"];

/// `None` where the program is the student's to write.
pub fn find(
    candidates: &[Candidate],
    providers: &Providers,
    wanted: &Wanted,
) -> Option<Result<Located, Obstacle>> {
    let modules = &wanted.target.modules;
    let mut programs: Vec<usize> = (0..candidates.len()).collect();
    programs.retain(|&index| {
        let file = &candidates[index];
        file.source.is_provided
            && (file.outline.has_main || is_named(file, modules) || is_called(file, "main"))
    });
    programs.sort_by_key(|&index| candidates[index].rank(modules));
    let named_own = candidates.iter().find(|file| {
        !file.source.is_provided && file.testing != Testing::Surely && is_module(file, modules)
    });
    for index in programs {
        let program = &candidates[index];
        let mut needed = dependencies::close_over(providers, vec![index], &wanted.helpers_use);
        let own: Vec<&Candidate> = needed.own_files(candidates).collect();
        let is_driver = match named_own.filter(|_| !own.iter().any(|it| is_module(it, modules))) {
            _ if is_named(program, modules) => true,
            // It is another problem's program, unless the student has misnamed what it asks for.
            Some(file) => {
                let asks_for_it = modules.iter().any(|it| program.outline.uses.contains(it));
                (asks_for_it || (own.is_empty() && !file.outline.has_main))
                    && is_plainly_a_driver(program)
            }
            None if own.is_empty() => is_called(program, "main"),
            None => own.iter().any(|file| drives(program, file, wanted)),
        };
        if !is_driver {
            continue;
        }
        if own.is_empty() {
            // It may use their code in a way that no outline shows, or under another file's name.
            let Some(likeliest) = likeliest(candidates, program, modules) else {
                return Some(Err(nothing_to_drive(program)));
            };
            needed =
                dependencies::close_over(providers, vec![index, likeliest], &wanted.helpers_use);
        }
        return Some(located(candidates, needed, modules));
    }
    None
}

fn is_called(file: &Candidate, name: &str) -> bool {
    fold(file.source.file_name().base()) == fold(name)
}

fn is_named(file: &Candidate, modules: &[String]) -> bool {
    modules.iter().any(|module| is_called(file, module)) && file.outline.has_main
}

fn is_module(file: &Candidate, modules: &[String]) -> bool {
    modules.iter().any(|it| file.declares(it) || stem_mentions(file.source.file_name(), it))
}

/// A provided test or viewer also uses the student's program, and does not take its place.
fn drives(program: &Candidate, own: &Candidate, wanted: &Wanted) -> bool {
    let modules = &wanted.target.modules;
    let is_target = match &wanted.target.function {
        Some(function) => own.line_of(&function.name).is_some(),
        None => modules.is_empty() || is_module(own, modules) || !own.is_spoken_for,
    };
    let is_only_program = modules.is_empty() && wanted.target.function.is_none();
    is_target && (!own.outline.has_main || is_only_program || is_plainly_a_driver(program))
}

/// Where files are linked, two with a `main` could not both be meant.
fn is_plainly_a_driver(program: &Candidate) -> bool {
    let name = program.source.file_name();
    program.outline.is_linked || STARTING_WORDS.iter().any(|word| stem_mentions(name, word))
}

fn likeliest(candidates: &[Candidate], program: &Candidate, modules: &[String]) -> Option<usize> {
    let own = candidates.iter().enumerate().filter(|(_, file)| {
        !file.source.is_provided
            && file.language.name == program.language.name
            && file.testing != Testing::Surely
            && !file.is_spare()
            && (!file.is_spoken_for || is_module(file, modules))
    });
    Some(own.min_by_key(|(_, file)| file.rank(modules))?.0)
}

fn nothing_to_drive(program: &Candidate) -> Obstacle {
    let message = format!("No file has the code that the provided {} uses.", program.shown());
    Obstacle::new(ObstacleKind::NotFound, message)
}

/// `needed` starts with the program.
fn located(
    candidates: &[Candidate],
    needed: Dependencies,
    modules: &[String],
) -> Result<Located, Obstacle> {
    let mut files: Vec<&Candidate> = needed.files.iter().map(|at| &candidates[*at]).collect();
    let as_built = files.iter().map(|file| file.source.clone()).collect();
    files.sort_by_key(|file| (file.source.is_provided, !is_module(file, modules)));
    let mut located = Located::from_files(files.iter().copied())?;
    located.by_product.insert(Product::Program, as_built);
    located.flags = needed.flags;
    located.flags.extend(files.iter().filter_map(|file| file.backup_doubt()));
    Ok(located)
}

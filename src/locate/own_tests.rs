//! Tells a student's own tests from the code that they test. A test has a `main` and often its
//! subject's name, and so would pass for the program.

use super::candidate::{Candidate, Testing};
use super::dependencies::Providers;
use super::naming::{stem_mentions, tested_by};
use crate::text::fold;
use lazy_regex::regex_is_match;

/// `modules` are those of every target. One of them may itself be a test.
pub fn mark(candidates: &mut [Candidate], modules: &[String]) {
    let providers = Providers::among(candidates);
    let marks: Vec<_> = candidates.iter().map(|file| testing(file, &providers, modules)).collect();
    for (file, testing) in candidates.iter_mut().zip(marks) {
        file.testing = testing;
    }
}

fn testing(file: &Candidate, providers: &Providers, modules: &[String]) -> Testing {
    let name = file.source.file_name();
    let Some(subject) = tested_by(name) else { return Testing::No };
    let is_wanted = |module: &String| {
        fold(module) == fold(name.dotted_module())
            || (stem_mentions(name, module) && !subject.contains(&fold(module)))
    };
    if modules.iter().any(is_wanted) {
        return Testing::No;
    }
    // Such a test may start its subject as a process, and import nothing of it.
    if regex_is_match!(r"(?:import|from) (?:subprocess|unittest|pytest)", &file.source.text) {
        return Testing::Surely;
    }
    let mut used = providers.used_by(file).peekable();
    if used.peek().is_none() {
        return Testing::No;
    }
    let checks = regex_is_match!(r"(?i)assert|\(check-", &file.source.text);
    if checks || used.any(|other| fold(other.source.file_name().dotted_module()) == fold(&subject))
    {
        Testing::Surely
    } else {
        Testing::Perhaps
    }
}

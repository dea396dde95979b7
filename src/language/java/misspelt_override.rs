//! A class that misspells a method of its interface does not compile, and so would lose every case.

use super::compiler::JavacError;
use super::inputs::JavaInput;
use super::outline;
use super::tokens::words_of;
use crate::language::shared::naming::WantedName;
use crate::language::shared::similar_names::Likeness;
use crate::observation::Obstacle;
use crate::results::Location;
use crate::value::Conventions;
use heck::ToSnakeCase;
use lazy_regex::regex_captures;
use std::collections::BTreeSet;

/// For the first method that javac finds unwritten, if its class has one of a like name.
pub fn near_miss(inputs: &[JavaInput], errors: &[JavacError]) -> Option<Obstacle> {
    let (input, wanted) = errors.iter().find_map(|error| {
        let (_, wanted) =
            regex_captures!(r"not override abstract method (?:<.*?>)?([\w$]+)\(", &error.message)?;
        Some((inputs.get(error.source).filter(|input| input.is_own())?, wanted))
    })?;
    let course = inputs.iter().filter(|other| !other.is_own());
    let taken: BTreeSet<&str> = course.flat_map(|other| words_of(&other.file.text)).collect();
    let mut methods = outline::read(&input.source.text).functions;
    if methods.iter().any(|method| method.name == wanted) {
        return None;
    }
    methods.retain(|method| !taken.contains(method.name.as_str()));
    let wanted_words = wanted.to_snake_case();
    let found = methods.iter().find(|method| {
        Likeness::Strict.closest(&wanted_words, &[&method.name.to_snake_case()]).is_some()
    })?;
    let at = Location::new(&input.source.path, found.line);
    Some(WantedName::new(wanted, &Conventions::PLAIN).misnamed(at, &found.name))
}

//! The list of languages. No other file outside a language's own folder may name one, and
//! `tests/structure` holds the code to that.

use super::spec::{Commands, Language, LanguageSpec};

/// The languages that need no commands in a rubric, in the order in which messages list them.
#[rustfmt::skip]
pub static BUILT_IN: &[&LanguageSpec] = &[
    &super::java::SPEC,
    &super::racket::SPEC,
    &super::python::SPEC,
    &super::c::SPEC,
    &super::cpp::SPEC,
    &super::rust::SPEC,
];

/// What `init` writes, and messages suggest, when no language is named.
pub static SUGGESTED: &LanguageSpec = &super::python::SPEC;

pub fn built_in(name: &str) -> Option<&'static LanguageSpec> {
    BUILT_IN.iter().copied().find(|spec| spec.name == name)
}

/// A language that a rubric defines. It may take the name of a built-in one, and then replaces it.
pub fn from_commands(name: &str, extensions: Vec<String>, commands: Commands) -> Language {
    Language {
        name: name.to_owned(),
        extensions,
        commands: Some(commands),
        ..Language::new(&super::custom::SPEC)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::language::Capability;

    #[test]
    fn each_specification_agrees_with_itself() {
        for spec in BUILT_IN.iter().copied().chain([&crate::language::custom::SPEC]) {
            let reads_syntax = spec.capabilities.contains(&Capability::ReadSyntax);
            assert_eq!(reads_syntax, spec.syntax.is_some(), "{spec:?}");
            assert!(spec.syntax.is_none_or(|syntax| syntax.parse("").is_some()), "{spec:?}");
        }
        for spec in BUILT_IN {
            assert!(std::ptr::eq(built_in(spec.name).unwrap(), *spec), "two are called {spec:?}");
            assert!(spec.template.is_some_and(|files| files.contains("reference")), "{spec:?}");
        }
    }
}

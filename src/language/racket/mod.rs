//! Racket: the five teaching languages and `#lang racket`. `docs/racket.md` is its manual.

use super::*;

pub struct Racket;

impl Language for Racket {
    fn name(&self) -> &str {
        "racket"
    }
    fn extensions(&self) -> Vec<&str> {
        vec!["rkt", "scm", "ss"]
    }
    fn outline(&self, _: &Source) -> Outline {
        Outline::default()
    }
    fn spell(&self, function: &str) -> String {
        function.to_owned()
    }
    fn notation(&self) -> Notation {
        Notation::Racket
    }
    fn grammar(&self) -> Option<Grammar> {
        Some(Grammar {
            parser: tree_sitter_racket::LANGUAGE.into(),
            highlights: tree_sitter_racket::HIGHLIGHTS_QUERY,
        })
    }
    fn toolchain(&self, _: &LanguageChoice, _: &Sandbox) -> Result<Box<dyn Toolchain>> {
        Err(crate::Error::toolchain("racket is not built yet"))
    }
}

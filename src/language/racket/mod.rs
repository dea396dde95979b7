//! Racket: the five teaching languages and `#lang racket`. `docs/racket.md` is its manual.
//!
//! Nothing is compiled ahead of a case. The driver in `driver/` reads, expands and runs the
//! student's files, all inside the sandbox.

mod installation;
mod outline;
mod saved_file;
mod target;
mod toolchain;

use super::{Grammar, Language, Outline, Source, Toolchain};
use crate::error::Result;
use crate::rubric::LanguageChoice;
use crate::sandbox::Sandbox;
use crate::value::Notation;
use heck::ToKebabCase;

pub struct Racket;

impl Language for Racket {
    fn name(&self) -> &str {
        "racket"
    }

    fn extensions(&self) -> Vec<&str> {
        vec!["rkt", "scm", "ss"]
    }

    fn outline(&self, source: &Source) -> Outline {
        outline::of(source)
    }

    fn spell(&self, function: &str) -> String {
        let is_foreign = function.chars().all(|c| c.is_alphanumeric() || c == '_');
        if is_foreign { function.to_kebab_case() } else { function.to_owned() }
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

    fn toolchain(&self, _: &LanguageChoice, sandbox: &Sandbox) -> Result<Box<dyn Toolchain>> {
        Ok(Box::new(toolchain::RacketTools::new(installation::Installation::find()?, sandbox)))
    }
}

fn pattern(text: &str) -> regex::Regex {
    regex::Regex::new(text).expect("a fixed pattern is valid")
}

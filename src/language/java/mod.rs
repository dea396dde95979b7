//! Java, through a real JDK.
//!
//! One warm compiler serves the class. Its output is rewritten here to count steps and follow
//! calls, and each submission then runs in a JVM of its own.

mod build;
mod bundle;
mod bytecode;
mod compiler;
mod jdk;
mod mending;
mod outline;
mod signature;

use super::{Grammar, Language, Outline, Source, Toolchain};
use crate::error::Result;
use crate::rubric::LanguageChoice;
use crate::sandbox::Sandbox;
use heck::ToLowerCamelCase;

pub struct Java;

impl Language for Java {
    fn name(&self) -> &str {
        "java"
    }

    fn extensions(&self) -> Vec<&str> {
        vec!["java"]
    }

    fn outline(&self, source: &Source) -> Outline {
        outline::outline(&source.text)
    }

    fn spell(&self, function: &str) -> String {
        if function.contains(['_', '-', '?']) {
            function.to_lower_camel_case()
        } else {
            function.to_owned()
        }
    }

    fn grammar(&self) -> Option<Grammar> {
        Some(Grammar {
            parser: tree_sitter_java::LANGUAGE.into(),
            highlights: tree_sitter_java::HIGHLIGHTS_QUERY,
        })
    }

    fn toolchain(&self, choice: &LanguageChoice, sandbox: &Sandbox) -> Result<Box<dyn Toolchain>> {
        let flags = choice.flags.clone().unwrap_or_default();
        Ok(Box::new(build::JavaTools::new(jdk::Jdk::find()?, flags, sandbox)))
    }
}

//! The list of languages.

use super::{Language, c, custom, java, python, racket, rust};
use crate::rubric::LanguageChoice;
use std::sync::Arc;

/// The names that need no commands in a rubric.
pub const BUILT_IN: [&str; 5] = ["java", "racket", "python", "c", "rust"];

pub fn language_for(choice: &LanguageChoice) -> Option<Arc<dyn Language>> {
    Some(match (choice.name.as_str(), &choice.commands) {
        (name, Some(commands)) => Arc::new(custom::Custom::new(name, commands)),
        ("java", None) => Arc::new(java::Java),
        ("racket", None) => Arc::new(racket::Racket),
        ("python", None) => Arc::new(python::Python),
        ("c", None) => Arc::new(c::C),
        ("rust", None) => Arc::new(rust::Rust),
        _ => return None,
    })
}

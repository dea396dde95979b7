//! Suites: a course's JUnit tests are compiled with the student's code, and run by JUnit itself.

mod arrangement;
mod build;
mod compile;
mod declarations;
mod fault;
mod frameworks;
mod gradescope;
mod losses;
mod manifest;
mod runtime;
mod set_aside;
mod unwritten;

pub use build::SuiteTools;

use super::tokens::reflected_classes;
use crate::files::TextFile;
use crate::language::suite::SuiteRules;

pub static RULES: SuiteRules = SuiteRules {
    code_in,
    frameworks: &frameworks::FRAMEWORKS,
    packages_for: frameworks::packages_for,
    ..SuiteRules::PLAIN
};

/// A class that a test finds by reflection is needed as much as one that it names.
fn code_in(file: &TextFile) -> String {
    let uses = reflected_classes(&file.text).map(|class| format!("\nimport {class};"));
    file.text.clone() + &uses.collect::<String>()
}

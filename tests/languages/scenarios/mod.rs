//! Scenarios: one suite, and each language's dialect of it.

#[macro_use]
mod suite;

mod c;
mod cpp;
mod java;
mod judging;
mod python;
mod racket;
mod rust;

use crate::Assignment;

/// As `Assignment::new`, with the text of a scenario file.
fn scenarios(language: &str, problem: &str, cases: &str) -> Assignment {
    let assignment = Assignment::new(language, problem, "").with("all.scenario", cases);
    let rubric = std::fs::read_to_string(assignment.folder.path().join("rubric.toml")).unwrap();
    assignment.with("rubric.toml", &rubric.replace("cases.toml", "all.scenario"))
}

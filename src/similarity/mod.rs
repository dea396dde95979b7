//! One run of `similar`, the copy check. It runs no student's code, and changes no result or mark.
//!
//! `reader` makes lexemes of each submission. `given`, `dead` and `padding` take out what
//! should not count. `index` and `ranking` score every pair, `spread` and `clusters` say which stand
//! out, and `evidence` finds what a person is shown of those. `docs/similarity.md` has the method.

mod clusters;
mod code;
mod comparison;
mod dead;
mod entrants;
mod evidence;
mod findings;
mod given;
mod grams;
mod habits;
mod index;
mod json;
mod padding;
mod page;
mod profile;
mod ranking;
mod reader;
mod run;
mod spelling;
mod spread;
mod summary;
mod survey;
mod tiling;
mod works;
mod wrong_answers;

pub use run::{SimilarityRequest, run};

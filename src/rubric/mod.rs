//! Rubric and case files in, a validated [`Rubric`] out.

mod model;

pub use model::*;

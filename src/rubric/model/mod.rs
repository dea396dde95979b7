//! What a rubric says, once it has been checked. These types do no reading of their own.

pub mod assignment;
pub mod case;
pub mod domain;
pub mod group;
pub mod problem;
pub mod settlements;
pub mod suite;
pub mod target;
pub mod test_pattern;

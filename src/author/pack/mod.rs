//! An assignment as a zip: for students to check their own work, or for Gradescope to grade with.

mod assignment;
mod bundle;
mod cases;
mod gradescope;
mod students;

pub use gradescope::{Extras, for_gradescope};
pub use students::for_students;

//! An assignment as a zip: for students to check their own work, or for Gradescope to grade with.

mod assignment;
mod bundle;
mod cases;
mod gradescope;
mod request;
mod students;

pub use request::{PackRecipient, PackRequest, pack};

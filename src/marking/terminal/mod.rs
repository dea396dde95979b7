//! `fairmark review`: the terminal's front end over `marking`.
//!
//! All of its questions and wording are in this folder, and none of the rules of marking. Nothing
//! else in `marking` uses it.

mod answer;
mod dialogue;
mod review;
mod screen;

pub use dialogue::MarkerDialogue;
pub use review::{list, walk};

//! Results in; text, JSON, HTML, XML and gradebooks out.

pub mod gradebook;
pub mod gradescope;
pub mod html;
pub mod json;
pub mod junit;
pub mod student;
pub mod summary;
pub mod terminal;

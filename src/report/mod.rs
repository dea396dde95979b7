//! Results in; text, JSON, HTML and XML out.

pub mod html;
pub mod json;
pub mod junit;
pub mod student;
pub mod summary;
pub mod terminal;

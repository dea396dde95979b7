//! Results in; text, JSON, HTML and XML out.
//!
//! The wording of results lives here, so that the modules above can return data. Nothing here
//! reads or writes a file.

pub mod alike;
pub mod changes;
pub mod flags;
pub mod html;
pub mod json;
pub mod junit;
pub mod marks;
pub mod names;
pub mod student;
pub mod summary;
mod sums;
pub mod terminal;
mod terminal_marks;
mod text_page;
pub mod view;
mod visible;

//! Rubrics and case files as they are written, before anything but their shape is checked.
//!
//! These types are also the JSON Schemas, which editors fetch. A doc comment on one is the help
//! that an editor shows, and `schemars(rename)` keeps each definition's published name. After any
//! change, write `schema/` again with `fairmark schema`.
//!
//! A key is `Spanned` if some error points at it. `expecting` is what an error says should have
//! stood there, where serde would name the type.

pub mod cases;
pub mod group;
pub mod problem;
pub mod rubric;
pub mod shared;
pub mod suite;

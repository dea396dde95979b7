//! The one implementation of each thing that several languages need. Nothing here names a language.

pub mod assets;
pub mod diagnostics;
pub mod discover;
pub mod naming;
mod workspace;

pub use workspace::{Edits, Workspace, build_apart};

//! The one implementation of each thing that several languages need. Nothing here names a language.

pub mod assets;
pub mod attempts;
pub mod compiler_output;
pub mod diagnostics;
pub mod discover;
mod edits;
pub mod embedded;
pub mod naming;
pub mod native;
pub mod preamble;
pub mod scripts;
pub mod similar_names;
mod workspace;

pub use edits::Edits;
pub use workspace::{SourceCopy, Workspace, build_apart, copy_path, without_detours};

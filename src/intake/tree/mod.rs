//! Folders and archives as one kind of tree, whose files are read only when asked for. So a
//! download reads the same zipped or unpacked, and nothing is ever extracted under its own name.

mod archive;
mod digest;
mod listing;
mod member;
mod node;
mod spool;
mod tarball;

pub use archive::{is_packed, unpack};
pub use digest::digest;
pub use node::{Barred, FileNode};

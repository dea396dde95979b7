//! The values and patterns of case files: TOML read as a signature's types, and written back.
//!
//! The same TOML means different things by type. `"ab"` is a `string` or a `char[]`, and `[1, 2]` a
//! list, a tuple or a set. So nothing here can be left to serde, which does not know the signature.

mod pattern;
mod read;
mod tag;
#[cfg(test)]
mod tests;
mod write;

pub(super) use pattern::read_pattern;
pub(super) use read::read_value;
pub use write::{quote, write_value};

//! Values and types that mean the same in every language, and the ways of writing them.

mod conventions;
mod data;
mod notation;
mod signature;

pub use conventions::Conventions;
pub use data::Value;
pub use notation::{Notation, PlainNotation};
pub use signature::{Parameter, Signature, Type};

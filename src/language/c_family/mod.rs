//! What C and C++ share: the compiler's flags, the driver, the preprocessor and part of the grammar.

pub mod compiler;
pub mod includes;
pub mod syntax;
pub mod texts;
pub mod tokens;

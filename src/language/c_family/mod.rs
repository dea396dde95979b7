//! What C and C++ share: the compiler's flags, the driver, the preprocessor and part of the grammar.

pub mod compiler;
pub mod copying;
pub mod includes;
mod never_set;
mod ownership;
pub mod syntax;
pub mod texts;
pub mod tokens;
pub mod tools;
pub mod warnings;
mod watch_report;

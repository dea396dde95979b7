//! Builds and starts a suite with the rubric's own commands.

mod building;
mod includes;
mod layout;
mod prepared;
mod running;
mod unwritten;
mod wanted;

pub use layout::SuiteFiles;
pub use prepared::CommandSuite;
pub use running::SuiteExit;

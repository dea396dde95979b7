//! Rubric and case files in, a validated [`Rubric`] out. `docs/rubric.md` describes the files.

mod case_file;
mod case_folder;
mod document;
mod generate;
mod group;
mod inputs;
mod kattis;
mod languages;
mod late;
mod layout;
mod limits;
pub mod literal;
mod load;
mod model;
mod problem;
mod signature;
mod space;
pub mod transcript;
mod written;

pub use case_folder::{answer_path, is_case_file};
pub use generate::Generator;
pub use kattis::kattis_settings;
pub use layout::Layout;
pub use model::*;
pub use space::Space;
pub use written::{case_file_schema, rubric_schema};

//! Reads the files that an instructor wrote, a table at a time, from `load` downward.

mod case_file;
pub mod case_folder;
mod group;
mod inputs;
pub mod kattis;
mod languages;
mod late;
mod limits;
mod load;
mod loader;
mod problem;
mod target;
pub mod written;

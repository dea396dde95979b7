//! Turns the files that an instructor wrote into the model, and refuses what cannot be meant.
//!
//! `tables` is their shape, for serde. The other files check one table each, from `load` downward:
//! a problem, its groups, and each group's case file or folder. The first error ends the reading.

mod answer_room;
mod call;
mod case;
mod case_defaults;
mod case_file;
mod case_folder;
pub mod case_paths;
pub mod checks;
mod comparison;
mod contents;
mod group;
mod group_cases;
mod inputs;
mod items;
pub mod kattis;
mod kattis_flags;
mod languages;
mod late;
mod limits;
mod lint;
mod load;
pub mod loader;
mod problem;
mod problem_so_far;
mod provided;
mod randomness;
mod requirement;
mod scenario_files;
pub mod schema;
mod settle;
mod student_tests;
mod suite;
mod suite_commands;
mod tables;
mod target;
mod unread_files;

//! An autograder that gives the mark a careful human would, and shows why.

mod api;
mod author;
mod class_run;
mod cli;
mod coach;
mod desk;
mod doctor;
mod error;
mod file_name;
mod files;
mod grade;
mod graph;
mod groups;
mod intake;
mod judge;
mod language;
mod ledger;
mod limits;
mod lms;
mod locate;
mod manual;
mod marking;
mod observation;
mod parallel;
mod points;
mod report;
mod results;
mod rubric;
mod rules;
mod run;
mod safe_name;
mod sandbox;
mod score;
mod similarity;
mod syntax;
mod text;
mod value;

pub use api::{Grader, Report};
#[doc(hidden)]
pub use cli::run_command_line;
pub use error::{Error, ErrorKind};
pub use rubric::Rubric;

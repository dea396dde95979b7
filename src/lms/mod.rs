//! Reads a class as a learning management system hands it over, and writes the marks back.
//!
//! All that is peculiar to one service, in both directions, is in its part of `services`. The rest
//! of this module is what they share: finding the download, rosters, teams, lateness and sheets.

mod addition;
mod class;
mod class_folder;
mod dates;
mod download;
mod draft;
mod export;
mod feedback;
mod gradebook;
mod lateness;
mod matching;
mod recognise;
mod record;
mod roster;
mod service;
mod services;
mod sheet;
mod teams;
mod unknown_layout;
mod words;

pub use addition::{GradedFolder, read_addition};
pub use class::{Class, ClassEntry, read_class, unassigned_notice};
pub use export::{ExportTarget, export};
pub use gradebook::{DecimalMark, ExportContent, ExportSettings};
pub use lateness::lateness_at;
pub use record::{KeptFile, RosterFile};
pub use services::gradescope;

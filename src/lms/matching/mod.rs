//! Works out which row of a sheet is which student, for rosters and gradebooks alike.
//!
//! One column is chosen for the whole sheet, since one student's number in one system may be
//! another student's in the next.

mod directory;
mod links;
mod names;

pub use directory::{IdDirectory, KnownStudent, LARGEST_TEAM, is_worksheet, participant_number};
pub use links::{IdScheme, LinkBasis, RowLinks};

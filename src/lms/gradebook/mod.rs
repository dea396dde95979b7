//! What every service's writer shares: finding the column for the marks and the row for each
//! student, filling them in, and making a sheet where there is none. It reads no files.

pub mod cells;
mod columns;
mod fill;
mod input;
mod new_sheet;
mod numbers;
mod rows;

pub use fill::{FilledSheet, FixedColumns, fill};
pub use input::{DrawPage, ExportContent, ExportInput, ExportSettings, MarksFile};
pub use new_sheet::{NewSheet, own_sheet_needed};
pub use numbers::DecimalMark;
pub use rows::link;

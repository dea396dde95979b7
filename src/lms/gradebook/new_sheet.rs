//! A sheet made from the results alone, where there is no gradebook to fill in.

use super::input::ExportInput;
use crate::error::{Context, Error, Result};
use crate::lms::sheet::Sheet;

const CANNOT_WRITE: &str = "cannot write the sheet";

pub struct NewSheet(csv::Writer<Vec<u8>>);

impl NewSheet {
    pub fn new(style: &mut csv::WriterBuilder) -> Self {
        Self(style.flexible(true).from_writer(Vec::new()))
    }

    pub fn add_row<S: AsRef<str>>(&mut self, cells: &[S]) -> Result<()> {
        self.0.write_record(cells.iter().map(AsRef::as_ref)).or_fault(CANNOT_WRITE)
    }

    pub fn into_bytes(self) -> Result<Vec<u8>> {
        self.0.into_inner().or_fault(CANNOT_WRITE)
    }

    /// To be filled in as a downloaded one is. Give it rows only for those who have a mark, since
    /// an empty cell erases the mark that the LMS holds.
    pub fn into_gradebook(self, input: &ExportInput) -> Result<Sheet> {
        if input.marked().is_empty() {
            return Err(Error::usage("there are no marks to export"));
        }
        Sheet::parse("the new sheet", self.into_bytes()?, &[])
    }
}

/// For a service whose sheet cannot be made from what is known.
pub fn own_sheet_needed(service_name: &str) -> Error {
    Error::usage(format!(
        "{service_name} needs its own sheet of grades, and none was kept. Download it as CSV and \
         pass it as --gradebook"
    ))
}

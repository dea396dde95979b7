//! No service at all: a folder of submissions in, and CSV or mail out.

mod download;
mod mail;
mod table;

pub use download::{looks_like_class, read};

use crate::error::Result;
use crate::lms::gradebook::{self, ExportInput, FixedColumns, MarksFile};
use crate::lms::matching::IdScheme;
use crate::lms::service::{MarksWriter, Service};
use crate::lms::sheet::Sheet;

pub const SERVICE: Service = Service {
    key: "folder",
    name: "a plain folder",
    download_name: "a plain folder",
    id_scheme: IdScheme::Lasting,
    // Any folder would fit, even one that is only wrapped round a download. So it claims none, and
    // `recognise` calls `read` once the other services have seen every level.
    read: |_| Ok(None),
    writers: &[
        MarksWriter {
            name: "csv",
            help: "A table of marks, or with --gradebook the sheet of any LMS",
            help_order: 0,
            write,
        },
        MarksWriter {
            name: "mail",
            help: "A folder with a mail file for each student. Nothing is sent",
            help_order: 8,
            write: mail::write,
        },
    ],
};

fn write(
    input: &ExportInput,
    gradebook: Option<Sheet>,
    notices: &mut Vec<String>,
) -> Result<MarksFile> {
    let Some(sheet) = gradebook else { return table::write(input) };
    let filled = gradebook::fill(sheet, input, &FixedColumns::default(), notices)?;
    Ok(filled.to_file(filled.sheet.edited_bytes()))
}

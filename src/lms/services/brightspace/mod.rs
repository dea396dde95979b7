//! Brightspace: an assignment's download in; a sheet for Import Grades and a zip for "Add Feedback
//! Files" out. Its source is closed, so the names follow what other people's tools expect.

mod download;

use crate::error::{Error, Result};
use crate::lms::feedback;
use crate::lms::gradebook::{self, ExportInput, FixedColumns, MarksFile};
use crate::lms::matching::IdScheme;
use crate::lms::service::{MarksWriter, Service};
use crate::lms::sheet::Sheet;
use crate::lms::words::words;

const NAME: &str = "Brightspace";

pub const SERVICE: Service = Service {
    key: "brightspace",
    name: NAME,
    download_name: "a Brightspace download",
    id_scheme: IdScheme::Unlisted,
    read: download::read,
    writers: &[
        MarksWriter {
            name: "brightspace",
            help: "Its exported grades, filled in for Import",
            help_order: 4,
            write,
        },
        MarksWriter {
            name: "brightspace-feedback",
            help: "A zip of reports for Add Feedback Files",
            help_order: 7,
            write: |input, _, notices| feedback::zip_of_folders(input, NAME, notices),
        },
    ],
};

/// No sheet can be made, since the download has neither of the ids that an import goes by.
fn write(
    input: &ExportInput,
    gradebook: Option<Sheet>,
    notices: &mut Vec<String>,
) -> Result<MarksFile> {
    let sheet = gradebook.ok_or_else(|| gradebook::own_sheet_needed(NAME))?;
    let last = sheet.headings().cells().filter(|heading| !heading.is_empty()).last();
    if last.map(words).as_deref() != Some("end of line indicator") {
        let why = "Brightspace imports only a sheet whose last heading is `End-of-Line Indicator`. \
                   Export one from Grades, or fill in this one with --to csv";
        return Err(Error::usage(format!("{}: {why}", sheet.name)));
    }
    let filled = gradebook::fill(sheet, input, &FixedColumns::default(), notices)?;
    Ok(filled.to_utf8_file(NAME, notices))
}

//! Canvas: the flat zip of "Download Submissions" in; a sheet for the gradebook's Import and a zip
//! of reports out.

mod download;
mod feedback;
mod names;
mod resubmission;

use crate::error::{Error, Result};
use crate::lms::gradebook::{self, ExportInput, FixedColumns, MarksFile, NewSheet, cells};
use crate::lms::matching::IdScheme;
use crate::lms::service::{MarksWriter, Service};
use crate::lms::sheet::Sheet;
use crate::lms::words::is_digits;

const NAME: &str = "Canvas";

pub const SERVICE: Service = Service {
    key: "canvas",
    name: NAME,
    download_name: "a Canvas download",
    id_scheme: IdScheme::Lasting,
    read: download::read,
    writers: &[
        MarksWriter {
            name: "canvas",
            help: "A sheet for the gradebook's Import",
            help_order: 2,
            write,
        },
        MarksWriter {
            name: "canvas-feedback",
            help: "A zip of reports for Re-Upload Submissions",
            help_order: 5,
            write: feedback::write,
        },
    ],
};

fn write(
    input: &ExportInput,
    gradebook: Option<Sheet>,
    notices: &mut Vec<String>,
) -> Result<MarksFile> {
    let sheet = match gradebook {
        Some(sheet) => sheet,
        None => new_gradebook(input, notices)?,
    };
    let filled = gradebook::fill(sheet, input, &FixedColumns::default(), notices)?;
    Ok(filled.to_utf8_file(NAME, notices))
}

/// The least that Canvas accepts. `ID` is for its own user ids, which only its download has.
fn new_gradebook(input: &ExportInput, notices: &mut Vec<String>) -> Result<Sheet> {
    let marked = input.marked();
    // Canvas would read the anonymous id `7kQ2x` as user 7.
    if input.is_own_download
        && let Some(result) = marked.iter().find(|result| !is_digits(&result.id))
    {
        return Err(Error::usage(format!(
            "{} is not the number of a Canvas user, so pass Canvas's own sheet as --gradebook. If \
             grading is anonymous, Canvas imports no marks until the grades are posted: post them, \
             and grade a new download",
            result.id
        )));
    }
    let title = cells::without_formulas(input.assignment_title());
    let mut sheet = NewSheet::new(&mut csv::WriterBuilder::new());
    if input.is_own_download {
        sheet.add_row(&["Student", "ID", "Section", &title])?;
    } else {
        sheet.add_row(&["Student", "ID", "SIS Login ID", "Section", &title])?;
        notices.push("The class did not come from Canvas, so ids are given as logins.".to_owned());
    }
    for result in marked {
        let name = cells::optional(result.student.name.as_deref());
        let id = cells::without_formulas(&result.id);
        if input.is_own_download {
            sheet.add_row(&[name.as_str(), &id, "", ""])?;
        } else {
            sheet.add_row(&[name.as_str(), "", &id, "", ""])?;
        }
    }
    sheet.into_gradebook(input)
}

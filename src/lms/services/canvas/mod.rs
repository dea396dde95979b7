//! Canvas: the flat zip of "Download Submissions" in, and a sheet for the gradebook's Import out.

mod download;
mod resubmission;

use crate::error::Result;
use crate::lms::gradebook::{self, ExportInput, FixedColumns, MarksFile, NewSheet, cells};
use crate::lms::matching::IdScheme;
use crate::lms::service::{MarksWriter, Service};
use crate::lms::sheet::Sheet;

const NAME: &str = "Canvas";

pub const SERVICE: Service = Service {
    key: "canvas",
    name: NAME,
    download_name: "a Canvas download",
    id_scheme: IdScheme::Lasting,
    read: download::read,
    writer: Some(MarksWriter {
        name: "canvas",
        help: "A sheet for the gradebook's Import",
        help_order: 2,
        write,
    }),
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
    let title = cells::without_formulas(input.assignment_title());
    let mut sheet = NewSheet::new(&mut csv::WriterBuilder::new());
    if input.is_own_download {
        sheet.add_row(&["Student", "ID", "Section", &title])?;
    } else {
        sheet.add_row(&["Student", "ID", "SIS Login ID", "Section", &title])?;
        notices.push("The class did not come from Canvas, so ids are given as logins.".to_owned());
    }
    for result in input.marked() {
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

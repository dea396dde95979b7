//! Turns a workbook into the CSV that saving its one list of students would give, with dates in a
//! form that cannot be misread.

use super::heading::ColumnRole;
use super::parse::TITLE_ROWS;
use crate::error::{Context, Error, Result};
use crate::intake::{MEGABYTE, briefly};
use calamine::{Data, ExcelDateTime, Range, Reader, SheetType, SheetVisible};
use lazy_regex::regex_is_match;
use std::io::Cursor;

const XLSX_OR_ODS_START: &[u8] = b"PK\x03\x04";
const XLS_START: &[u8] = b"\xd0\xcf\x11\xe0";
const MOST_UNPACKED_MB: u64 = 256;
const MOST_CELLS: usize = 20_000_000;

pub fn is_workbook(bytes: &[u8]) -> bool {
    bytes.starts_with(XLSX_OR_ODS_START) || bytes.starts_with(XLS_START)
}

pub fn to_csv(name: &str, bytes: &[u8]) -> Result<Vec<u8>> {
    let unpacked =
        zip::ZipArchive::new(Cursor::new(bytes)).ok().and_then(|zip| zip.decompressed_size());
    if unpacked.is_some_and(|size| size > u128::from(MOST_UNPACKED_MB * MEGABYTE)) {
        return Err(Error::usage(format!("{name} unpacks to more than {MOST_UNPACKED_MB} MB")));
    }
    let cells = only_list(name, filled_sheets(name, bytes)?)?;
    if cells.width() * cells.height() > MOST_CELLS {
        let why = "cells. Delete whatever lies far below or beside the list";
        return Err(Error::usage(format!("{name} spans more than {MOST_CELLS} {why}")));
    }
    // The empty lines keep each row's number, for messages.
    let above = "\n".repeat(cells.start().map_or(0, |(row, _)| row as usize));
    let mut writer = csv::Writer::from_writer(above.into_bytes());
    let doing = "cannot convert the workbook";
    for row in cells.rows() {
        writer.write_record(row.iter().map(cell_text)).or_fault(doing)?;
    }
    writer.into_inner().or_fault(doing)
}

fn filled_sheets(name: &str, bytes: &[u8]) -> Result<Vec<(String, Range<Data>)>> {
    let Ok(mut workbook) = calamine::open_workbook_auto_from_rs(Cursor::new(bytes)) else {
        let why = "It may be damaged, have a password, or be no workbook. Save the sheet as CSV";
        return Err(Error::usage(format!("{name} cannot be read as .xlsx, .ods or .xls. {why}")));
    };
    let mut sheets = Vec::new();
    for sheet in workbook.sheets_metadata().to_vec() {
        if sheet.typ == SheetType::WorkSheet && sheet.visible == SheetVisible::Visible {
            let cells = workbook.worksheet_range(&sheet.name);
            sheets.push((sheet.name, cells.or_usage(format_args!("cannot read {name}"))?));
        }
    }
    sheets.retain(|(_, cells)| !cells.is_empty());
    Ok(sheets)
}

/// Taking the first of two lists would lose a section, or its extensions, without a word.
fn only_list(name: &str, mut sheets: Vec<(String, Range<Data>)>) -> Result<Range<Data>> {
    if sheets.iter().any(|(_, cells)| lists_students(cells)) {
        sheets.retain(|(_, cells)| lists_students(cells));
    }
    if sheets.len() > 1 {
        let names = briefly(&sheets.iter().map(|(name, _)| name).collect::<Vec<_>>());
        let why = "Join them in one, or hide all but the one that is meant";
        return Err(Error::usage(format!(
            "{name} has several sheets that could be the list: {names}. {why}"
        )));
    }
    Ok(sheets.pop().map(|(_, cells)| cells).unwrap_or_default())
}

fn lists_students(cells: &Range<Data>) -> bool {
    use ColumnRole::{Email, Id, LastName, Name};
    let mut roles =
        cells.rows().take(TITLE_ROWS).flatten().map(|cell| ColumnRole::of(&cell_text(cell)));
    roles.any(|role| matches!(role, Some(Id | Email | Name | LastName)))
}

fn cell_text(cell: &Data) -> String {
    match cell {
        // In CSV, nothing else would keep this text from being a formula.
        Data::String(text) if regex_is_match!(r"^\s*(?:[=@]|[+-].*[(|!])", text) => {
            format!("'{text}")
        }
        // Spreadsheets show 15 digits, and beyond those 0.1 + 0.2 is not 0.3.
        Data::Float(number) => format!("{number:.14e}").parse().unwrap_or(*number).to_string(),
        Data::DateTime(length) if length.is_duration() => {
            format!("{:.0} minutes", length.as_f64() * 1440.0)
        }
        Data::DateTime(time) => time_text(time),
        other => other.to_string(),
    }
}

/// A date alone is stored as its midnight.
fn time_text(time: &ExcelDateTime) -> String {
    let (year, month, day, hour, minute, second, _) = time.to_ymd_hms_milli();
    let date = format!("{year:04}-{month:02}-{day:02}");
    if (hour, minute, second) == (0, 0, 0) {
        date
    } else {
        format!("{date} {hour:02}:{minute:02}:{second:02}")
    }
}

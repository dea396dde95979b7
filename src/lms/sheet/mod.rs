//! A roster or gradebook as a spreadsheet saved it. A sheet can be edited and written back with
//! every other cell byte for byte as it was, because an LMS imports whatever has changed.

mod heading;
mod parse;
mod row;
mod splice;
mod table;
mod workbook;

pub use heading::ColumnRole;
pub use row::SheetRow;
pub use table::{NameColumns, NameOrder, Sheet, read_as_text};

#[cfg(test)]
mod tests;

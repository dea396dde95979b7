//! Marks as a gradebook holds them: out of its own maximum, and with its own decimal mark.

use crate::lms::sheet::{ColumnRole, Sheet};
use crate::lms::words::is_digits;
use crate::points::Points;
use lazy_regex::regex_captures;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum DecimalMark {
    Point,
    Comma,
}

impl DecimalMark {
    pub fn show(self, points: Points) -> String {
        match self {
            Self::Point => points.to_string(),
            Self::Comma => points.to_string().replace('.', ","),
        }
    }

    /// As the column's own numbers have it, or else the sheet's, or else as its separator suggests.
    pub(super) fn of_sheet(sheet: &Sheet, marks_column: usize) -> Self {
        let others = (0..sheet.width()).filter(|&other| sheet.role(other) != Some(ColumnRole::Id));
        for column in [marks_column].into_iter().chain(others) {
            if let Some(mark) = sheet.cells_under(column).find_map(Self::of_cell) {
                return mark;
            }
        }
        if sheet.delimiter == ';' { Self::Comma } else { Self::Point }
    }

    fn of_cell(cell: &str) -> Option<Self> {
        let (whole, fraction) = cell.split_once(['.', ','])?;
        // `1,234` may be a thousand and more.
        if !is_digits(whole) || !is_digits(fraction) || fraction.len() == 3 {
            return None;
        }
        Some(if cell.contains(',') { Self::Comma } else { Self::Point })
    }
}

/// A number with either decimal mark.
pub fn parse(cell: &str) -> Option<Points> {
    cell.replace(',', ".").parse().ok()
}

/// Rounds to a hundredth. A mark that lost anything never becomes full.
pub fn scale(score: Points, from: Points, to: Points) -> Points {
    let [earned, whole, wanted] = [score, from, to].map(|points| i128::from(points.hundredths()));
    let scaled = (2 * earned * wanted + whole) / (2 * whole).max(1);
    Points::from_hundredths(if score < from { scaled.min(wanted - 1) } else { scaled } as i64)
}

/// What the gradebook says that the column is out of.
pub fn stated_maximum(sheet: &Sheet, column: usize) -> Option<Points> {
    let stated = maximum_in_heading(sheet.headings().cell(column))
        .or_else(|| maximum_in_its_own_row(sheet, column))
        .or_else(|| maximum_in_its_own_column(sheet, column))?;
    // Extra credit is out of nothing.
    if stated > Points::ZERO { Some(stated) } else { None }
}

/// Sakai's `[10]`, Blackboard's `[Total Pts: 10 Score]` or Brightspace's `MaxPoints:10`.
fn maximum_in_heading(heading: &str) -> Option<Points> {
    let (_, number) =
        regex_captures!(r"(?i)(?:\[(?:Total Pts: )?|MaxPoints:)(\d+(?:[.,]\d+)?)[\] >]", heading)?;
    parse(number)
}

/// As Canvas has it.
fn maximum_in_its_own_row(sheet: &Sheet, column: usize) -> Option<Points> {
    for (_, row) in sheet.body() {
        if row.cells().any(|cell| cell.eq_ignore_ascii_case("points possible")) {
            return parse(row.cell(column));
        }
    }
    None
}

/// As Moodle has it.
fn maximum_in_its_own_column(sheet: &Sheet, column: usize) -> Option<Points> {
    if sheet.role(column) != Some(ColumnRole::Grade) {
        return None;
    }
    sheet.cells_under(sheet.first_column(ColumnRole::MaximumGrade)?).find_map(parse)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scaling_rounds_but_never_up_to_full() {
        let scaled = |marks: [&str; 3]| {
            let [score, from, to] = marks.map(|mark| mark.parse().unwrap());
            scale(score, from, to).to_string()
        };
        assert_eq!(scaled(["17.5", "20", "100"]), "87.5");
        assert_eq!(scaled(["2", "3", "1"]), "0.67");
        assert_eq!(scaled(["19.99", "20", "1"]), "0.99");
        assert_eq!(scaled(["20", "20", "7"]), "7");
    }
}

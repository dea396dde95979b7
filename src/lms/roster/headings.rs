//! Refuses a roster whose headings may be misspelt. Unknown columns are ignored, so a slip would
//! otherwise lose every extension or pair without a word.

use crate::error::Result;
use crate::lms::sheet::Sheet;
use crate::lms::words::words;
use lazy_regex::regex_is_match;

pub fn check(sheet: &Sheet) -> Result<()> {
    let headings = sheet.headings();
    let unknown: Vec<_> =
        (0..sheet.width()).filter(|&column| sheet.role(column).is_none()).collect();
    if unknown.len() == sheet.width() {
        let why = "a roster needs a row of headings, with `id`, `email` or `name` among them";
        return Err(sheet.error(headings, why));
    }
    let is_canvas = sheet.cells_under(0).any(|cell| words(cell) == "points possible")
        || headings.cells().take(2).eq(["Student", "ID"])
            && headings.cells().any(|cell| cell.starts_with("SIS "));
    for column in unknown.into_iter().filter(|&at| !is_of_marks(headings.cell(at), is_canvas)) {
        if let Some(advice) = advice_on(&words(headings.cell(column))) {
            let why = format!("{} is not a known heading. {advice}", sheet.quote_heading(column));
            return Err(sheet.error(headings, why));
        }
    }
    Ok(())
}

/// A gradebook has a heading for each assignment and each total, such as `Partner survey (551)`.
fn is_of_marks(heading: &str, is_canvas_gradebook: bool) -> bool {
    let by_another_lms = regex_is_match!(
        r"(?i)points grade|grade symbol|text grade|subtotal \w+ator|\[total pts|\[\d+\]$|\((real|letter|percentage)\)$",
        heading
    );
    let by_canvas = regex_is_match!(r"\(\d+\)$| (Current|Final) (Score|Points|Grade)\b", heading);
    by_another_lms || (is_canvas_gradebook && by_canvas)
}

/// A section has no `ColumnRole`, since it bears on no mark: it must not make a row pass for the
/// headings, and one student's rows may differ in it.
pub fn section_column(sheet: &Sheet) -> Option<usize> {
    let known = ["section", "sections", "sectionname", "labsection"];
    let is_section = |heading: &str| known.contains(&words(heading).replace(' ', "").as_str());
    sheet.headings().cells().position(is_section)
}

/// `None` for a heading that has nothing to do with deadlines or partners.
fn advice_on(heading: &str) -> Option<String> {
    for term in ["extension", "partner", "submitted", "deadline"] {
        if strsim::damerau_levenshtein(heading, term) <= term.len() / 4 {
            return Some(format!("Did you mean `{term}`?"));
        }
    }
    let term = term_within(heading)?;
    Some(format!(
        "Call it `{term}` if it is one; otherwise remove the column or give it an unrelated name"
    ))
}

/// The known heading that an unknown one speaks of.
fn term_within(heading: &str) -> Option<&'static str> {
    if heading.contains("extension") || heading.contains("extended") {
        return Some("extension");
    }
    if heading.contains("partner") {
        return Some("partner");
    }
    // `due` must stand alone, unlike in `Purdue ID`.
    let is_about_a_deadline = heading.split(' ').any(|word| word == "due")
        || ["deadline", "duedate", "duetime"].iter().any(|part| heading.contains(part));
    if is_about_a_deadline { Some("due") } else { None }
}

//! Text for a cell. Names and output come from students, and staff open the sheet in a program
//! that runs whatever looks like a formula, so every writer takes its text from here.

use crate::report::{student, terminal};
use crate::results::SubmissionResult;

const FORMULA_STARTS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];

/// Puts `'` before whatever could open a formula, also after `;`, where some spreadsheets split.
pub fn without_formulas(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    let mut at_start = true;
    for c in text.chars() {
        if at_start && FORMULA_STARTS.contains(&c) {
            safe.push('\'');
        }
        safe.push(if c.is_control() { ' ' } else { c });
        let is_skipped = c.is_whitespace() || c.is_control() || c == '"';
        at_start = c == ';' || (at_start && is_skipped);
    }
    safe
}

/// As [`without_formulas`], and empty for `None`.
pub fn optional(text: Option<&str>) -> String {
    without_formulas(text.unwrap_or_default())
}

/// The report as its student may see it.
pub fn feedback(result: &SubmissionResult) -> String {
    terminal::submission(&student::view(result))
}

/// One line of ASCII, which survives any server's character set and any separator.
pub fn html(text: &str) -> String {
    let mut html = String::from("<pre>");
    for c in text.trim_end().chars() {
        // Every entity ends in `;`, so `&#60;=1` could be split into a formula too.
        let opens_formula =
            FORMULA_STARTS.contains(&c) && html.trim_end_matches(' ').ends_with(';');
        match c {
            '\n' => html.push_str("<br>"),
            // Sakai turns `&lt;` and its like back into markup, and leaves numbers alone.
            ' '..='~' if !"<>&\"".contains(c) && !opens_formula => html.push(c),
            _ => html.push_str(&format!("&#{};", u32::from(c))),
        }
    }
    html + "</pre>"
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_text_opens_a_formula() {
        assert_eq!(without_formulas("=1+1"), "'=1+1");
        assert_eq!(without_formulas("\t@SUM(A1)"), " '@SUM(A1)");
        assert_eq!(without_formulas("x;-2"), "x;'-2");
        assert_eq!(without_formulas("Smith-Jones, a@b"), "Smith-Jones, a@b");
        assert_eq!(html("ë <b>\nx; =1"), "<pre>&#235; &#60;b&#62;<br>x; &#61;1</pre>");
    }
}

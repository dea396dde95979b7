//! What goes into a cell: a mark, or text that no spreadsheet will run.

use super::Decimal;
use crate::points::Points;
use crate::report::{student, terminal};
use crate::results::SubmissionResult;
use std::fmt::Write;

const FORMULA_STARTS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];

/// Puts `'` before whatever could open a formula, also after `;`, where some spreadsheets split.
pub fn inert(text: &str) -> String {
    let (mut safe, mut at_start) = (String::with_capacity(text.len()), true);
    for c in text.chars() {
        if at_start && FORMULA_STARTS.contains(&c) {
            safe.push('\'');
        }
        safe.push(if c.is_control() { ' ' } else { c });
        at_start = c == ';' || (at_start && (c.is_whitespace() || c.is_control() || c == '"'));
    }
    safe
}

pub fn number(points: Points, decimal: Decimal) -> String {
    match decimal {
        Decimal::Point => points.to_string(),
        Decimal::Comma => points.to_string().replace('.', ","),
    }
}

/// A number with either decimal mark.
pub fn parse_number(cell: &str) -> Option<Points> {
    cell.replace(',', ".").parse().ok()
}

/// Rounds to a hundredth. A mark that lost anything never becomes full.
pub fn scale(score: Points, from: Points, to: Points) -> Points {
    let [earned, whole, wanted] = [score, from, to].map(|points| i128::from(points.hundredths()));
    let scaled = (2 * earned * wanted + whole) / (2 * whole).max(1);
    Points::from_hundredths(if score < from { scaled.min(wanted - 1) } else { scaled } as i64)
}

/// The report as its student may see it.
pub fn feedback(result: &SubmissionResult) -> String {
    terminal::submission(&student::view(result))
}

/// One line of ASCII, which survives any server's character set and any separator.
pub fn html(text: &str) -> String {
    let mut html = String::from("<pre>");
    for c in text.trim_end().chars() {
        let follows_entity = html.trim_end_matches(' ').ends_with(';');
        let _ = match c {
            '\n' => html.write_str("<br>"),
            '<' => html.write_str("&lt;"),
            '>' => html.write_str("&gt;"),
            '&' => html.write_str("&amp;"),
            ' '..='~' if c != '"' && !(follows_entity && FORMULA_STARTS.contains(&c)) => {
                html.write_char(c)
            }
            _ => write!(html, "&#{};", u32::from(c)),
        };
    }
    html + "</pre>"
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_text_opens_a_formula() {
        assert_eq!(inert("=1+1"), "'=1+1");
        assert_eq!(inert("\t@SUM(A1)"), " '@SUM(A1)");
        assert_eq!(inert("x;-2"), "x;'-2");
        assert_eq!(inert("Smith-Jones, a@b"), "Smith-Jones, a@b");
        assert_eq!(html("ë <b>\nx; =1"), "<pre>&#235; &lt;b&gt;<br>x; &#61;1</pre>");
    }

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

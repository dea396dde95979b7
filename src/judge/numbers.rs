//! Finds the numbers in printed text, whatever stands beside them.

use super::values::is_close;
use crate::rubric::Tolerance;

/// The length of the number that starts at this byte, if one does.
pub fn number_at(text: &str, start: usize) -> Option<usize> {
    let bytes = text.as_bytes();
    let is = |at: usize, signs: &[u8]| bytes.get(at).is_some_and(|byte| signs.contains(byte));
    let digits = |at: usize| bytes.iter().skip(at).take_while(|own| own.is_ascii_digit()).count();
    let before = start.checked_sub(1).map_or(b' ', |at| bytes[at]);
    // After a digit it is a dash or a subtraction.
    let mut end = start + usize::from(is(start, b"-") && !before.is_ascii_digit());
    let whole = digits(end);
    end += whole;
    let may_have_point = whole > 0 || !(before.is_ascii_alphanumeric() || before == b'.');
    if may_have_point && is(end, b".") && digits(end + 1) > 0 {
        end += 1 + digits(end + 1);
    } else if whole == 0 {
        return None;
    }
    let exponent = end + 1 + usize::from(is(end + 1, b"+-"));
    if is(end, b"eE") && digits(exponent) > 0 {
        end = exponent + digits(exponent);
    }
    Some(end - start)
}

pub fn are_close(expected: &str, actual: &str, tolerance: Tolerance) -> bool {
    let (Ok(expected), Ok(actual)) = (expected.parse::<f64>(), actual.parse::<f64>()) else {
        return false;
    };
    // Words such as `infinity` and `nan` parse as numbers too.
    expected.is_finite() && actual.is_finite() && is_close(expected, actual, tolerance)
}

/// A number in a text, with all that comes before and after it.
#[derive(Clone, Copy)]
pub struct PlacedNumber<'a> {
    before: &'a str,
    pub digits: &'a str,
    after: &'a str,
}

impl<'a> PlacedNumber<'a> {
    pub fn at(text: &'a str, start: usize) -> Option<Self> {
        let end = start + number_at(text, start)?;
        Some(Self { before: &text[..start], digits: &text[start..end], after: &text[end..] })
    }

    /// No tolerance covers part of a name, a date, a time or a version, such as `x1` or `12:30`.
    pub fn is_close_to(self, actual: &str, tolerance: Tolerance) -> bool {
        let is_whole = |digits: &str| !digits.contains(['.', 'e', 'E']);
        let joints: &[char] = if is_whole(self.digits) && is_whole(actual) {
            &['.', ',', ':', '/', '-']
        } else {
            &['.']
        };
        let is_digit = |c: char| c.is_ascii_digit();
        let is_part = (is_whole(self.digits) && self.before.ends_with(char::is_alphabetic))
            || self.before.strip_suffix(joints).is_some_and(|rest| rest.ends_with(is_digit))
            || self.after.strip_prefix(joints).is_some_and(|rest| rest.starts_with(is_digit));
        !is_part && are_close(self.digits, actual, tolerance)
    }
}

/// Whether two words such as `(3.14,` differ only in numbers that are close enough.
pub fn differ_within(expected: &str, actual: &str, tolerance: Tolerance) -> bool {
    let (mut at_expected, mut at_actual) = (0, 0);
    while let Some(next) = expected[at_expected..].chars().next() {
        let numbers =
            (PlacedNumber::at(expected, at_expected), PlacedNumber::at(actual, at_actual));
        let (wanted, given) = match numbers {
            (Some(wanted), Some(given))
                if wanted.digits == given.digits || wanted.is_close_to(given.digits, tolerance) =>
            {
                (wanted.digits.len(), given.digits.len())
            }
            (None, None) if actual[at_actual..].starts_with(next) => {
                (next.len_utf8(), next.len_utf8())
            }
            _ => return false,
        };
        at_expected += wanted;
        at_actual += given;
    }
    at_actual == actual.len()
}

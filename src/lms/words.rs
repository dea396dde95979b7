//! The form in which headings, names and other typed text are compared, so that every comparison
//! forgives the same things: case, accents and punctuation.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// Letters and digits in lower case and without accents, with one space between words.
pub fn words(text: &str) -> String {
    let plain: String = text.nfkd().filter(|&c| !is_combining_mark(c)).collect();
    let plain = plain.to_lowercase();
    let words = plain.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join(" ")
}

/// Whether it is one or more of 0 to 9, and nothing else.
pub fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether it names the account as which a Canvas teacher sees the course.
pub fn is_test_student(name: &str) -> bool {
    ["studenttest", "teststudent"].contains(&words(name).replace(' ', "").as_str())
}

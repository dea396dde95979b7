//! The `# coding: NAME` comment, by which a Python file says how it is to be read (PEP 263).
//!
//! Nothing is guessed here. Such a file goes to Python as it was handed in, and Python decodes it.
//! Its decoded text would not do: no detector can tell the `€` of ISO-8859-15 from the `¤` of
//! Latin-1.

use crate::language::source::Source;
use lazy_regex::bytes_regex;

/// What to save as the file's copy.
pub fn bytes_for_python(source: &Source) -> &[u8] {
    let comment = bytes_regex!(r"(?-u)\A(?:.*\n)?[ \t]*#.*?coding[:=][ \t]*([-\w.]+)");
    match comment.captures(&source.bytes) {
        Some(found) if !found[1].to_ascii_lowercase().starts_with(b"utf") => &source.bytes,
        // A template's `# coding: utf-8` often tops a file that was then saved as something else.
        _ => source.text.as_bytes(),
    }
}

//! Makes names from any system safe to print and to compare. Taking a name apart is the job of
//! [`FileName`](crate::file_name::FileName), which expects the paths that are made here.

use crate::text::SafeText;
use unicode_normalization::UnicodeNormalization;

/// In bytes, which leaves room for a suffix within any file system's limit.
const LONGEST_NAME: usize = 200;
const NAMES_SHOWN: usize = 8;

/// Of bounded length, and free of anything that a report would have to escape.
pub fn printable(raw: &str) -> String {
    let mut name = String::with_capacity(raw.len());
    // macOS stores `ë` as two characters, and a roster has it as one.
    for c in raw.nfc() {
        name.push(if is_printable(c) { c } else { char::REPLACEMENT_CHARACTER });
    }
    if name.len() <= LONGEST_NAME {
        return name;
    }
    // The end is kept, since the extension is there.
    let start = &name[..name.floor_char_boundary(LONGEST_NAME - 50)];
    let end = &name[name.ceil_char_boundary(name.len() - 40)..];
    format!("{start}~{end}")
}

fn is_printable(c: char) -> bool {
    c == ' ' || c.is_ascii_graphic() || SafeText::line(&c.to_string(), 1).chars().eq([c])
}

/// The parts of a path written on any system.
pub fn path_parts(path: &str) -> impl Iterator<Item = &str> {
    path.split(['/', '\\']).filter(|part| !matches!(*part, "" | "."))
}

/// `name` below `folder`. A name on disk may hold backslashes, left by a careless unzipper.
pub fn join(folder: &str, name: &str) -> String {
    let mut parts = Vec::new();
    for part in path_parts(name) {
        parts.push(if part == ".." { "_" } else { part });
    }
    if parts.is_empty() {
        parts.push("_");
    }
    if !folder.is_empty() {
        parts.insert(0, folder);
    }
    parts.join("/")
}

/// The first few names, and how many more there are.
pub fn briefly<S: AsRef<str>>(names: &[S]) -> String {
    let first = names.iter().take(NAMES_SHOWN);
    let shown: Vec<_> = first.map(|name| SafeText::line(name.as_ref(), 120)).collect();
    match names.len().saturating_sub(NAMES_SHOWN) {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}

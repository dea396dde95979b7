//! File names from any system, made safe to print and to compare.

use crate::file_name::FileName;
use crate::text::SafeText;
use unicode_normalization::UnicodeNormalization;

/// In bytes, which leaves room for a suffix within any file system's limit.
const LONGEST_NAME: usize = 200;
const SHOWN: usize = 8;

/// Composed, of bounded length, and free of anything that a report would have to escape.
pub fn printable(name: &str) -> String {
    let is_plain = |c: char| {
        c == ' ' || c.is_ascii_graphic() || SafeText::line(&c.to_string(), 1).chars().eq([c])
    };
    let name: String = name.nfc().map(|c| if is_plain(c) { c } else { '\u{fffd}' }).collect();
    if name.len() <= LONGEST_NAME {
        return name;
    }
    let start = &name[..name.floor_char_boundary(LONGEST_NAME - 50)];
    format!("{start}~{}", &name[name.ceil_char_boundary(name.len() - 40)..])
}

/// The parts of a path written on any system.
pub fn parts(path: &str) -> impl Iterator<Item = &str> {
    path.split(['/', '\\']).filter(|part| !matches!(*part, "" | "."))
}

/// `name` below `folder`. A name on disk may hold backslashes, left by a careless unzipper.
pub fn join(folder: &str, name: &str) -> String {
    let mut tail: Vec<_> = parts(name).map(|part| if part == ".." { "_" } else { part }).collect();
    if tail.is_empty() {
        tail.push("_");
    }
    if folder.is_empty() { tail.join("/") } else { format!("{folder}/{}", tail.join("/")) }
}

pub fn file_name(path: &str) -> &str {
    FileName::new(path).name()
}

/// A name before its last dot, and from that dot on.
pub fn split_extension(name: &str) -> (&str, &str) {
    FileName::new(name).split_extension()
}

/// In lower case, without the dot.
pub fn extension(name: &str) -> String {
    FileName::new(name).extension()
}

/// The first few names, and how many more there are.
pub fn briefly<S: AsRef<str>>(names: &[S]) -> String {
    let shown: Vec<_> = names.iter().take(SHOWN).map(|n| SafeText::line(n.as_ref(), 120)).collect();
    match names.len().saturating_sub(SHOWN) {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}

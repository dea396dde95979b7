//! Reads `#include` lines, and matches them with files by name.

use crate::file_name::FileName;
use crate::language::c_family::tokens::{Token, tokens};
use lazy_regex::regex_captures;
use std::ops::Range;

/// Of files that are compiled, then of headers, then of the parts that a header includes.
pub const EXTENSIONS: [&str; 11] =
    ["cpp", "cc", "cxx", "c++", "h", "hpp", "hh", "hxx", "tpp", "ipp", "inl"];
const FIRST_HEADER: usize = 4;
const FIRST_PART: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum CppFileKind {
    Unit,
    Header,
    /// The definitions of a header's templates.
    Part,
}

pub struct IncludeLine {
    pub path: String,
    pub is_quoted: bool,
    pub span: Range<usize>,
}

impl IncludeLine {
    pub fn read(token: Token) -> Option<Self> {
        let (_, opening, path) = regex_captures!(r#"^#\s*include\s*(["<])([^">\n]+)"#, token.text)?;
        Some(Self {
            path: path.to_owned(),
            is_quoted: opening == "\"",
            span: token.start..token.end(),
        })
    }
}

pub fn lines_of(text: &str) -> Vec<IncludeLine> {
    tokens(text).filter_map(IncludeLine::read).collect()
}

/// How an `#include` and a file are matched, whatever their folders and letter case.
pub fn include_name(path: &str) -> String {
    let path = path.replace('\\', "/").to_lowercase();
    format!("{}.{}", FileName::new(&path).dotted_module(), EXTENSIONS[ending_of(&path)])
}

pub fn kind_of(path: &str) -> CppFileKind {
    match ending_of(path) {
        ..FIRST_HEADER => CppFileKind::Unit,
        FIRST_HEADER..FIRST_PART => CppFileKind::Header,
        _ => CppFileKind::Part,
    }
}

/// A position among the extensions. The name may have something added, as in `list.h-1.txt`.
fn ending_of(path: &str) -> usize {
    let ending = FileName::new(path).own_ending();
    let mut words = ending.split(|c: char| !c.is_alphanumeric() && c != '+');
    words.find_map(|word| EXTENSIONS.iter().position(|known| *known == word)).unwrap_or(0)
}

//! Cuts Java source into words and marks, however broken or new its syntax is.

use lazy_regex::regex;
use std::ops::Range;

/// A word or a single mark.
pub struct JavaToken<'a> {
    pub text: &'a str,
    pub line: u32,
    /// Its first byte.
    pub at: usize,
}

/// A `package` or `import` declaration.
pub struct FileClause {
    pub is_import: bool,
    /// `static ` or `module `, or else empty.
    pub modifier: String,
    /// Such as `java.util.*`.
    pub name: String,
    pub span: Range<usize>,
}

pub fn file_clauses(text: &str) -> Vec<FileClause> {
    let mut clauses = Vec::new();
    for statement in tokens(text).split_inclusive(|token| token.text == ";") {
        let start = statement.iter().position(|token| matches!(token.text, "package" | "import"));
        let Some([keyword, words @ .., end]) = start.map(|start| &statement[start..]) else {
            continue;
        };
        let (modifier, name) = match words {
            [modifier, name @ ..] if name.first().is_some_and(|first| is_name(first.text)) => {
                (format!("{} ", modifier.text), name)
            }
            name => (String::new(), name),
        };
        clauses.push(FileClause {
            is_import: keyword.text == "import",
            modifier,
            name: name.iter().map(|token| token.text).collect(),
            span: keyword.at..end.at + end.text.len(),
        });
    }
    clauses
}

/// Empty for a file with no package line.
pub fn package_of(text: &str) -> String {
    let clause = file_clauses(text).into_iter().find(|clause| !clause.is_import);
    clause.map(|clause| clause.name).unwrap_or_default()
}

/// The simple names of the classes that a text may load by name.
pub fn reflected_classes(text: &str) -> impl Iterator<Item = &str> {
    let loads = text.contains("forName") || text.contains("loadClass");
    let quoted =
        regex!(r#""(?:[a-z]\w*\.)*([A-Z]\w*)""#).captures_iter(if loads { text } else { "" });
    quoted.map(|found| found.extract::<1>().1[0])
}

pub fn is_name(token: &str) -> bool {
    token.starts_with(|c: char| c.is_alphabetic() || c == '_' || c == '$')
}

/// The words of a text, but for those in its comments and literals.
pub fn words_of(text: &str) -> impl Iterator<Item = &str> {
    tokens(text).into_iter().map(|token| token.text).filter(|word| is_name(word))
}

/// Comments and literals are left out.
pub fn tokens(text: &str) -> Vec<JavaToken<'_>> {
    let is_word = |c: char| c.is_alphanumeric() || c == '_' || c == '$';
    let mut found = Vec::new();
    let mut rest = text;
    let mut line = 1;
    while let Some(first) = rest.chars().next() {
        let skipped = comment_or_literal_length(rest);
        let length = match skipped {
            Some(length) => length,
            None if is_word(first) => rest.find(|c| !is_word(c)).unwrap_or(rest.len()),
            None => first.len_utf8(),
        };
        let (piece, after) = rest.split_at(length);
        if skipped.is_none() && !first.is_whitespace() {
            found.push(JavaToken { text: piece, line, at: text.len() - rest.len() });
        }
        line += piece.matches('\n').count() as u32;
        rest = after;
    }
    found
}

/// Of the one that the text starts with, if any. One that never closes runs to the end.
fn comment_or_literal_length(text: &str) -> Option<usize> {
    let through = |opener: &str, closer: &str| {
        let inside = text[opener.len()..].find(closer);
        inside.map_or(text.len(), |length| opener.len() + length + closer.len())
    };
    match text.as_bytes() {
        [b'/', b'/', ..] => Some(through("//", "\n")),
        [b'/', b'*', ..] => Some(through("/*", "*/")),
        [b'"', b'"', b'"', ..] => Some(through("\"\"\"", "\"\"\"")),
        [quote @ (b'"' | b'\''), ..] => Some(literal_length(text, char::from(*quote))),
        _ => None,
    }
}

/// One whose quote is missing ends with its line, so that the rest of the file can still be read.
fn literal_length(text: &str, quote: char) -> usize {
    let mut is_escaped = false;
    for (at, character) in text.char_indices().skip(1) {
        if character == '\n' || (character == quote && !is_escaped) {
            return at + 1;
        }
        is_escaped = character == '\\' && !is_escaped;
    }
    text.len()
}

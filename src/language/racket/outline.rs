//! What a Racket file declares, found by patterns and not by parsing, so that an
//! unbalanced bracket hides nothing.

use super::saved_file;
use crate::language::source::{Definition, Outline, Source};
use lazy_regex::{Lazy, lazy_regex};
use regex::{Captures, Regex};

/// Characters and strings come first, since they may hold a semicolon. An escaped quote opens
/// no string, or each in a line of them would be followed to the line's end.
static COMMENT: Lazy<Regex> = lazy_regex!(r#"#?\\.|"(?:[^"\\\n]|\\.)*"|(;.*|(?s:#\|.*?\|#))"#);
static DEFINITION: Lazy<Regex> =
    lazy_regex!(r"(?m)^[ \t]*[(\[]define(?:/\w+)?[\s(\[]+([^\s()\[\]]+)");
static TOP_LEVEL_HEAD: Lazy<Regex> = lazy_regex!(r"(?m)^\((module\S* main|[^\s()]+)");
/// Forms that do nothing when the file is run as a program.
static INERT_HEAD: Lazy<Regex> =
    lazy_regex!(r"^(?:define|check-|struct$|require$|provide$|module\S?$|:$)");
static SIBLING: Lazy<Regex> = lazy_regex!(r#""(?:[^"\n]*/)?([^"/\n]+\.(?:rkt|ss|scm))""#);
static LANGUAGE_LINE: Lazy<Regex> =
    lazy_regex!(r#"(?m)^#lang (?:racket|htdp|scheme)|^#reader\s*\(lib "htdp-"#);

pub fn read(source: &Source) -> Outline {
    let is_encoded = saved_file::is_editor_format(&source.text);
    let text = if is_encoded { &saved_file::rough_text(&source.text) } else { &source.text };
    let saved = saved_file::split_header(text);
    let code = without_comments(saved.visible);
    let mut heads = TOP_LEVEL_HEAD.captures_iter(&code);
    Outline {
        functions: definitions(&code),
        has_main: heads.any(|head| !INERT_HEAD.is_match(&head[1])),
        provides: [source.file_name().name().to_lowercase()].into(),
        uses: SIBLING.captures_iter(&code).map(|found| found[1].to_lowercase()).collect(),
        unmistakable: is_encoded || saved.header.is_some() || LANGUAGE_LINE.is_match(&code),
        ..Outline::default()
    }
}

/// Line ends are kept, so lines keep their numbers.
pub fn without_comments(text: &str) -> String {
    let blank = |found: &Captures| match found.get(1) {
        Some(comment) => comment.as_str().matches('\n').collect(),
        None => found[0].to_owned(),
    };
    // A `#|` after the last `|#` never closes, and each would be followed to the end of the file.
    let (closed, rest) = text.split_at(text.rfind("|#").map_or(0, |at| at + 2));
    let text = [closed, &rest.replace("#|", "#_")].concat();
    COMMENT.replace_all(&text, blank).into_owned()
}

fn definitions(code: &str) -> Vec<Definition> {
    let mut definitions = Vec::new();
    let mut line = 1;
    let mut counted_to = 0;
    for found in DEFINITION.captures_iter(code) {
        let start = found.get_match().start();
        line += code[counted_to..start].matches('\n').count() as u32;
        counted_to = start;
        definitions.push(Definition::new(&found[1], line));
    }
    definitions
}

//! What a Racket file declares, read by eye so that an unbalanced bracket hides nothing.

use super::{pattern, saved_file};
use crate::language::source::{Definition, Outline, Source};
use regex::Regex;
use std::sync::LazyLock;

/// Characters and strings come first, since they may hold a semicolon.
static COMMENT: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"#\\.|"(?:[^"\\\n]|\\.)*"|(;.*|(?s:#\|.*?\|#))"#));
static DEFINITION: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?m)^[ \t]*[(\[]define(?:/\w+)?[\s(\[]+([^\s()\[\]]+)"));
static TOP_LEVEL_HEAD: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?m)^\((module\S* main|[^\s()]+)"));
static INERT_HEAD: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^(?:define|check-|struct$|require$|provide$|module\S?$|:$)"));
static SIBLING: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#""(?:[^"\n]*/)?([^"/\n]+\.(?:rkt|ss|scm))""#));
static LANGUAGE_LINE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"(?m)^#lang (?:racket|htdp|scheme)|^#reader\s*\(lib "htdp-"#));

pub fn of(source: &Source) -> Outline {
    let is_encoded = saved_file::is_editor_format(&source.text);
    let text = if is_encoded { &saved_file::rough_text(&source.text) } else { &source.text };
    let (header, seen) = saved_file::split_header(text);
    let code = without_comments(seen);
    let name = source.path.rsplit('/').next().unwrap_or_default();
    let mut heads = TOP_LEVEL_HEAD.captures_iter(&code);
    Outline {
        modules: None,
        functions: definitions(&code),
        has_main: heads.any(|head| !INERT_HEAD.is_match(&head[1])),
        provides: [name.to_lowercase()].into(),
        uses: SIBLING.captures_iter(&code).map(|found| found[1].to_lowercase()).collect(),
        unmistakable: is_encoded || header.is_some() || LANGUAGE_LINE.is_match(&code),
    }
}

/// Line ends are kept, so lines keep their numbers.
pub fn without_comments(text: &str) -> String {
    let blank = |found: &regex::Captures| match found.get(1) {
        Some(comment) => comment.as_str().matches('\n').collect(),
        None => found[0].to_owned(),
    };
    COMMENT.replace_all(text, blank).into_owned()
}

fn definitions(code: &str) -> Vec<Definition> {
    let (mut line, mut counted) = (1, 0);
    let located = |found: regex::Captures| {
        let start = found.get_match().start();
        line += code[counted..start].matches('\n').count() as u32;
        counted = start;
        Definition::new(&found[1], line)
    };
    DEFINITION.captures_iter(code).map(located).collect()
}

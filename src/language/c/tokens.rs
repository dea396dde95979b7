//! Cuts C into tokens, and matches their brackets.

use regex::Regex;
use std::sync::LazyLock;

static TOKEN: LazyLock<Option<Regex>> = LazyLock::new(|| {
    let comment = r"/\*(?s:.*?)\*/|//(?:\\\n|.)*";
    let literal = r#""(?:\\(?s:.)|[^"\\\n])*"|'(?:\\(?s:.)|[^'\\\n])*'"#;
    let directive = format!(r"#(?:\\\n|{comment}|{literal}|.)*");
    // An array's size, such as `1 << 4`, is written out again with spaces between its tokens.
    let number = r"[0-9](?:[eE][+-]|[\w.])*";
    let operator = r"<<|>>|[<>=!]=|&&|\|\||->";
    Regex::new(&format!(r"{comment}|{literal}|{directive}|{number}|{operator}|[\w$]+|\S")).ok()
});

#[derive(Debug, Clone, Copy)]
pub struct Token<'a> {
    pub text: &'a str,
    pub start: usize,
}

impl Token<'_> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }
}

/// Tokens without their places.
pub type Words<'a> = Vec<&'a str>;

/// All but the comments. A preprocessor line is one token.
pub fn tokens(text: &str) -> impl Iterator<Item = Token<'_>> {
    let matches = TOKEN.iter().flat_map(move |pattern| pattern.find_iter(text));
    matches
        .map(|found| Token { text: found.as_str(), start: found.start() })
        .filter(|token| !token.text.starts_with("/*") && !token.text.starts_with("//"))
}

pub fn words<'a>(tokens: &[Token<'a>]) -> Words<'a> {
    tokens.iter().map(|token| token.text).collect()
}

pub fn is_name(word: &str) -> bool {
    word.starts_with(|c: char| c.is_alphabetic() || c == '_')
}

/// 1 for a bracket that opens, -1 for one that closes, and otherwise 0.
pub fn nesting(word: &str) -> i32 {
    match word {
        "(" | "[" | "{" => 1,
        ")" | "]" | "}" => -1,
        _ => 0,
    }
}

/// The position of the bracket that closes the one at `open`.
pub fn closing(tokens: &[Token], open: usize) -> Option<usize> {
    let mut depth = 0;
    for (at, token) in tokens.iter().enumerate().skip(open) {
        depth += nesting(token.text);
        if depth == 0 {
            return Some(at);
        }
    }
    None
}

/// Cuts at the commas that are inside no bracket.
pub fn split_at_commas<'a>(words: &[&'a str]) -> Vec<Words<'a>> {
    let mut parts = vec![Vec::new()];
    let mut depth = 0;
    for &word in words {
        depth += nesting(word);
        if depth == 0 && word == "," {
            parts.push(Vec::new());
        } else if let Some(part) = parts.last_mut() {
            part.push(word);
        }
    }
    parts.retain(|part| !part.is_empty());
    parts
}

/// Drops `[[nodiscard]]`, `__attribute__((unused))` and the like, which are no part of a type.
pub fn without_attributes<'a>(code: &[Token<'a>]) -> Vec<Token<'a>> {
    let mut kept = Vec::with_capacity(code.len());
    let mut at = 0;
    while let Some(&token) = code.get(at) {
        match attribute_end(code, at) {
            Some(end) => at = end,
            None => kept.push(token),
        }
        at += 1;
    }
    kept
}

/// The last token of the attribute that starts at `at`, if one does.
fn attribute_end(code: &[Token], at: usize) -> Option<usize> {
    let end = match (code.get(at)?.text, code.get(at + 1)?.text) {
        ("[", "[") => closing(code, at)?,
        ("__attribute__" | "__attribute" | "__declspec", "(") => closing(code, at + 1)?,
        ("_Noreturn" | "__extension__", _) => at,
        _ => return None,
    };
    // These make another type of `int`, so the declaration must not pass for a plain one.
    let changes_type = code[at..=end]
        .iter()
        .any(|token| matches!(token.text.trim_matches('_'), "mode" | "vector_size"));
    if changes_type { None } else { Some(end) }
}

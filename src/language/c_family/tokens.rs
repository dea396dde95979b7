//! Cuts C into tokens, and matches their brackets.

use regex::Regex;
use std::num::NonZeroU32;
use std::sync::LazyLock;

static TOKEN: LazyLock<Option<Regex>> = LazyLock::new(|| pattern(r"/\*(?s:.*?)(?:\*/|\z)|"));
/// For what follows a comment that never closes. It is read on, so that it hides no function.
static TOKEN_PAST_LAST_COMMENT: LazyLock<Option<Regex>> = LazyLock::new(|| pattern(""));

fn pattern(block_comment: &str) -> Option<Regex> {
    let comment = format!(r"{block_comment}//(?:\\\n|.)*");
    let literal = r#""(?:\\(?s:.)|[^"\\\n])*"|'(?:\\(?s:.)|[^'\\\n])*'"#;
    let directive = format!(r"#(?:\\\n|{comment}|{literal}|.)*");
    // An array's size, such as `1 << 4`, is written out again with spaces between its tokens.
    let number = r"[0-9](?:[eE][+-]|[\w.])*";
    // An escaped quote opens no literal, or each in a line of them would be followed to its end.
    let mark = r#"<<|>>|[<>=!]=|&&|\|\||->|\\[\\"']"#;
    Regex::new(&format!(r"{comment}|{literal}|{directive}|{number}|{mark}|[\w$]+|\S")).ok()
}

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
    let mut pattern = &TOKEN;
    let mut at = 0;
    std::iter::from_fn(move || {
        loop {
            let found = pattern.as_ref()?.find_at(text, at)?;
            at = found.end();
            match found.as_str().strip_prefix("/*") {
                Some(rest) if !rest.ends_with("*/") => {
                    pattern = &TOKEN_PAST_LAST_COMMENT;
                    at = found.start();
                }
                None if !found.as_str().starts_with("//") => {
                    return Some(Token { text: found.as_str(), start: found.start() });
                }
                _ => {}
            }
        }
    })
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

/// Where each bracket of some tokens is closed.
pub struct Brackets(Vec<Option<NonZeroU32>>);

impl Brackets {
    pub fn of(tokens: &[Token]) -> Self {
        let mut closers = vec![None; tokens.len()];
        let mut open = Vec::new();
        for (token, at) in tokens.iter().zip(0..) {
            if nesting(token.text) > 0 {
                open.push(at);
            } else if nesting(token.text) < 0
                && let Some(opener) = open.pop()
            {
                closers[opener as usize] = NonZeroU32::new(at);
            }
        }
        Self(closers)
    }

    /// The position of the bracket that closes the one at `open`.
    pub fn closing(&self, open: usize) -> Option<usize> {
        self.0.get(open)?.map(|at| at.get() as usize)
    }
}

/// Cuts at the commas that are inside no bracket.
pub fn split_at_commas<'w, 'a>(words: &'w [&'a str]) -> impl Iterator<Item = &'w [&'a str]> {
    let mut depth = 0;
    let parts = words.split(move |word| {
        depth += nesting(word);
        depth == 0 && *word == ","
    });
    parts.filter(|part| !part.is_empty())
}

/// Drops `[[nodiscard]]`, `__attribute__((unused))` and the like, which are no part of a type.
pub fn drop_attributes(code: &mut Vec<Token>) {
    let brackets = Brackets::of(code);
    let (mut at, mut kept) = (0, 0);
    while at < code.len() {
        let end = attribute_end(code, &brackets, at);
        let next = end.unwrap_or(at) + 1;
        if end.is_none() || changes_type(&code[at..next]) {
            code.copy_within(at..next, kept);
            kept += next - at;
        }
        at = next;
    }
    code.truncate(kept);
}

/// The last token of the attribute that starts at `at`, if one does.
fn attribute_end(code: &[Token], brackets: &Brackets, at: usize) -> Option<usize> {
    match (code.get(at)?.text, code.get(at + 1)?.text) {
        ("[", "[") => brackets.closing(at),
        ("__attribute__" | "__attribute" | "__declspec", "(") => brackets.closing(at + 1),
        ("_Noreturn" | "__extension__", _) => Some(at),
        _ => None,
    }
}

/// These make another type of `int`, so the declaration must not pass for a plain one.
fn changes_type(attribute: &[Token]) -> bool {
    attribute.iter().any(|token| matches!(token.text.trim_matches('_'), "mode" | "vector_size"))
}

/// A C string that holds exactly these bytes.
pub fn string_literal(text: &str) -> String {
    let escaped: String = text.bytes().map(|byte| format!("\\{byte:03o}")).collect();
    format!("\"{escaped}\"")
}

/// The names in some code, those in its directives too, but for members.
pub fn free_names(code: &str) -> Vec<Token<'_>> {
    let (mut names, mut previous) = (Vec::new(), "");
    let mut from = 0;
    // A directive is one token, so reading starts again just inside it.
    'reading: loop {
        for Token { text, start } in tokens(&code[from..]) {
            if text.starts_with('#') && !text.contains("include") {
                from += start + 1;
                continue 'reading;
            }
            if is_name(text) && !matches!(previous, "." | "->") {
                names.push(Token { text, start: from + start });
            }
            previous = text;
        }
        return names;
    }
}

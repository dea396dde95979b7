//! The crate's modules as tokens, so that no comment or unit test is taken for code.

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

/// Each file's tokens, by its module path, such as `cli::check`. The crate's root is the empty path.
pub type Modules = BTreeMap<String, Vec<TokenTree>>;

pub fn project_root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// Follows the `mod` lines from `lib.rs`, and so leaves out drivers and templates written in Rust.
pub fn real_modules() -> Modules {
    let mut modules = Modules::new();
    let mut waiting = vec![String::new()];
    while let Some(module) = waiting.pop() {
        let tokens = lex(&fs::read_to_string(file_of(&module)).unwrap());
        for window in tokens.windows(3) {
            if is(&window[0], "mod") && is(&window[2], ";") {
                waiting.push(child_of(&module, &window[1].to_string()));
            }
        }
        modules.insert(module, tokens);
    }
    assert!(modules.len() > 100, "only {} modules were found", modules.len());
    modules
}

pub fn modules_from(files: &[(&str, &str)]) -> Modules {
    files.iter().map(|(module, code)| (module.to_string(), lex(code))).collect()
}

pub fn child_of(module: &str, name: &str) -> String {
    if module.is_empty() { name.to_owned() } else { format!("{module}::{name}") }
}

pub fn is(token: &TokenTree, text: &str) -> bool {
    match token {
        TokenTree::Ident(name) => name == text,
        TokenTree::Punct(mark) => mark.to_string() == text,
        TokenTree::Group(_) | TokenTree::Literal(_) => false,
    }
}

/// What is inside brackets of any kind, or nothing.
pub fn inside(token: &TokenTree) -> Vec<TokenTree> {
    match token {
        TokenTree::Group(group) => without_tests_or_docs(group.stream()),
        _ => Vec::new(),
    }
}

pub fn is_braced(token: &TokenTree) -> bool {
    matches!(token, TokenTree::Group(group) if group.delimiter() == Delimiter::Brace)
}

fn file_of(module: &str) -> PathBuf {
    let source = project_root().join("src");
    if module.is_empty() {
        return source.join("lib.rs");
    }
    let place = source.join(module.replace("::", "/"));
    let flat = place.with_extension("rs");
    if flat.exists() { flat } else { place.join("mod.rs") }
}

fn lex(code: &str) -> Vec<TokenTree> {
    without_tests_or_docs(code.parse().unwrap())
}

fn without_tests_or_docs(stream: TokenStream) -> Vec<TokenTree> {
    let mut kept: Vec<TokenTree> = Vec::new();
    let mut tokens = stream.into_iter();
    while let Some(token) = tokens.next() {
        let is_attribute = matches!(&token, TokenTree::Group(group) if group.delimiter() == Delimiter::Bracket)
            && kept.last().is_some_and(|last| is(last, "#") || is(last, "!"));
        let attribute =
            if is_attribute { token.to_string().replace(' ', "") } else { String::new() };
        if attribute == "[cfg(test)]" {
            // The item that it guards ends with a semicolon or a body.
            tokens.find(|token| is(token, ";") || is_braced(token));
        } else if !attribute.starts_with("[doc=") {
            kept.push(token);
        }
    }
    kept
}

//! What a C file declares, and its text as the compiler is to get it.

use super::scan::{self, Scan};
use crate::file_name::FileName;
use crate::language::source::{Definition, Outline, Source};
use encoding_rs::WINDOWS_1252;

/// How an `#include` and a file are matched, whatever their folders and letter case.
pub fn include_name(path: &str) -> String {
    let path = path.replace('\\', "/").to_lowercase();
    let name = path.rsplit('/').next().unwrap_or_default();
    format!("{}.{}", FileName::new(name).module(), if is_header(name) { "h" } else { "c" })
}

pub fn is_header(path: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or_default();
    name.split('.').nth(1).is_some_and(|ending| ending.starts_with(['h', 'H']))
}

/// A call alone never draws in a file that has its own `main`: that is another program, and
/// the name is more likely the library's. A declaration does.
pub fn read(source: &Source) -> Outline {
    let scan = Scan::new(&source.text);
    let has_main = scan.function("main").is_some();
    let declared = |name: &str| format!("declared {name}");
    let mut outline = Outline { has_main, ..Outline::default() };
    outline.provides.insert(include_name(&source.path));
    outline.uses.extend(scan.includes.iter().map(|name| include_name(name)));
    let is_own = |name: &&&str| scan.function(name).is_some() || scan.macros.contains(*name);
    for function in &scan.functions {
        let name = function.name.text;
        outline.functions.push(Definition::new(name, function.line));
        if !function.returns.contains(&"static") && name != "main" && !is_header(&source.path) {
            outline.provides.insert(declared(name));
            outline.provides.extend((!has_main).then(|| name.to_owned()));
        }
    }
    outline.provides.extend(scan.variables.iter().map(|name| declared(name)));
    outline.uses.extend(scan.declared.iter().filter(|n| !is_own(n)).map(|name| declared(name)));
    outline.uses.extend(scan.called.iter().filter(|n| !is_own(n)).map(|name| (*name).to_owned()));
    outline.unmistakable = source.text.contains(".h>") && !scan.functions.is_empty();
    outline
}

/// The file in UTF-8, like all input and expected output. In a file that was not, a character
/// constant keeps its one byte, and so does a string that holds data and not words.
pub fn compiled_text(source: &Source) -> String {
    let is_utf16 = source.bytes.iter().take(4).any(|byte| matches!(byte, 0 | 0xff));
    if is_utf16 || std::str::from_utf8(&source.bytes).is_ok() {
        return source.text.clone();
    }
    let (mut text, mut done) = (String::new(), 0);
    for token in scan::tokens(&source.text) {
        let is_data = |c: char| c.is_control() && !c.is_whitespace();
        if token.text.starts_with('\'')
            || (token.text.starts_with('"') && token.text.contains(is_data))
        {
            text += &source.text[done..token.start];
            for byte in WINDOWS_1252.encode(token.text).0.iter() {
                text += &if byte.is_ascii() {
                    char::from(*byte).to_string()
                } else {
                    format!("\\{byte:o}")
                };
            }
            done = token.end();
        }
    }
    text + &source.text[done..]
}

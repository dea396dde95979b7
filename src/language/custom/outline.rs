//! Guesses what a file offers and needs, in a language for which there is no grammar.

use crate::file_name::FileName;
use crate::language::source::{Outline, Source};
use lazy_regex::{regex, regex_is_match};

const HEADER_EXTENSIONS: [&str; 5] = ["h", "hh", "hpp", "hxx", "tpp"];

pub fn is_header(path: &str) -> bool {
    HEADER_EXTENSIONS.contains(&FileName::new(path).extension().as_str())
}

/// A file is taken to need those whose names are on its import lines.
pub fn read(source: &Source) -> Outline {
    // Most languages open a program with `main(`, `Main(` or `main =`.
    let has_main = regex_is_match!(r"\b[mM]ain\s*[(=]", &source.text);
    let mut outline = Outline { has_main, ..Outline::default() };
    let own = source.file_name().dotted_module().to_lowercase();
    if is_header(&source.path) {
        outline.provides.insert(format!("{own}.h"));
    } else if !has_main {
        // One with a `main` is another program, and would not link with this one.
        outline.provides.insert(own);
    }
    // A name after `<` is the system's, as in `#include <list>`.
    let import_line = regex!(
        r"(?m)(?:^\s*(?:#\s*include|import|from|using|uses|use|mod|load|source)\b|\brequire\w*)([^<\n]*)$"
    );
    for line in import_line.captures_iter(&source.text) {
        let line = line[1].to_lowercase();
        // A name such as `linked-list.v2.h` may be one file's, or a path through several modules.
        let whole = regex!(r"[\w.-]+").find_iter(&line).map(|found| found.as_str());
        let files = whole.flat_map(|name| [name, FileName::new(name).dotted_module()]);
        for name in files.chain(line.split(|c: char| !c.is_alphanumeric() && c != '_')) {
            outline.uses.extend([name.to_owned(), format!("{name}.h")]);
        }
    }
    outline
}

//! Only a language's own folder and the registry may name it.

use crate::source::{Modules, inside, is, modules_from, project_root, real_modules};
use heck::ToSnakeCase;
use proc_macro2::TokenTree;
use regex::Regex;
use std::fs;

const REGISTRY: &str = "language::registry";
/// A folder that is the own of two languages.
const FAMILY: &str = "language::c_family";
const FAMILY_MEMBERS: [&str; 2] = ["c", "cpp"];
/// Named after the language that they are written in.
const CRATES: [&str; 2] = ["yaml_rust2", "rustc_hash"];

struct LanguageName {
    folder: String,
    /// Finds it in a string or an identifier.
    pattern: Regex,
}

/// Every folder with a template, so that a new language is held to this with no change here.
fn built_in_languages() -> Vec<LanguageName> {
    let mut languages = Vec::new();
    for entry in fs::read_dir(project_root().join("src/language")).unwrap().flatten() {
        let Ok(mut references) = fs::read_dir(entry.path().join("template/reference")) else {
            continue;
        };
        let sample = references.next().unwrap().unwrap().path();
        let extension = sample.extension().unwrap().to_str().unwrap();
        let folder = entry.file_name().into_string().unwrap();
        let name = match folder.len() {
            // A lone letter is also a flag or a variable, so only its capital counts, in a sentence.
            1 => format!(r#" {0}[.,]?[ "]|"{0} "#, folder.to_uppercase()),
            // As in `javac` and `python3`.
            _ => format!(r"(?i:(\b|_){folder}(c|\d*)(\b|_))"),
        };
        let pattern = format!(r#"{name}|^"({folder}|{extension})"$|\.{extension}\b"#);
        languages.push(LanguageName { folder, pattern: Regex::new(&pattern).unwrap() });
    }
    assert!(languages.len() >= 5);
    languages
}

fn mentions(tokens: &[TokenTree], language: &LanguageName) -> Vec<String> {
    let mut found = Vec::new();
    for (position, token) in tokens.iter().enumerate() {
        let names_it = match token {
            TokenTree::Group(_) => {
                found.extend(mentions(&inside(token), language));
                false
            }
            TokenTree::Literal(text) => language.pattern.is_match(&text.to_string()),
            TokenTree::Ident(name) => {
                let starts_path = matches!(&tokens[position + 1..], [one, two, ..] if is(one, ":") && is(two, ":"));
                let declares_folder = position > 0 && is(&tokens[position - 1], "mod");
                let in_name = language.pattern.is_match(&name.to_string().to_snake_case());
                let is_exempt = declares_folder || CRATES.iter().any(|it| name == it);
                !is_exempt && (in_name || starts_path && *name == language.folder)
            }
            TokenTree::Punct(_) => false,
        };
        if names_it {
            found.push(token.to_string());
        }
    }
    found
}

fn names_out_of_place(modules: &Modules) -> Vec<String> {
    let mut found = Vec::new();
    for language in built_in_languages() {
        let home = format!("language::{}::", language.folder);
        for (module, tokens) in modules {
            let is_family =
                module.starts_with(FAMILY) && FAMILY_MEMBERS.contains(&&*language.folder);
            if module == REGISTRY || is_family || format!("{module}::").starts_with(&home) {
                continue;
            }
            for mention in mentions(tokens, &language) {
                found.push(format!("{module} names {}: {mention}", language.folder));
            }
        }
    }
    found
}

#[test]
fn only_its_own_folder_and_the_registry_name_a_language() {
    assert_eq!(names_out_of_place(&real_modules()), Vec::<String>::new());
}

#[test]
fn a_name_is_found_in_any_spelling_but_not_in_a_comment() {
    let count = |module, code| names_out_of_place(&modules_from(&[(module, code)])).len();
    for code in [
        "fn f() -> bool { language.name == \"java\" }",
        "fn f() -> bool { matches!(name, \"c\") }",
        "const TOOL: &str = \"python3\";",
        "fn f() { say(\"In C, this is wrong.\") }",
        "fn f() -> bool { path.ends_with(\".rkt\") }",
        "use crate::language::c::SPEC;",
        "enum Dialect { RacketStudent }",
        "fn is_rust() {}",
    ] {
        assert_eq!(count("judge", code), 1, "{code}");
        assert_eq!(count("language::shared::naming", code), 1, "{code}");
        assert_eq!(count(REGISTRY, code), 0, "{code}");
    }
    assert_eq!(count("language::java::build", "const TOOL: &str = \"javac\";"), 0);
    assert_eq!(count("language::c::build", "const TOOL: &str = \"javac\";"), 1);
    assert_eq!(
        count("judge", "/// As in Java.\nfn run_trusted(c: char) { rustix::go(\"-c\") }"),
        0
    );
}

//! Finds a local variable that is added to before anything sets it, as in `int count; count++`.
//! A compiler sees that only when it optimises, and never for an array. Such code often passes.

use super::tokens::{Token, is_name, nesting, tokens};
use std::collections::HashMap;

const NUMBERS: [&str; 8] =
    ["int", "long", "short", "unsigned", "float", "double", "char", "size_t"];
/// In tokens, of what stands between an array's brackets.
const LONGEST_INDEX: usize = 40;

/// Each such variable's name, and the line of that use.
pub fn first_uses(text: &str, most: usize) -> Vec<(&str, u32)> {
    let all: Vec<Token> = tokens(text).collect();
    let word = |at: usize| all.get(at).map_or("", |token| token.text);
    // For each open brace, whether it holds statements and not members.
    let mut braces: Vec<bool> = Vec::new();
    // With how many braces were open at the declaration.
    let mut unset: HashMap<&str, usize> = HashMap::new();
    // How deep in brackets a declaration of numbers is, while one lasts.
    let mut declaring: Option<i32> = None;
    let mut found = Vec::new();
    for (at, token) in all.iter().enumerate() {
        let before = word(at.wrapping_sub(1));
        declaring = declaring.map(|depth| depth + nesting(token.text));
        match token.text {
            "{" => {
                let is_nested = braces.last() == Some(&true) && ["else", "do"].contains(&before);
                braces.push(is_nested || [")", "const"].contains(&before));
            }
            "}" => {
                braces.pop();
                if braces.last() != Some(&true) {
                    unset = HashMap::new();
                }
            }
            ";" => declaring = None,
            kind if NUMBERS.contains(&kind) => {
                let opens_statement = [";", "{", "}"].contains(&before);
                declaring =
                    (opens_statement && braces.last() == Some(&true)).then_some(0).or(declaring);
            }
            name if is_name(name) && ![".", "->"].contains(&before) => {
                let next = past_indices(&all, at + 1);
                let is_declared =
                    declaring == Some(0) && (before == "," || NUMBERS.contains(&before));
                let is_in_scope = unset.remove(name).is_some_and(|depth| depth <= braces.len());
                let earlier = word(at.wrapping_sub(2));
                let is_updated = is_update(word(next), word(next + 1))
                    || (before == earlier && is_update(earlier, before))
                    || (word(next) == "=" && next == at + 1 && word(next + 1) == name);
                if is_declared && [",", ";"].contains(&word(next)) {
                    unset.insert(name, braces.len());
                } else if is_in_scope && is_updated && found.len() < most {
                    let line = text[..token.start].matches('\n').count() + 1;
                    found.push((name, u32::try_from(line).unwrap_or(u32::MAX)));
                }
            }
            // It may set anything.
            directive if directive.starts_with('#') => unset = HashMap::new(),
            _ => {}
        }
    }
    found
}

fn is_update(first: &str, second: &str) -> bool {
    matches!((first, second), ("+", "+") | ("-", "-") | ("+" | "-" | "*" | "/", "="))
}

fn past_indices(all: &[Token], start: usize) -> usize {
    let mut depth = 0;
    for (at, token) in all.iter().enumerate().skip(start).take(LONGEST_INDEX) {
        if depth == 0 && token.text != "[" {
            return at;
        }
        depth += nesting(token.text);
    }
    start
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_local_that_nothing_has_set_is_found() {
        let text =
            "int f(int n) {\nint a, b = 0, c[9], d;\nread(&d);\nd++; b++;\na += n;\n++c[n - 1];\n}";
        assert_eq!(first_uses(text, 9), [("a", 5), ("c", 6)]);
        for sound in [
            "int a; void f() { a++; }",
            "void f() { static int a; a++; }",
            "struct s { int a; void f() { a++; } };",
            "void f() { int a; a = 0; a++; }",
            "void f() { int a; } void g(int n) { a++; }",
            "void f() { int a; p->a++; for (a = 0; a < 3; a++) {} }",
            "void f() { int b = g(1, a, 2); a++; }",
        ] {
            assert_eq!(first_uses(sound, 9), [], "{sound}");
        }
    }
}

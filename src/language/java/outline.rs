//! What a Java file declares, read from its tokens so that broken or very new syntax does no harm.

use super::tokens::{JavaToken, is_name, tokens};
use crate::language::source::{Definition, Outline};
use crate::language::source_limits::MOST_NAMES;

/// Words that can stand before `name(`, where that is no method's declaration.
const NOT_A_TYPE: [&str; 7] = ["new", "return", "else", "throw", "record", "yield", "assert"];
/// In tokens.
const LONGEST_PARAMETER_LIST: usize = 200;

pub fn read(text: &str) -> Outline {
    read_named(text, None)
}

/// A compact source file, whose methods stand in no class, is itself a class of the `file`'s name.
pub fn read_named(text: &str, mut file: Option<&str>) -> Outline {
    let tokens = tokens(text);
    let word = |at: usize| tokens.get(at).map_or("", |token| token.text);
    let mut outline = Outline::default();
    let mut classes = Vec::new();
    let mut depth = 0_usize;
    for (at, token) in tokens.iter().enumerate() {
        let before = at.checked_sub(1).map_or("", word);
        let after = word(at + 1);
        match token.text {
            "{" => depth += 1,
            "}" => depth = depth.saturating_sub(1),
            mark if !is_name(mark) => {}
            name if declares_class(before, after) => {
                classes.push(name.to_owned());
                if depth == 0 {
                    outline.provides.insert(name.to_owned());
                }
            }
            name if after == "(" && ends_type(before) && has_body(&tokens[at + 1..]) => {
                outline.functions.push(Definition::new(name, token.line));
                classes.extend(file.take_if(|_| depth == 0 && name == "main").map(str::to_owned));
            }
            // One name too many is enough to have the file left unread.
            name if outline.uses.len() > MOST_NAMES || outline.uses.contains(name) => {}
            name => {
                outline.uses.insert(name.to_owned());
            }
        }
    }
    outline.has_main = outline.functions.iter().any(|function| function.name == "main");
    outline.unmistakable = !classes.is_empty() && !outline.functions.is_empty();
    outline.modules = Some(classes);
    outline
}

/// A class that is declared directly in a top-level one.
pub struct MemberClass {
    pub name: String,
    pub outer: String,
    pub line: u32,
    /// Whether other classes can make one: it is static, and not private.
    pub is_in_reach: bool,
}

pub fn member_classes(text: &str) -> Vec<MemberClass> {
    let mut classes = Vec::new();
    let (mut depth, mut outer) = (0_usize, None);
    let (mut is_static, mut is_private) = (false, false);
    for three in tokens(text).windows(3) {
        let (before, token) = (three[0].text, &three[1]);
        match before {
            "{" => depth += 1,
            "}" => depth = depth.saturating_sub(1),
            "static" | "interface" | "enum" | "record" => is_static = true,
            "private" => is_private = true,
            _ => {}
        }
        if matches!(before, "{" | "}" | ";") {
            (is_static, is_private) = (false, false);
        }
        if is_name(token.text) && declares_class(before, three[2].text) {
            match (depth, outer) {
                (0, _) => outer = Some(token.text),
                (1, Some(outer)) => classes.push(MemberClass {
                    name: token.text.to_owned(),
                    outer: outer.to_owned(),
                    line: token.line,
                    is_in_reach: is_static && !is_private,
                }),
                _ => {}
            }
        }
    }
    classes
}

/// Whether a name between these two tokens is a class's.
fn declares_class(before: &str, after: &str) -> bool {
    matches!(before, "class" | "interface" | "enum" | "record")
        && matches!(after, "{" | "<" | "(" | "extends" | "implements" | "permits")
}

fn ends_type(token: &str) -> bool {
    matches!(token, "]" | ">") || (is_name(token) && !NOT_A_TYPE.contains(&token))
}

fn has_body(from_parenthesis: &[JavaToken]) -> bool {
    let words = from_parenthesis.iter().take(LONGEST_PARAMETER_LIST).map(|token| token.text);
    let after_parameters = words.skip_while(|word| *word != ")").nth(1);
    matches!(after_parameters, Some("{" | "throws"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_declarations_and_not_comments_strings_or_calls() {
        let found = read(
            "// class Old {\npublic class A {\n  String s = \"class B { \\\" \"; char q = '\"';\n  \
             static int[] f(int n) { return g(n); }\n  static class C { }\n",
        );
        assert_eq!(found.modules.unwrap(), ["A", "C"]);
        assert_eq!(Vec::from_iter(found.provides), ["A"]);
        assert_eq!(found.functions, [Definition::new("f", 4)]);
    }
}

//! What a Java file declares, read from its tokens so that broken or very new syntax does no harm.

use crate::language::source::{Definition, Outline};

const NOT_A_TYPE: [&str; 7] = ["new", "return", "else", "throw", "record", "yield", "assert"];

/// Words and single marks with their lines. Comments and literals are left out.
fn tokens(text: &str) -> Vec<(&str, u32)> {
    let is_word = |c: char| c.is_alphanumeric() || c == '_' || c == '$';
    let (mut found, mut rest, mut line) = (Vec::new(), text, 1);
    while let Some(first) = rest.chars().next() {
        let through = |closer: &str, from: usize| {
            rest[from..].find(closer).map_or(rest.len(), |at| from + at + closer.len())
        };
        let (length, is_token) = match first {
            '/' if rest.starts_with("//") => (through("\n", 2), false),
            '/' if rest.starts_with("/*") => (through("*/", 2), false),
            '"' if rest.starts_with("\"\"\"") => (through("\"\"\"", 3), false),
            '"' | '\'' => (literal_length(rest, first), false),
            _ if is_word(first) => (rest.find(|c| !is_word(c)).unwrap_or(rest.len()), true),
            _ => (first.len_utf8(), !first.is_whitespace()),
        };
        let (piece, after) = rest.split_at(length);
        if is_token {
            found.push((piece, line));
        }
        line += piece.matches('\n').count() as u32;
        rest = after;
    }
    found
}

fn literal_length(text: &str, quote: char) -> usize {
    let mut is_escaped = false;
    let closer = text.char_indices().skip(1).find(|(_, c)| {
        let closes = *c == '\n' || (*c == quote && !is_escaped);
        is_escaped = *c == '\\' && !is_escaped;
        closes
    });
    closer.map_or(text.len(), |(at, _)| at + 1)
}

fn is_name(token: &str) -> bool {
    token.starts_with(|c: char| c.is_alphabetic() || c == '_' || c == '$')
}

pub fn outline(text: &str) -> Outline {
    let tokens = tokens(text);
    let word = |at: usize| tokens.get(at).map_or("", |(word, _)| *word);
    let (mut outline, mut classes, mut depth) = (Outline::default(), Vec::new(), 0_usize);
    for (at, &(token, line)) in tokens.iter().enumerate() {
        let before = word(at.wrapping_sub(1));
        match token {
            "{" => depth += 1,
            "}" => depth = depth.saturating_sub(1),
            _ if !is_name(token) => {}
            _ if matches!(before, "class" | "interface" | "enum" | "record")
                && opens_body(word(at + 1)) =>
            {
                classes.push(token.to_owned());
                if depth == 0 {
                    outline.provides.insert(token.to_owned());
                }
            }
            _ if word(at + 1) == "(" && is_type(before) && has_body(&tokens[at + 1..]) => {
                outline.functions.push(Definition::new(token, line));
            }
            _ if !outline.uses.contains(token) => drop(outline.uses.insert(token.to_owned())),
            _ => {}
        }
    }
    outline.has_main = outline.functions.iter().any(|function| function.name == "main");
    outline.unmistakable = !classes.is_empty() && !outline.functions.is_empty();
    outline.modules = Some(classes);
    outline
}

fn opens_body(token: &str) -> bool {
    matches!(token, "{" | "<" | "(" | "extends" | "implements" | "permits")
}

fn is_type(token: &str) -> bool {
    matches!(token, "]" | ">") || (is_name(token) && !NOT_A_TYPE.contains(&token))
}

fn has_body(from_parenthesis: &[(&str, u32)]) -> bool {
    let mut after = from_parenthesis
        .iter()
        .take(200)
        .map(|(token, _)| *token)
        .skip_while(|token| *token != ")");
    matches!(after.nth(1), Some("{" | "throws"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_declarations_and_not_comments_strings_or_calls() {
        let found = outline(
            "// class Old {\npublic class A {\n  String s = \"class B { \\\" \"; char q = '\"';\n  \
             static int[] f(int n) { return g(n); }\n  static class C { }\n",
        );
        assert_eq!(found.modules.unwrap(), ["A", "C"]);
        assert_eq!(Vec::from_iter(found.provides), ["A"]);
        assert_eq!(found.functions, [Definition::new("f", 4)]);
    }
}

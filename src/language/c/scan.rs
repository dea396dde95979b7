//! Finds a C file's definitions from its tokens alone.
//!
//! A grammar gives up on implicit `int`, old-style parameters and macros that stand for syntax,
//! all of which compilers accept. Brackets are enough to find the functions.

use regex::Regex;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

static TOKEN: LazyLock<Option<Regex>> = LazyLock::new(|| {
    let comment = r"/\*(?s:.*?)\*/|//(?:\\\n|.)*";
    let literal = r#""(?:\\(?s:.)|[^"\\\n])*"|'(?:\\(?s:.)|[^'\\\n])*'"#;
    let directive = format!(r"#(?:\\\n|{comment}|{literal}|.)*");
    Regex::new(&format!(r"{comment}|{literal}|{directive}|[\w$]+|\S")).ok()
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

pub type Words<'a> = Vec<&'a str>;

#[derive(Debug)]
pub struct Function<'a> {
    pub name: Token<'a>,
    pub line: u32,
    /// The words before the name, such as `static long long`.
    pub returns: Words<'a>,
    pub parameters: Vec<Words<'a>>,
    /// From the opening brace to the closing one.
    pub body: Vec<Token<'a>>,
}

#[derive(Debug, Default)]
pub struct Scan<'a> {
    pub functions: Vec<Function<'a>>,
    /// What each typedef and plain macro stands for.
    pub aliases: BTreeMap<&'a str, Words<'a>>,
    /// The files that it includes between quotes.
    pub includes: Vec<&'a str>,
    /// Functions and variables that it announces without defining.
    pub declared: BTreeSet<&'a str>,
    pub variables: BTreeSet<&'a str>,
    pub macros: BTreeSet<&'a str>,
    pub called: BTreeSet<&'a str>,
    /// Whether a function may have been missed.
    pub is_partial: bool,
}

pub fn is_name(word: &str) -> bool {
    word.starts_with(|c: char| c.is_alphabetic() || c == '_')
}

/// All but the comments. A preprocessor line is one token.
pub fn tokens(text: &str) -> impl Iterator<Item = Token<'_>> {
    let found = TOKEN.iter().flat_map(move |pattern| pattern.find_iter(text));
    let tokens = found.map(|found| Token { text: found.as_str(), start: found.start() });
    tokens.filter(|token| !token.text.starts_with("/*") && !token.text.starts_with("//"))
}

/// Cuts at the commas that are inside no bracket.
fn split<'a>(words: &[&'a str]) -> Vec<Words<'a>> {
    let mut depth = 0;
    let parts = words.split(|word| {
        depth += nesting(word);
        depth == 0 && *word == ","
    });
    parts.filter(|part| !part.is_empty()).map(<[_]>::to_vec).collect()
}

fn nesting(word: &str) -> i32 {
    i32::from(matches!(word, "(" | "[" | "{")) - i32::from(matches!(word, ")" | "]" | "}"))
}

/// The position of the bracket that closes the one at `open`.
fn closing(tokens: &[Token], open: usize) -> Option<usize> {
    let mut depth = 0;
    (open..tokens.len()).find(|at| {
        depth += nesting(tokens[*at].text);
        depth == 0
    })
}

fn words<'a>(tokens: &[Token<'a>]) -> Words<'a> {
    tokens.iter().map(|token| token.text).collect()
}

/// The name that one declarator introduces: the last before any size, value or parameters.
pub fn declared_name<'a>(words: &[&'a str]) -> Option<&'a str> {
    let start = words.iter().rposition(|word| *word == "}").filter(|_| !words.contains(&"="));
    let head =
        words[start.unwrap_or(0)..].iter().take_while(|word| !["[", "=", ")"].contains(word));
    let head: Words = head.copied().collect();
    let parameters = (0..head.len()).find(|at| head[*at] == "(" && head.get(at + 1) != Some(&"*"));
    head[..parameters.unwrap_or(head.len())].iter().copied().rfind(|word| is_name(word))
}

impl<'a> Scan<'a> {
    pub fn new(text: &'a str) -> Self {
        let mut scan = Self::default();
        let code = scan.without_directives(text);
        let calls = code.windows(2).filter(|pair| pair[1].text == "(" && is_name(pair[0].text));
        scan.called.extend(calls.map(|pair| pair[0].text));
        let (mut start, mut at) = (0, 0);
        while let Some(token) = code.get(at) {
            if let Some((function, end)) = function_at(text, &code, start, at) {
                scan.functions.push(function);
                (start, at) = (end + 1, end);
            } else if token.text == ";" {
                scan.declaration(&words(&code[start..at]));
                start = at + 1;
            } else if nesting(token.text) != 0 {
                let end = closing(&code, at).filter(|_| nesting(token.text) > 0);
                scan.is_partial |= end.is_none() || (token.text == "{" && at == start);
                at = end.unwrap_or(at);
            }
            at += 1;
        }
        scan
    }

    pub fn function(&self, name: &str) -> Option<&Function<'a>> {
        self.functions.iter().find(|function| function.name.text == name)
    }

    fn without_directives(&mut self, text: &'a str) -> Vec<Token<'a>> {
        let mut code = Vec::new();
        // How many conditionals are open inside an `#if 0`, counting itself.
        let mut disabled = 0;
        for token in tokens(text) {
            let Some(directive) = token.text.strip_prefix('#') else {
                code.extend((disabled == 0).then_some(token));
                continue;
            };
            let parts: Vec<Token> = tokens(directive).collect();
            match (disabled, &words(&parts)[..]) {
                (0, ["if", "0"]) | (1.., ["if" | "ifdef" | "ifndef", ..]) => disabled += 1,
                (1.., ["endif", ..]) | (1, ["else" | "elif", ..]) => disabled -= 1,
                (0, ["include", name, ..]) if name.starts_with('"') => {
                    self.includes.push(name.trim_matches('"'));
                }
                (0, ["define", name, body @ ..]) => {
                    self.macros.insert(name);
                    self.is_partial |= body.contains(&"{") && body.contains(&"return");
                    self.called.extend(body.windows(2).filter(|w| w[1] == "(").map(|w| w[0]));
                    if body.iter().all(|word| is_name(word) || *word == "*") {
                        self.aliases.insert(name, body.to_vec());
                    }
                }
                _ => {}
            }
        }
        code
    }

    fn declaration(&mut self, words: &[&'a str]) {
        let parts = split(words);
        // What all the declarators share, as `long` in `typedef long a, *b`.
        let first = parts.first().map_or(&[][..], Vec::as_slice);
        let is_shared = |word: &&str| is_name(word) && Some(*word) != declared_name(first);
        let shared: Words = first.iter().copied().skip(1).take_while(is_shared).collect();
        for (index, part) in parts.iter().enumerate() {
            let Some(name) = declared_name(part) else { continue };
            let is_function = part.windows(2).any(|pair| pair == [name, "("]);
            match words {
                ["typedef", "enum", ..] => drop(self.aliases.insert(name, vec!["int"])),
                ["typedef", ..] if part.last() == Some(&name) && !words.contains(&"{") => {
                    let own = part.iter().take(part.len() - 1);
                    let meaning = match index {
                        0 => own.skip(1).copied().collect(),
                        _ => shared.iter().chain(own).copied().collect(),
                    };
                    self.aliases.insert(name, meaning);
                }
                ["typedef" | "static", ..] => {}
                _ if is_function || words.contains(&"extern") => drop(self.declared.insert(name)),
                _ => drop(self.variables.insert(name)),
            }
        }
    }
}

/// The function whose name is at `at`, if there is one, and where it ends.
fn function_at<'a>(
    text: &str,
    code: &[Token<'a>],
    start: usize,
    at: usize,
) -> Option<(Function<'a>, usize)> {
    let name = *code.get(at).filter(|token| is_name(token.text))?;
    let close =
        closing(code, Some(at + 1).filter(|open| code.get(*open).is_some_and(|t| t.text == "("))?)?;
    let mut parameters = split(&words(&code[at + 2..close]));
    parameters.retain(|parameter| *parameter != ["void"]);
    let mut open = close + 1;
    if code.get(open)?.text != "{" {
        open += code[open..].iter().take(200).position(|token| token.text == "{")?;
        parameters = old_style(&parameters, words(&code[close + 1..open]).strip_suffix(&[";"])?)?;
    }
    // An unclosed body still shows what the student meant to define.
    let end = closing(code, open).unwrap_or(code.len() - 1);
    let line = text[..name.start].bytes().filter(|byte| *byte == b'\n').count() as u32 + 1;
    let (returns, body) = (words(&code[start..at]), code[open..=end].to_vec());
    Some((Function { name, line, returns, parameters, body }, end))
}

/// The parameters of `f(a, b) int a; char *b; {`, as a prototype would give them.
fn old_style<'a>(names: &[Words<'a>], declarations: &[&'a str]) -> Option<Vec<Words<'a>>> {
    let mut parameters = names.to_vec();
    for declaration in declarations.split(|word| *word == ";") {
        let mut base = Vec::new();
        for (index, part) in split(declaration).into_iter().enumerate() {
            let name = declared_name(&part)?;
            let position = names.iter().position(|parameter| *parameter == [name])?;
            parameters[position] = [&base[..], &part[..]].concat();
            if index == 0 {
                base = part.into_iter().take_while(|word| *word != name && *word != "*").collect();
            }
        }
    }
    Some(parameters)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn headers(text: &str) -> Vec<String> {
        let shown = |f: &Function| {
            let parameters: Vec<_> = f.parameters.iter().map(|p| p.join(" ")).collect();
            format!("{}|{}|{}|{}", f.line, f.returns.join(" "), f.name.text, parameters.join(","))
        };
        Scan::new(text).functions.iter().map(shown).collect()
    }

    #[test]
    fn finds_functions_that_a_grammar_would_not() {
        let text = "#define rep(i,n) for(i=0;i<n;i++)\nint t[]={1,2},g(int);\n\
            f(n){rep(i,n){\"}\";}}\nlong h(a,b) char *b, a; {}\n#if 0\nint dead() {\n#endif\n\
            /* int no() {} */ struct s { int x; } ; static char **k(void) { return '{'; }";
        assert_eq!(headers(text), ["3||f|n", "4|long|h|char a,char * b", "8|static char * *|k|"]);
    }

    #[test]
    fn survives_any_cut_of_a_file() {
        let text =
            "typedef struct { int (*f)(int); } é;\nint f(a) int a; { return ')'; }\n) } #if 0";
        for (end, _) in text.char_indices() {
            assert!(headers(&text[..end]).len() <= 1);
        }
    }
}

//! Finds a C file's definitions from its tokens alone.
//!
//! A grammar gives up on implicit `int`, old-style parameters and macros that stand for syntax,
//! all of which compilers accept. Brackets are enough to find the functions.

use crate::language::c_family::tokens::{
    Brackets, Token, Words, drop_attributes, is_name, nesting, split_at_commas, tokens, words,
};
use crate::language::source::Definition;
use std::collections::BTreeSet;

/// How many tokens may lie between an old-style function's `)` and its `{`.
const LONGEST_OLD_STYLE_LIST: usize = 200;

/// No type is spelled with more words.
const LONGEST_TYPE: usize = 99;

#[derive(Debug)]
pub struct ScannedFunction<'a> {
    pub name: Token<'a>,
    /// Of its name, from 1.
    pub line: u32,
    /// The words before the name, such as `static long long`.
    pub returns: Words<'a>,
    pub parameters: Vec<Words<'a>>,
    pub has_open_list: bool,
    /// From the opening brace to the closing one, or to the end of the file.
    pub body: Vec<Token<'a>>,
    pub is_closed: bool,
}

#[derive(Debug, Default)]
pub struct Scan<'a> {
    pub functions: Vec<ScannedFunction<'a>>,
    /// The functions that it declares with no body.
    pub prototypes: Vec<ScannedFunction<'a>>,
    /// The files that it includes between quotes.
    pub includes: Vec<&'a str>,
    /// Those between angle brackets.
    pub system_includes: Vec<&'a str>,
    /// Functions and variables that it announces without defining.
    pub declared: BTreeSet<&'a str>,
    pub variables: BTreeSet<&'a str>,
    pub macros: BTreeSet<&'a str>,
    pub called: BTreeSet<&'a str>,
    /// Whether a function may have been missed.
    pub is_partial: bool,
}

impl ScannedFunction<'_> {
    /// Such as `long f(char *s, int xs[])`.
    pub fn header(&self) -> String {
        let parameters: Vec<_> = self.parameters.iter().map(|words| words.join(" ")).collect();
        let name = [&self.returns[..], &[self.name.text]].concat().join(" ");
        let spaced = format!("{name}({})", parameters.join(", "));
        spaced.replace("* ", "*").replace(" [ ", "[").replace(" ]", "]")
    }
}

impl<'a> Scan<'a> {
    pub fn new(text: &'a str) -> Self {
        let mut scan = Self::default();
        let mut code = scan.read_directives(text);
        drop_attributes(&mut code);
        for pair in code.windows(2) {
            if is_name(pair[0].text) && pair[1].text == "(" {
                scan.called.insert(pair[0].text);
            }
        }
        scan.read_top_level(text, &code);
        scan
    }

    pub fn function(&self, name: &str) -> Option<&ScannedFunction<'a>> {
        self.functions.iter().find(|function| function.name.text == name)
    }

    pub fn definitions(&self) -> Vec<Definition> {
        self.functions.iter().map(|found| Definition::new(found.name.text, found.line)).collect()
    }

    /// Notes includes and macros, and gives the other tokens, less those inside an `#if 0`.
    fn read_directives(&mut self, text: &'a str) -> Vec<Token<'a>> {
        let mut code = Vec::new();
        // How many conditionals are open inside an `#if 0`, counting itself.
        let mut disabled = 0;
        for token in tokens(text) {
            let Some(directive) = token.text.strip_prefix('#') else {
                if disabled == 0 {
                    shorten_table(&mut code, token);
                    code.push(token);
                }
                continue;
            };
            let parts: Words = tokens(directive).map(|part| part.text).collect();
            match (disabled, &parts[..]) {
                (0, ["if", "0"]) | (1.., ["if" | "ifdef" | "ifndef", ..]) => disabled += 1,
                (1.., ["endif", ..]) | (1, ["else" | "elif", ..]) => disabled -= 1,
                (0, ["include", name, ..]) if name.starts_with('"') => {
                    self.includes.push(name.trim_matches('"'));
                }
                (0, ["include", "<", ..]) => {
                    self.system_includes.extend(directive.split(['<', '>']).nth(1));
                }
                (0, ["define", name, body @ ..]) => self.read_macro(name, body),
                _ => {}
            }
        }
        code
    }

    fn read_macro(&mut self, name: &'a str, body: &[&'a str]) {
        self.macros.insert(name);
        // It may expand to a whole function.
        self.is_partial |= body.contains(&"{") && body.contains(&"return");
        for pair in body.windows(2) {
            if pair[1] == "(" {
                self.called.insert(pair[0]);
            }
        }
    }

    fn read_top_level(&mut self, text: &str, code: &[Token<'a>]) {
        // Where the declaration or definition at hand began.
        let mut start = 0;
        let mut at = 0;
        let brackets = Brackets::of(code);
        let (mut line, mut counted_to) = (1, 0);
        while let Some(token) = code.get(at) {
            line += text[counted_to..token.start].matches('\n').count() as u32;
            counted_to = token.start;
            if let Some((function, end)) = function_at(code, &brackets, start, at, line) {
                self.functions.push(function);
                self.is_partial |=
                    (at + 2..end).any(|at| opens_inner_function(code, &brackets, at));
                at = end;
                start = end + 1;
            } else if let Some(prototype) = prototype_at(code, &brackets, start, at, line) {
                self.prototypes.push(prototype);
            } else if token.text == ";" {
                self.read_declaration(&words(&code[start..at]));
                start = at + 1;
            } else if nesting(token.text) != 0 {
                let end = brackets.closing(at);
                // A block that belongs to nothing is the body of a function that was not understood.
                let is_stray_block = token.text == "{" && at == start;
                self.is_partial |= end.is_none() || is_stray_block;
                at = end.unwrap_or(at);
            }
            at += 1;
        }
    }

    fn read_declaration(&mut self, words: &[&'a str]) {
        if words.contains(&"typedef") || words.first() == Some(&"static") {
            return;
        }
        let is_extern = words.contains(&"extern");
        for declarator in split_at_commas(words) {
            let Some(name) = declared_name(declarator) else { continue };
            let is_function = declarator.windows(2).any(|pair| pair == [name, "("]);
            if is_function || is_extern {
                self.declared.insert(name);
            } else {
                self.variables.insert(name);
            }
        }
    }
}

/// Drops the last value of a table as the next comes, so that a long one takes no room.
fn shorten_table(code: &mut Vec<Token>, next: Token) {
    let is_value = |token: &Token| token.text.starts_with(|c| matches!(c, '0'..='9' | '"' | '\''));
    if let [.., first, before, last, after] = &code[..]
        && [before.text, after.text] == [",", ","]
        && [first, last, &next].into_iter().all(is_value)
    {
        code.truncate(code.len() - 2);
    }
}

/// The name that one declarator introduces: the last before any size, value or parameters.
pub fn declared_name<'a>(words: &[&'a str]) -> Option<&'a str> {
    // In `struct { int x; } s` the name follows the braces; in `int t[] = { 1 }` it does not.
    let start = match words.iter().rposition(|word| *word == "}") {
        Some(brace) if !words.contains(&"=") => brace,
        _ => 0,
    };
    let mut name = None;
    // How deep it is in the brackets of a `typeof`.
    let mut depth = 0;
    for (at, &word) in words.iter().enumerate().skip(start) {
        if depth > 0 || (word == "(" && at > 0 && takes_brackets(words[at - 1])) {
            depth += nesting(word);
            continue;
        }
        // `(*` opens a pointer's name, as in `int (*compare)(int, int)`.
        let opens_parameters = word == "(" && words.get(at + 1) != Some(&"*");
        if opens_parameters || matches!(word, "[" | "=" | ")") {
            break;
        }
        if is_name(word) && !takes_brackets(word) {
            name = Some(word);
        }
    }
    name
}

/// Whether the word is part of a type, though brackets follow it as they do a function's name.
fn takes_brackets(word: &str) -> bool {
    matches!(
        word,
        "typeof"
            | "typeof_unqual"
            | "__typeof"
            | "__typeof__"
            | "__attribute__"
            | "_Atomic"
            | "_Alignas"
    )
}

/// A function with no body, if a name and a list of parameters start at `at`, and the position of
/// the list's end. The name may be in brackets, which keep a macro of that name away.
fn header_at<'a>(
    code: &[Token<'a>],
    brackets: &Brackets,
    start: usize,
    at: usize,
    line: u32,
) -> Option<(ScannedFunction<'a>, usize)> {
    let (name, open) = match code.get(at..)? {
        [open, name, close, ..] if [open.text, close.text] == ["(", ")"] => (*name, at + 3),
        [name, ..] => (*name, at + 1),
        [] => return None,
    };
    if !is_name(name.text) || takes_brackets(name.text) || code.get(open)?.text != "(" {
        return None;
    }
    let close = brackets.closing(open)?;
    let list = words(&code[open + 1..close]);
    let mut parameters: Vec<Words> = split_at_commas(&list).map(<[_]>::to_vec).collect();
    parameters.retain(|parameter| *parameter != ["void"]);
    let returns = words(&code[start.max(at.saturating_sub(LONGEST_TYPE))..at]);
    let header = ScannedFunction {
        name,
        line,
        returns,
        parameters,
        has_open_list: list.is_empty(),
        body: Vec::new(),
        is_closed: false,
    };
    Some((header, close))
}

fn prototype_at<'a>(
    code: &[Token<'a>],
    brackets: &Brackets,
    start: usize,
    at: usize,
    line: u32,
) -> Option<ScannedFunction<'a>> {
    let (header, close) = header_at(code, brackets, start, at, line)?;
    let is_declared = matches!(code.get(close + 1)?.text, ";" | ",")
        && code[at].text != "("
        && !header.returns.iter().any(|word| matches!(*word, "typedef" | "static" | "="));
    is_declared.then_some(header)
}

/// The function whose name is at `at`, if there is one, and the position of its last token.
fn function_at<'a>(
    code: &[Token<'a>],
    brackets: &Brackets,
    start: usize,
    at: usize,
    line: u32,
) -> Option<(ScannedFunction<'a>, usize)> {
    let (mut function, close) = header_at(code, brackets, start, at, line)?;
    let mut open = close + 1;
    if code.get(open)?.text != "{" {
        let mut following = code[open..].iter().take(LONGEST_OLD_STYLE_LIST);
        open += following.position(|token| token.text == "{")?;
        let declarations = words(&code[close + 1..open]);
        let declarations = declarations.strip_suffix(&[";"])?;
        function.parameters = old_style_parameters(&function.parameters, declarations)?;
    }
    // An unclosed body still shows what the student meant to define.
    let closed_at = brackets.closing(open);
    let end = closed_at.unwrap_or(code.len() - 1);
    for parameter in &mut function.parameters {
        // An old-style parameter needs no type.
        if let [_] | ["*" | "register", _] = parameter[..] {
            parameter.insert(0, "int");
        }
    }
    function.body = code[open..=end].to_vec();
    function.is_closed = closed_at.is_some();
    Some((function, end))
}

/// Whether the name at `at` is that of a function inside another, which GCC allows.
fn opens_inner_function(code: &[Token], brackets: &Brackets, at: usize) -> bool {
    let Some([before, name, open]) = code.get(at - 1..=at + 1) else { return false };
    let is_word = |token: &Token| {
        is_name(token.text)
            && !matches!(token.text, "if" | "else" | "for" | "while" | "do" | "switch")
    };
    (is_word(before) || before.text == "*")
        && is_word(name)
        && open.text == "("
        && brackets
            .closing(at + 1)
            .and_then(|end| code.get(end + 1))
            .is_some_and(|next| next.text == "{")
}

/// The parameters of `f(a, b) int a; char *b; {`, as a prototype would give them.
fn old_style_parameters<'a>(
    names: &[Words<'a>],
    declarations: &[&'a str],
) -> Option<Vec<Words<'a>>> {
    let mut parameters = names.to_vec();
    for declaration in declarations.split(|word| *word == ";") {
        // What the first declarator lends to the others, as `char` in `char *b, a`.
        let mut base = Vec::new();
        for (index, declarator) in split_at_commas(declaration).enumerate() {
            let name = declared_name(declarator)?;
            let position = names.iter().position(|parameter| *parameter == [name])?;
            parameters[position] = match [&base[..], declarator].concat() {
                // Such a function is passed a `double`, whatever it says.
                words if words == ["float", name] => vec!["double", name],
                words => words,
            };
            if index == 0 {
                base.extend(declarator.iter().take_while(|word| ![name, "*"].contains(word)));
            }
        }
    }
    Some(parameters)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn headers(text: &str) -> Vec<String> {
        let shown = |f: &ScannedFunction| {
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
        assert_eq!(
            headers(text),
            ["3||f|int n", "4|long|h|char a,char * b", "8|static char * *|k|"]
        );
    }

    #[test]
    fn attributes_are_no_part_of_a_header() {
        let text = "[[nodiscard]] int f(int n __attribute__((unused))) [[reproducible]] {}";
        assert_eq!(headers(text), ["1|int|f|int n"]);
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

//! Code as a row of tokens: what it names, and what stands beside each name or sign.
//!
//! It serves for a scenario's steps, which are no whole program and have no sound tree, and for the
//! little that the rules need to know of types.

use super::tokens::tokens;
use super::tree::{line_of, text_of};
use std::ops::Range;
use tree_sitter::Node;

/// No more of a type is read than this many tokens.
const LONGEST_TYPE: usize = 24;
const MEMBER_MARKS: [&str; 3] = [".", "->", "::"];
/// What may stand between a variable and its type.
const TYPE_MARKS: [&str; 6] = ["&", "&&", "*", "mut", "dyn", "new"];
/// The libraries' containers that are written in lower case.
const CONTAINERS: [&str; 8] =
    ["list", "set", "dict", "deque", "defaultdict", "string", "str", "vec"];

const PRIMITIVES: [&str; 7] = ["int", "long", "double", "float", "bool", "boolean", "size_t"];

#[derive(Default)]
pub struct Phrases<'a> {
    tokens: Vec<PhraseToken<'a>>,
}

struct PhraseToken<'a> {
    /// Empty for what is inside a string.
    text: &'a str,
    start: usize,
    line: u32,
    is_name: bool,
    /// For a bracket, the position of its other half.
    partner: Option<usize>,
}

/// One place where a name is written.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct WrittenName<'a> {
    pub name: &'a str,
    /// For a member, the token before its dot or the like.
    pub owner: Option<&'a str>,
    pub is_called: bool,
    /// `None` where they cannot be counted.
    pub arguments: Option<usize>,
    /// It is given a value here, as a variable is.
    pub is_assigned: bool,
}

/// A variable, where the code shows its type.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct TypedName<'a> {
    pub name: &'a str,
    /// The type's own name and then those of its arguments. Empty for a literal.
    pub type_names: Vec<&'a str>,
    is_pointer: bool,
}

impl<'a> TypedName<'a> {
    /// The type whose operators it has.
    pub fn object_type(&self) -> Option<&'a str> {
        self.type_names.first().copied().filter(|_| !self.is_pointer)
    }
}

impl<'a> Phrases<'a> {
    pub(super) fn read(root: Node, text: &'a str) -> Self {
        let (mut all, mut open) = (Vec::<PhraseToken>::new(), Vec::new());
        for node in tokens(root) {
            let is_quoted = ["string", "char"].iter().any(|word| node.kind().contains(word));
            let text = if is_quoted { "" } else { text_of(node, text) };
            let partner = if matches!(text, ")" | "]" | "}") { open.pop() } else { None };
            if let Some(opening) = partner {
                let closing = all.len();
                let opening: &mut PhraseToken = &mut all[opening];
                opening.partner = Some(closing);
            } else if matches!(text, "(" | "[" | "{") {
                open.push(all.len());
            }
            let is_name = node.kind().ends_with("identifier") || node.kind() == "symbol";
            let (start, line) = (node.start_byte(), line_of(node));
            all.push(PhraseToken { text, start, line, is_name, partner });
        }
        Self { tokens: all }
    }

    /// Empty outside the code.
    fn text(&self, at: usize) -> &'a str {
        self.tokens.get(at).map_or("", |token| token.text)
    }

    fn before(&self, at: usize) -> &'a str {
        self.text(at.wrapping_sub(1))
    }

    fn is_name(&self, at: usize) -> bool {
        self.tokens.get(at).is_some_and(|token| token.is_name)
    }

    fn positions(&self, bytes: &Range<usize>) -> Range<usize> {
        let first_from = |byte| self.tokens.partition_point(|token| token.start < byte);
        first_from(bytes.start)..first_from(bytes.end)
    }

    pub fn words_in(&self, bytes: &Range<usize>) -> impl Iterator<Item = &'a str> {
        self.positions(bytes).map(|at| self.text(at))
    }

    pub fn names(&self) -> impl Iterator<Item = WrittenName<'a>> {
        let is_word = |at: &usize| {
            self.is_name(*at) || self.text(*at).starts_with(|c: char| c.is_alphabetic())
        };
        (0..self.tokens.len()).filter(is_word).map(|at| {
            let opening = self.after_type_arguments(at + 1);
            let is_called = self.text(opening) == "(";
            WrittenName {
                name: self.text(at),
                owner: MEMBER_MARKS
                    .contains(&self.before(at))
                    .then(|| self.text(at.wrapping_sub(2))),
                is_called,
                arguments: self.arguments_from(opening).filter(|_| is_called),
                is_assigned: self.text(at + 1) == "=" || self.before(at) == "for",
            }
        })
    }

    /// The variable of `(define name ...)`.
    pub fn defined_name(&self) -> Option<&'a str> {
        (self.text(1) == "define" && self.is_name(2)).then(|| self.text(2))
    }

    /// The position that follows `<...>`, if that stands at `at`.
    fn after_type_arguments(&self, at: usize) -> usize {
        let mut depth = 0;
        for inner in at..at + LONGEST_TYPE {
            match self.text(inner) {
                "<" => depth += 1,
                _ if depth <= 0 => break,
                ">" => depth -= 1,
                ">>" => depth -= 2,
                ";" | "=" | "(" | ")" | "&&" | "||" => break,
                _ => {}
            }
            if depth == 0 {
                return inner + 1;
            }
        }
        at
    }

    fn arguments_from(&self, opening: usize) -> Option<usize> {
        let closing = self.tokens.get(opening)?.partner?;
        let (mut commas, mut at) = (0, opening + 1);
        while at < closing {
            commas += usize::from(self.text(at) == ",");
            let end = self.tokens[at].partner.unwrap_or(at).max(at);
            at = self.after_type_arguments(end + 1);
        }
        Some(commas + usize::from(closing > opening + 1))
    }

    /// The word before the dot in the call that has these bytes: `items` for `a.items.size()`, and
    /// `super` for `super().size()`.
    pub fn receiver(&self, call: &Range<usize>) -> Option<&'a str> {
        let last = self.positions(call).next_back()?;
        let name = self.tokens[last].partner.map_or(Some(last), |open| open.checked_sub(1))?;
        let receiver = name.checked_sub(2).filter(|_| MEMBER_MARKS.contains(&self.before(name)))?;
        match self.tokens[receiver].partner {
            Some(opening) => Some(self.before(opening)).filter(|word| *word == "super"),
            None => Some(self.text(receiver)),
        }
    }

    pub fn typed_names(&self, is_class: impl Fn(&str) -> bool) -> Vec<TypedName<'a>> {
        let is_type = |word: &str| {
            word.starts_with(char::is_uppercase) || is_class(word) || CONTAINERS.contains(&word)
        };
        let mut found = Vec::new();
        // A type's name may stand before a colon too, in a class's heading.
        for at in (0..self.tokens.len()).filter(|at| self.is_name(*at) && !is_class(self.text(*at)))
        {
            let has_arguments = self.before(at).ends_with('>');
            let before = match self.before(at) {
                word if PRIMITIVES.contains(&word) => Some(vec![word]),
                _ => self
                    .type_before(at)
                    .filter(|it| has_arguments || it.len() > 1 || is_type(it[0])),
            };
            let after =
                || self.type_after(at).filter(|names| names.first().is_none_or(|it| is_type(it)));
            if let Some(type_names) = before.or_else(after) {
                let is_pointer = self.before(at) == "*";
                found.push(TypedName { name: self.text(at), type_names, is_pointer });
            }
        }
        found
    }

    /// As in `List<Node> children;`.
    fn type_before(&self, at: usize) -> Option<Vec<&'a str>> {
        if !matches!(self.text(at + 1), ";" | "=" | "," | ")" | ":" | "{") && !self.is_made(at) {
            return None;
        }
        let near = at.saturating_sub(LONGEST_TYPE)..at;
        let end = near.clone().rfind(|&own| !TYPE_MARKS[..3].contains(&self.text(own)))? + 1;
        let opens = |&own: &usize| self.is_name(own) && self.after_type_arguments(own + 1) == end;
        let start = (near.start..end).rfind(opens)?;
        (self.tokens[start].line == self.tokens[at].line).then(|| self.names_in(start..end))
    }

    /// As `half` is in `Fraction half(1, 2);`.
    fn is_made(&self, at: usize) -> bool {
        let closing = self.tokens.get(at + 1).and_then(|opening| opening.partner);
        self.text(at + 1) == "(" && closing.is_some_and(|end| self.text(end + 1) == ";")
    }

    /// As in `children: Vec<Node>`, `left = Node(3)` or `children = []`.
    fn type_after(&self, at: usize) -> Option<Vec<&'a str>> {
        let is_value = self.text(at + 1) == "=";
        let mut start = at + 2;
        while TYPE_MARKS.contains(&self.text(start)) && start < at + LONGEST_TYPE {
            start += 1;
        }
        let is_on_line = self.tokens.get(start)?.line == self.tokens[at].line;
        if !is_on_line || !(is_value || self.text(at + 1) == ":") {
            return None;
        }
        if !self.is_name(start) {
            let is_literal = matches!(self.text(start), "[" | "{" | "\"" | "")
                || self.text(start).starts_with(|c: char| c.is_ascii_digit());
            return (is_value && is_literal).then(Vec::new);
        }
        // A module's name may stand before the type's.
        while MEMBER_MARKS.contains(&self.text(start + 1))
            && self.text(start).starts_with(char::is_lowercase)
            && start < at + LONGEST_TYPE
        {
            start += 2;
        }
        let end = match self.tokens.get(start + 1).and_then(|next| next.partner) {
            Some(closing) if self.text(start + 1) == "[" => closing.min(start + LONGEST_TYPE),
            _ => self.after_type_arguments(start + 1),
        };
        let is_made = matches!(self.text(end), "(" | "::" | "{" | "!");
        Some(self.names_in(start..end)).filter(|names| !names.is_empty() && (is_made || !is_value))
    }

    fn names_in(&self, positions: Range<usize>) -> Vec<&'a str> {
        positions.filter(|at| self.is_name(*at)).map(|at| self.text(at)).collect()
    }

    /// The operators beside an object as a whole, and the words that come shortly before one: `+`
    /// for `a + b` and `len` for `len(a)`, but neither for `len(a.items) + 1`. Each is given with
    /// the word that stands for the object.
    pub fn signs_on_objects(
        &self,
        bytes: &Range<usize>,
        is_object: impl Fn(&'a str) -> bool,
    ) -> Vec<(&'a str, &'a str)> {
        let is_word = |text: &str| text.starts_with(char::is_alphabetic);
        let mut signs = Vec::new();
        for at in self.positions(bytes).filter(|at| is_object(self.text(*at))) {
            let object = self.text(at);
            let mut after = self.after_type_arguments(at + 1);
            let follows_type = is_word(self.before(at)) || matches!(self.before(at), ">" | "&");
            if follows_type && (self.text(after) == "=" || self.is_made(at)) {
                continue;
            }
            if self.text(after) == "(" {
                signs.extend(object.starts_with(char::is_lowercase).then_some(("(", object)));
                after = self.tokens[after].partner.unwrap_or(after) + 1;
            }
            if MEMBER_MARKS.contains(&self.text(after)) {
                signs.extend((self.text(after) == "->").then_some(("->", object)));
                continue;
            }
            let is_type = self.is_name(after + usize::from(matches!(self.text(after), "*" | "&")))
                && object.starts_with(char::is_uppercase)
                && self.text(after - 1) != ")"
                && self.tokens[after].line == self.tokens[at].line;
            if is_type {
                continue;
            }
            let before = Some(self.before(at)).filter(|sign| !matches!(*sign, "(" | "["));
            let is_near = |own: &usize| {
                self.tokens[*own].line == self.tokens[at].line && self.text(*own) != ";"
            };
            let near = (at.saturating_sub(LONGEST_TYPE)..at).rev().take_while(is_near);
            let words = near.map(|own| self.text(own)).filter(|text| is_word(text));
            let all = before.into_iter().chain([self.text(after)]).chain(words);
            signs.extend(all.map(|sign| (sign, object)));
        }
        signs
    }
}

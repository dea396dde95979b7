//! Walks a tree once, with no recursion, and lists its lexemes.

use super::grammar::Syntax;
use super::lexemes::{
    CodeUnit, LexedFile, LexedStatement, Lexeme, LexemeKind, NodeRole, VariableWrite, spelling_of,
};
use super::mutation::{MAIN, Runs};
use super::tree::text_of;
use lazy_regex::regex;
use std::ops::Range;
use tree_sitter::{Node, Tree, TreeCursor};

const JUMPS: [&str; 5] = ["return", "break", "continue", "throw", "raise"];
/// They too decide where a run goes.
const OTHER_FLOW: [&str; 6] = ["yield", "await", "goto", "try", "case", "labeled"];

/// A node that has been entered and not yet left.
#[derive(Clone, Copy)]
struct OpenNode<'t> {
    node: Node<'t>,
    unit: u32,
    statement: u32,
    never_runs: bool,
    /// One of its statements has jumped away, so that the next cannot run.
    has_jumped: bool,
    is_in_write: bool,
    /// It is the last of [`LexedFile::writes`].
    is_write: bool,
}

struct LexemeReader<'a> {
    syntax: &'a Syntax,
    text: &'a str,
    file: LexedFile,
}

pub fn read_lexemes(syntax: &Syntax, tree: &Tree, text: &str) -> LexedFile {
    let statements = vec![LexedStatement { parent: 0, is_needed: true }];
    let file = LexedFile { units: vec![CodeUnit::default()], statements, ..LexedFile::default() };
    let mut reader = LexemeReader { syntax, text, file };
    let mut cursor = tree.walk();
    let mut open = vec![OpenNode {
        node: cursor.node(),
        unit: 0,
        statement: 0,
        never_runs: false,
        has_jumped: false,
        is_in_write: false,
        is_write: false,
    }];
    let mut has_next = cursor.goto_first_child();
    while let Some(parent) = open.last_mut() {
        if !has_next {
            if parent.is_write
                && let Some(write) = reader.file.writes.last_mut()
            {
                write.lexemes.end = reader.file.lexemes.len();
            }
            open.pop();
            has_next = cursor.goto_parent() && cursor.goto_next_sibling();
        } else if let Some(entered) = reader.visit(&cursor, parent)
            && cursor.goto_first_child()
        {
            open.push(entered);
        } else {
            has_next = cursor.goto_next_sibling();
        }
    }
    reader.file
}

impl LexemeReader<'_> {
    /// `None` if there is no more to be read of the node.
    fn visit<'t>(
        &mut self,
        cursor: &TreeCursor<'t>,
        parent: &mut OpenNode<'t>,
    ) -> Option<OpenNode<'t>> {
        let node = cursor.node();
        let mut own = OpenNode { node, has_jumped: false, is_write: false, ..*parent };
        let role = (self.syntax.copying.role)(node, parent.node, self.text);
        if node.is_named() {
            own.never_runs |= follows_jump(node, parent);
            self.note_statement(&role, parent.node, &mut own);
        }
        let bytes = node.byte_range();
        match role {
            NodeRole::Ignored => {}
            NodeRole::Comment => self.file.comments.push(bytes),
            NodeRole::Atom(kind) => {
                let word = text_of(node, self.text);
                if kind == LexemeKind::Name && introduces_name(parent.node, cursor) {
                    self.file.chosen_names.push(spelling_of(word));
                }
                self.add(kind, word, bytes, &own);
            }
            NodeRole::Synonym(word) => self.add(LexemeKind::Fixed, word, bytes, &own),
            NodeRole::Unsplit => self.split(&own),
            _ if node.child_count() == 0 && node.is_error() => self.split(&own),
            _ if node.child_count() == 0 => {
                self.add(LexemeKind::Fixed, text_of(node, self.text), bytes, &own);
            }
            role => return Some(self.enter(role, own)),
        }
        None
    }

    fn note_statement(&mut self, role: &NodeRole, parent: Node, own: &mut OpenNode) {
        let kind = own.node.kind();
        let is_definition = matches!(role, NodeRole::Function | NodeRole::Class);
        let is_plain = (kind.ends_with("_statement") && kind != "compound_statement")
            || (kind.ends_with("declaration") && !kind.contains("parameter"))
            || kind == "preproc_ifdef";
        // Anything else in a block is its value.
        let is_value =
            parent.kind() == "block" && !matches!(role, NodeRole::Comment | NodeRole::Ignored);
        let statements = &mut self.file.statements;
        if is_definition || is_plain || is_value {
            let parent = std::mem::replace(&mut own.statement, statements.len() as u32);
            statements.push(LexedStatement { parent, is_needed: is_definition || !is_plain });
        }
        if own.node.is_error() || is_one_of(kind, &JUMPS) || is_one_of(kind, &OTHER_FLOW) {
            statements[own.statement as usize].is_needed = true;
        }
    }

    fn enter<'t>(&mut self, role: NodeRole, mut own: OpenNode<'t>) -> OpenNode<'t> {
        match role {
            NodeRole::NeverRuns => own.never_runs = true,
            NodeRole::Write { name, declares } if !own.is_in_write => {
                let (name, start) = (spelling_of(name), self.file.lexemes.len());
                self.file.chosen_names.push(name);
                self.file.writes.push(VariableWrite { name, declares, lexemes: start..start });
                (own.is_in_write, own.is_write) = (true, true);
            }
            NodeRole::Function | NodeRole::Class
                if !self.file.units[own.unit as usize].is_function =>
            {
                let is_function = matches!(role, NodeRole::Function);
                let runs = is_function.then(|| (self.syntax.mutation.runs)(own.node, self.text));
                let called_by = match runs {
                    Some(Runs::WhenNamed(name)) if name != MAIN => Some(spelling_of(name)),
                    _ => None,
                };
                self.file.chosen_names.extend(called_by);
                own.unit = self.file.units.len() as u32;
                self.file.units.push(CodeUnit { is_function, called_by });
            }
            _ => {}
        }
        own
    }

    fn add(&mut self, kind: LexemeKind, word: &str, bytes: Range<usize>, place: &OpenNode) {
        // The parser made it up, to get past a mistake.
        if bytes.is_empty() {
            return;
        }
        let spelling = match kind {
            // A string that spells a name is no use of it.
            LexemeKind::Text => !spelling_of(word.trim_matches(['"', '\''])),
            _ => spelling_of(word),
        };
        self.file.lexemes.push(Lexeme {
            shape: if kind == LexemeKind::Fixed { spelling } else { kind as u32 },
            spelling,
            kind,
            bytes: bytes.start as u32..bytes.end as u32,
            unit: place.unit,
            statement: place.statement,
            never_runs: place.never_runs,
        });
    }

    /// Cuts text that the grammar did not into words and marks.
    fn split(&mut self, place: &OpenNode) {
        let offset = place.node.start_byte();
        let pieces = regex!(r#"//.*|"(?:\\.|[^"\\\n])*"?|\w+|[^\s\\{};,]"#);
        for piece in pieces.find_iter(text_of(place.node, self.text)) {
            let bytes = offset + piece.start()..offset + piece.end();
            let kind = match piece.as_str().chars().next().unwrap_or_default() {
                '/' if piece.len() > 1 => {
                    self.file.comments.push(bytes);
                    continue;
                }
                '"' => LexemeKind::Text,
                '0'..='9' => LexemeKind::Number,
                first if first.is_alphabetic() || first == '_' => LexemeKind::Name,
                _ => LexemeKind::Fixed,
            };
            self.add(kind, piece.as_str(), bytes, place);
        }
    }
}

/// Whether the name at the cursor is one that `parent` declares.
fn introduces_name(parent: Node, cursor: &TreeCursor) -> bool {
    match (parent.kind(), cursor.field_name()) {
        (_, Some("declarator" | "pattern")) | ("for_statement", Some("left")) => true,
        ("parameters" | "typed_parameter" | "pattern_list" | "tuple_pattern", None) => true,
        (kind, Some("name")) => regex!("declara|definition|parameter|_item|_for_").is_match(kind),
        _ => false,
    }
}

/// Whether an earlier statement of the same block always leaves it. A block with a mistake in it
/// may have swallowed what comes after it, so nothing is said of that.
fn follows_jump(statement: Node, block: &mut OpenNode) -> bool {
    let kind = statement.kind();
    if block.has_jumped {
        let is_way_in = kind.contains("label") || kind.contains("case") || kind.contains("preproc");
        block.has_jumped = !is_way_in;
        return !is_way_in;
    }
    let inner = statement.named_child(0).filter(|_| kind == "expression_statement");
    block.has_jumped = is_one_of(inner.unwrap_or(statement).kind(), &JUMPS)
        && matches!(block.node.kind(), "block" | "compound_statement")
        && !block.node.has_error();
    false
}

/// As `return_statement` and `return_expression` are of `return`.
fn is_one_of(kind: &str, keywords: &[&str]) -> bool {
    keywords.contains(&kind.split('_').next().unwrap_or(kind))
}

//! What one file says, in terms that all languages share.

use super::{children, descendants, line_of, text_of};
use std::collections::BTreeSet;
use tree_sitter::{Node, Tree};

#[derive(Debug, Default)]
pub struct Facts {
    /// The first is the file itself.
    pub scopes: Vec<Scope>,
    pub imports: Vec<Import>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Kind {
    #[default]
    File,
    Function,
    /// A class, or a Rust type or `impl`.
    Class,
    /// A module written inside a file.
    Module,
    /// A constant, field or global variable, with its initialiser.
    Value,
}

#[derive(Debug, Default)]
pub struct Scope {
    pub kind: Kind,
    pub name: String,
    pub line: u32,
    pub parent: Option<usize>,
    /// Known only where overloads are told apart by it.
    pub arity: Option<usize>,
    pub locals: BTreeSet<String>,
    pub uses: Vec<Use>,
    /// The names that its Python lambdas call, which happens at some later time.
    pub in_lambdas: BTreeSet<String>,
    /// Each loop in words, and its line.
    pub loops: Vec<(String, u32)>,
    /// The first line of it that could not be parsed.
    pub broken: Option<u32>,
}

#[derive(Debug, Clone)]
pub struct Use {
    /// `a.b.c` or `a::b::c`. An empty first part stands for any other expression.
    pub path: Vec<String>,
    pub called: bool,
    pub arguments: Option<usize>,
    pub line: u32,
}

#[derive(Debug, Clone)]
pub struct Import {
    pub path: Vec<String>,
    /// The name that it brings in and the path that this stands for, or `None` for every name.
    pub binds: Option<(String, Vec<String>)>,
    pub scope: usize,
    pub line: u32,
}

/// Reads one node, and queues whichever of its parts still need reading.
type Read = for<'t> fn(&mut Reader<'t>, Node<'t>);

impl Facts {
    pub(super) fn gather<'t>(tree: Option<&'t Tree>, text: &'t str, read: Read) -> Self {
        let file = Scope { broken: tree.is_none().then_some(1), ..Scope::default() };
        let facts = Self { scopes: vec![file], imports: Vec::new() };
        let mut reader = Reader { text, facts, scope: 0, queue: Vec::new(), spans: Vec::new() };
        let Some(root) = tree.map(Tree::root_node) else { return reader.facts };
        reader.queue(root);
        while let Some((node, scope)) = reader.queue.pop() {
            let queued = reader.queue.len();
            reader.scope = scope;
            read(&mut reader, node);
            reader.queue[queued..].reverse();
        }
        if root.has_error() {
            reader.mark_errors(root);
        }
        reader.facts
    }

    /// The functions that are not inside another function.
    pub fn functions(&self) -> impl Iterator<Item = &Scope> {
        let outer = |index: usize| self.scopes[index].kind != Kind::Function;
        let scopes = self.scopes.iter();
        scopes.filter(move |scope| scope.kind == Kind::Function && scope.parent.is_some_and(outer))
    }
}

pub(super) struct Reader<'t> {
    text: &'t str,
    facts: Facts,
    scope: usize,
    queue: Vec<(Node<'t>, usize)>,
    /// The bytes of each scope after the first.
    spans: Vec<std::ops::Range<usize>>,
}

impl<'t> Reader<'t> {
    pub fn text(&self, node: Node) -> &'t str {
        text_of(node, self.text)
    }

    pub fn field(&self, node: Node, name: &str) -> &'t str {
        node.child_by_field_name(name).map_or("", |child| self.text(child))
    }

    pub fn current(&mut self) -> &mut Scope {
        &mut self.facts.scopes[self.scope]
    }

    pub fn in_function(&self) -> bool {
        matches!(self.facts.scopes[self.scope].kind, Kind::Function | Kind::Value)
    }

    pub fn queue(&mut self, node: Node<'t>) {
        self.queue.push((node, self.scope));
    }

    pub fn queue_fields(&mut self, node: Node<'t>, names: &[&str]) {
        for child in names.iter().filter_map(|name| node.child_by_field_name(name)) {
            self.queue(child);
        }
    }

    pub fn queue_children(&mut self, node: Node<'t>) {
        children(node).into_iter().for_each(|child| self.queue(child));
    }

    /// Opens a scope, which holds all that is noted or queued until this node has been read.
    pub fn define(&mut self, kind: Kind, name: &str, node: Node) {
        let (name, parent) = (name.to_owned(), Some(self.scope));
        self.scope = self.facts.scopes.len();
        self.spans.push(node.byte_range());
        self.facts.scopes.push(Scope {
            kind,
            name,
            line: line_of(node),
            parent,
            ..Scope::default()
        });
    }

    pub fn bind(&mut self, name: &str) {
        self.current().locals.insert(name.to_owned());
    }

    /// Takes every name in a pattern for a local variable.
    pub fn bind_all(&mut self, pattern: Option<Node>) {
        for node in pattern.into_iter().flat_map(descendants) {
            if matches!(node.kind(), "identifier" | "shorthand_field_identifier") {
                self.bind(self.text(node));
            }
        }
    }

    pub fn note(&mut self, path: Vec<String>, called: bool, node: Node) {
        self.current().uses.push(Use { path, called, arguments: None, line: line_of(node) });
    }

    pub fn mention(&mut self, node: Node) {
        self.note(vec![self.text(node).to_owned()], false, node);
    }

    pub fn note_loop(&mut self, what: &str, node: Node) {
        self.current().loops.push((what.to_owned(), line_of(node)));
    }

    /// Notes `a.b.c`, given the kind of such a node and the fields of its two sides.
    pub fn dotted(&mut self, mut node: Node<'t>, [kind, left, right]: [&str; 3]) -> Vec<String> {
        let mut path = Vec::new();
        while let Some(inner) = node.child_by_field_name(left).filter(|_| node.kind() == kind) {
            path.push(self.field(node, right).to_owned());
            node = inner;
        }
        if matches!(node.kind(), "identifier" | "self" | "this") {
            path.push(self.text(node).to_owned());
        } else {
            path.push(String::new());
            self.queue(node);
        }
        path.reverse();
        path
    }

    /// Notes an import that brings in its last part, or `alias`.
    pub fn import_as(&mut self, path: Vec<String>, alias: Option<&str>, node: Node) {
        let name = alias.or(path.last().map(String::as_str)).unwrap_or_default().to_owned();
        self.import(path.clone(), Some((name, path)), node);
    }

    pub fn import(&mut self, path: Vec<String>, binds: Option<(String, Vec<String>)>, node: Node) {
        self.facts.imports.push(Import { path, binds, scope: self.scope, line: line_of(node) });
    }

    fn mark_errors(&mut self, root: Node) {
        for node in descendants(root).filter(|node| node.is_error() || node.is_missing()) {
            let holds = |span: &std::ops::Range<usize>| {
                span.start <= node.start_byte() && node.end_byte() <= span.end
            };
            let scope = self.spans.iter().rposition(holds).map_or(0, |index| index + 1);
            self.facts.scopes[scope].broken.get_or_insert(line_of(node));
        }
    }
}

/// The names in `a.b`, `a::b` or `a/b`.
pub(super) fn parts(text: &str) -> Vec<String> {
    let names = text.split(['.', ':', '/']).map(str::trim).filter(|name| !name.is_empty());
    names.map(str::to_owned).collect()
}

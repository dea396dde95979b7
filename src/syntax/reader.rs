//! Walks a tree with a language's own function for reading a node, and collects the facts.

use super::facts::{Facts, Import, Loop, NameUse, Scope, ScopeKind};
use super::tree::{children, descendants, line_of, text_of};
use tree_sitter::{Node, Tree};

/// Reads one node, and queues whichever of its parts still need reading.
pub type ReadNode = for<'t> fn(&mut FactReader<'t>, Node<'t>);

/// A queue stands in for recursion, since a file may nest deeper than the stack could follow.
pub fn read_facts<'t>(tree: Option<&'t Tree>, text: &'t str, read: ReadNode) -> Facts {
    let file = Scope { broken: tree.is_none().then_some(1), ..Scope::default() };
    let facts = Facts { scopes: vec![file], imports: Vec::new() };
    let mut reader = FactReader { text, facts, scope: 0, queue: Vec::new(), spans: Vec::new() };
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

pub struct FactReader<'t> {
    text: &'t str,
    facts: Facts,
    scope: usize,
    queue: Vec<(Node<'t>, usize)>,
    /// The bytes of each scope after the first.
    spans: Vec<std::ops::Range<usize>>,
}

impl<'t> FactReader<'t> {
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
        matches!(self.facts.scopes[self.scope].kind, ScopeKind::Function | ScopeKind::Value)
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
    pub fn define(&mut self, kind: ScopeKind, name: &str, node: Node) {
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
        self.current().uses.push(NameUse { path, called, arguments: None, line: line_of(node) });
    }

    pub fn mention(&mut self, node: Node) {
        self.note(vec![self.text(node).to_owned()], false, node);
    }

    pub fn note_loop(&mut self, what: &str, node: Node) {
        self.current().loops.push(Loop { description: what.to_owned(), line: line_of(node) });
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
pub fn split_path(text: &str) -> Vec<String> {
    let names = text.split(['.', ':', '/']).map(str::trim).filter(|name| !name.is_empty());
    names.map(str::to_owned).collect()
}

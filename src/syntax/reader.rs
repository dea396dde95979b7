//! Walks a tree with a language's own function for reading a node, and collects the facts.

use super::budget::{BYTES_PER_STEP, ParseBudget, ParseLimit};
use super::design::{DeclaredField, FieldAccess};
use super::facts::{Facts, Import, Loop, NameUse, Scope, ScopeKind};
use super::tree::{children, descendants, line_of, text_of};
use std::cell::Cell;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use tree_sitter::{Node, Tree};

/// Looking at a node keeps nothing, so it costs less than a step of the parser's.
const NODES_PER_STEP: usize = 4;
const STEPS_PER_SCOPE: usize = 4;

/// Reads one node, and queues whichever of its parts still need reading.
pub type ReadNode = for<'t> fn(&mut FactReader<'t>, Node<'t>);

/// A queue stands in for recursion, since a file may nest deeper than the stack could follow.
pub fn read_facts<'t>(
    tree: &'t Tree,
    text: &'t str,
    read: ReadNode,
    budget: &mut ParseBudget,
) -> Result<Facts, ParseLimit> {
    let root = tree.root_node();
    let mut reader = FactReader {
        text,
        facts: Facts {
            scopes: vec![Scope { span: 0..text.len(), ..Scope::default() }],
            imports: Vec::new(),
        },
        scope: 0,
        hidden_lines: 0,
        queue: Vec::new(),
        marked: BTreeSet::new(),
        words_left: BTreeMap::new(),
        steps: Cell::new(0),
        allowed: budget.allowance(text),
    };
    reader.queue(root);
    while let Some((node, scope)) = reader.queue.pop().filter(|_| reader.spend(0)) {
        let queued = reader.queue.len();
        reader.scope = scope;
        read(&mut reader, node);
        reader.queue[queued..].reverse();
    }
    budget.spend(reader.steps.get());
    if !reader.spend(0) {
        return Err(ParseLimit::Steps);
    }
    if root.has_error() {
        reader.mark_errors(root);
    }
    Ok(reader.facts)
}

pub struct FactReader<'t> {
    text: &'t str,
    facts: Facts,
    scope: usize,
    /// Those at the top that the student's editor neither shows nor counts.
    pub hidden_lines: u32,
    queue: Vec<(Node<'t>, usize)>,
    /// The ids of nodes.
    marked: BTreeSet<usize>,
    words_left: BTreeMap<usize, Vec<&'t str>>,
    steps: Cell<usize>,
    allowed: usize,
}

impl<'t> FactReader<'t> {
    fn line_of(&self, node: Node) -> u32 {
        line_of(node).saturating_sub(self.hidden_lines).max(1)
    }

    /// Says whether reading may go on.
    fn spend(&self, steps: usize) -> bool {
        self.steps.set(self.steps.get() + steps);
        self.steps.get() <= self.allowed
    }

    /// Counts a copy of a path, and says whether reading may go on. A loop that copies one for
    /// each of a node's parts must ask.
    pub fn spend_on(&self, path: &[String]) -> bool {
        self.spend(path.iter().map(|name| 1 + name.len() / BYTES_PER_STEP).sum())
    }

    /// The node and all below it. It is counted, since nested nodes may each look at the same ones.
    pub fn walk(&self, node: Node<'t>) -> impl Iterator<Item = Node<'t>> + use<'t> {
        let may_go_on = self.spend(node.descendant_count() / NODES_PER_STEP);
        descendants(node).take_while(move |_| may_go_on)
    }

    /// Leaves word for when a node's own turn comes. Asking the tree for a node's parent or
    /// sibling would search it from the root.
    pub fn mark(&mut self, node: Node) {
        self.marked.insert(node.id());
    }

    pub fn is_marked(&self, node: Node) -> bool {
        self.marked.contains(&node.id())
    }

    /// As [`Self::mark`], for what stands before a node and tells of it.
    pub fn leave_words(&mut self, node: Node, words: Vec<&'t str>) {
        if !words.is_empty() {
            self.words_left.insert(node.id(), words);
        }
    }

    pub fn take_words(&mut self, node: Node) -> Vec<&'t str> {
        self.words_left.remove(&node.id()).unwrap_or_default()
    }

    pub fn text(&self, node: Node) -> &'t str {
        text_of(node, self.text)
    }

    pub fn whole_text(&self) -> &'t str {
        self.text
    }

    /// The scope at hand, for a node that opens several side by side to come back to.
    pub fn place(&self) -> usize {
        self.scope
    }

    pub fn return_to(&mut self, place: usize) {
        self.scope = place;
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
        self.steps.set(self.steps.get() + usize::from(node.child_count() > 0));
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
        self.spend(STEPS_PER_SCOPE + name.len() / BYTES_PER_STEP);
        let (name, parent) = (name.to_owned(), Some(self.scope));
        self.scope = self.facts.scopes.len();
        self.facts.scopes.push(Scope {
            kind,
            name,
            line: self.line_of(node),
            span: node.byte_range(),
            parent,
            ..Scope::default()
        });
    }

    /// The innermost class around what is being read.
    pub fn class(&mut self) -> Option<&mut Scope> {
        let mut index = self.scope;
        while self.facts.scopes[index].kind != ScopeKind::Class {
            index = self.facts.scopes[index].parent.filter(|_| self.spend(1))?;
        }
        Some(&mut self.facts.scopes[index])
    }

    pub fn note_field(&mut self, name: &str, access: FieldAccess, node: Node) {
        let field = DeclaredField { name: name.to_owned(), access, line: self.line_of(node) };
        if let Some(class) = self.class() {
            class.design.fields.push(field);
        }
    }

    /// Notes what the current scope inherits from, given as it is written.
    pub fn note_base(&mut self, written: &str) {
        let path = split_path(written.split(['<', '[', '(']).next().unwrap_or_default());
        if !path.is_empty() && self.spend_on(&path) {
            self.current().design.bases.push(path);
        }
    }

    /// Notes that the current method runs without being named. See [`Scope::implied_by`].
    pub fn imply(&mut self, signs: &[&str]) {
        self.current().implied_by = Some(signs.iter().map(|sign| (*sign).to_owned()).collect());
    }

    pub fn bind(&mut self, name: &str) {
        self.current().locals.insert(name.to_owned());
    }

    /// Takes every name in a pattern for a local variable.
    pub fn bind_all(&mut self, pattern: Option<Node<'t>>) {
        let Some(pattern) = pattern else { return };
        for node in self.walk(pattern) {
            if matches!(node.kind(), "identifier" | "shorthand_field_identifier") {
                self.bind(self.text(node));
            }
        }
    }

    pub fn note(&mut self, path: Vec<String>, called: bool, node: Node) {
        if self.spend_on(&path) {
            let (line, span) = (self.line_of(node), node.byte_range());
            self.current().uses.push(NameUse { path, called, arguments: None, line, span });
        }
    }

    pub fn mention(&mut self, node: Node) {
        self.note(vec![self.text(node).to_owned()], false, node);
    }

    pub fn note_loop(&mut self, what: &str, node: Node) {
        let source = ["right", "value"].into_iter().find_map(|name| node.child_by_field_name(name));
        self.note_loop_over(what, node, source);
    }

    pub fn note_loop_over(&mut self, what: &str, node: Node, source: Option<Node>) {
        if self.spend(1) {
            let line = self.line_of(node);
            self.current().loops.push(Loop {
                description: what.to_owned(),
                line,
                span: node.byte_range(),
                source: source.map(|source| source.byte_range()),
            });
        }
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
        if self.spend_on(&path) && binds.as_ref().is_none_or(|(_, path)| self.spend_on(path)) {
            let line = self.line_of(node);
            self.facts.imports.push(Import { path, binds, scope: self.scope, line });
        }
    }

    /// Gives each error to the innermost scope that holds it, in one sweep along the text.
    fn mark_errors(&mut self, root: Node) {
        let spans: Vec<_> = self.facts.scopes[1..].iter().map(|own| own.span.clone()).collect();
        let mut by_start: Vec<usize> = (0..spans.len()).collect();
        by_start.sort_by_key(|&index| (spans[index].start, Reverse(spans[index].end)));
        let mut unopened = by_start.into_iter().peekable();
        let mut open: Vec<usize> = Vec::new();
        for node in descendants(root).filter(|node| node.is_error() || node.is_missing()) {
            while let Some(next) = unopened.next_if(|&next| spans[next].start <= node.start_byte())
            {
                while open.pop_if(|last| spans[*last].end < spans[next].start).is_some() {}
                open.push(next);
            }
            while open.pop_if(|last| spans[*last].end < node.start_byte()).is_some() {}
            let holder = open.iter().rfind(|&&index| node.end_byte() <= spans[index].end);
            let scope = holder.map_or(0, |index| index + 1);
            let line = self.line_of(node);
            self.facts.scopes[scope].broken.get_or_insert(line);
        }
    }
}

/// The names in `a.b`, `a::b` or `a/b`.
pub fn split_path(text: &str) -> Vec<String> {
    let names = text.split(['.', ':', '/']).map(str::trim).filter(|name| !name.is_empty());
    names.map(str::to_owned).collect()
}

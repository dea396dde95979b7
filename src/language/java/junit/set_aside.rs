//! Takes out of a file of tests the least that makes each of the compiler's errors go away.
//!
//! A method keeps its name and annotations, so the framework still finds it, and its body becomes a
//! call that blocks whichever test gets there. What is removed outright makes errors of its uses,
//! which the next round sets aside in turn.

use super::declarations::{
    annotations_of, full_name, has_tests, members_of, name_of, with_replaced,
};
use super::fault::ErrorSite;
use super::losses::{BLOCK, Losses, LostPart};
use crate::language::java::compiler::JavacError;
use crate::language::java::inputs::JavaInput;
use crate::language::java::syntax::SYNTAX;
use crate::language::java::tokens::words_of;
use crate::syntax::{children, text_of};
use lazy_regex::regex_is_match;
use std::collections::{BTreeMap, BTreeSet};
use std::iter::successors;
use std::ops::Range;
use tree_sitter::Node;

const ANY_TYPE: &str = "java.lang.Object";

struct Surgery<'a, 'l> {
    file: &'a str,
    text: &'a str,
    /// As they were written.
    lines: Vec<&'a str>,
    losses: &'l mut Losses,
    changes: BTreeMap<(usize, usize), String>,
    /// Each declaration of fields, with where those of its variables start that are to go.
    fields: BTreeMap<usize, (Node<'a>, BTreeSet<usize>)>,
}

/// The text without what the `errors` are in.
pub fn without_errors(input: &JavaInput, errors: &[&JavacError], losses: &mut Losses) -> String {
    let text = &*input.file.text;
    let Some(tree) = SYNTAX.parse(text) else { return text.to_owned() };
    // javac counts in UTF-16.
    let bytes: Vec<usize> =
        text.char_indices().flat_map(|(at, it)| std::iter::repeat_n(at, it.len_utf16())).collect();
    let mut faults: Vec<ErrorSite> = (errors.iter())
        .filter_map(|error| Some(ErrorSite::at(tree.root_node(), *bytes.get(error.offset)?, error)))
        .collect();
    // What others depend on comes first, so that they take its reason.
    faults.sort_by_key(|fault| (!fault.classes.is_empty(), !fault.is_in("field_declaration")));
    let mut surgery = Surgery {
        file: &input.source.path,
        text,
        lines: input.source.text.lines().collect(),
        losses,
        changes: BTreeMap::new(),
        fields: BTreeMap::new(),
    };
    faults.iter().for_each(|fault| surgery.treat(fault));
    surgery.finish()
}

impl<'a> Surgery<'a, '_> {
    fn treat(&mut self, fault: &ErrorSite<'a>) {
        let Some(&member) = fault.path.first() else { return self.remove_class(fault) };
        match member.kind() {
            "import_declaration" => self.remove_import(fault, member),
            "field_declaration" | "constant_declaration" => {
                let variable = fault.path.get(1).filter(|it| it.kind() == "variable_declarator");
                self.remove_field(fault, member, variable.copied());
            }
            "block" => self.treat_body(fault, member),
            "static_initializer"
            | "method_declaration"
            | "constructor_declaration"
            | "compact_constructor_declaration" => match fault.path.get(1) {
                Some(body) if matches!(body.kind(), "block" | "constructor_body") => {
                    self.treat_body(fault, *body);
                }
                _ => self.treat_signature(fault, member),
            },
            _ => self.remove_class(fault),
        }
    }

    fn reason(&mut self, fault: &ErrorSite, scope: Node) -> usize {
        let line = self.lines.get(fault.error.line as usize - 1).copied().unwrap_or_default();
        let complaint = fault.complaint(scope, self.text);
        self.losses.reason_for(&complaint, self.file, [line, text_of(scope, self.text)])
    }

    fn replace(&mut self, span: Range<usize>, new: &str) {
        self.changes.entry((span.start, span.end)).or_insert_with(|| new.to_owned());
    }

    fn is_replaced(&self, node: Node) -> bool {
        self.changes.contains_key(&(node.start_byte(), node.end_byte()))
    }

    fn is_blocked(&self, body: Node) -> bool {
        regex_is_match!(
            r"^\{ ((this|super)\(.*; )?if \(true\) throw fairmark\.",
            text_of(body, self.text)
        )
    }

    fn remove_import(&mut self, fault: &ErrorSite, import: Node) {
        let words: Vec<&str> = words_of(text_of(import, self.text)).collect();
        let mut error = fault.error.clone();
        let class = words.iter().find(|word| word.starts_with(char::is_uppercase));
        if let Some(class) = class.filter(|_| error.message.starts_with("package ")) {
            error.message =
                format!("cannot find symbol\n symbol: class {class}\n{}", error.message);
        }
        let fault = ErrorSite { error: &error, classes: Vec::new(), path: Vec::new() };
        let reason = self.reason(&fault, import);
        if !text_of(import, self.text).contains('*') {
            self.losses.lose_name(words.last().unwrap_or(&""), reason);
        } else if words.contains(&"static") {
            self.losses.imports.insert(self.file.to_owned(), reason);
        }
        self.replace(import.byte_range(), "");
    }

    fn remove_class(&mut self, fault: &ErrorSite) {
        let Some(&class) = fault.classes.last().filter(|it| !self.is_replaced(**it)) else {
            return;
        };
        let reason = self.reason(fault, fault.path.first().copied().unwrap_or(class));
        self.losses.lose_name(name_of(class, self.text), reason);
        self.note_part(fault, None, reason, has_tests(class, self.text));
        self.replace(class.byte_range(), "");
    }

    fn note_part(
        &mut self,
        fault: &ErrorSite,
        method: Option<Node>,
        reason: usize,
        has_tests: bool,
    ) {
        let mut names = fault.classes.iter().chain(&method).map(|it| name_of(*it, self.text));
        let owner = full_name(self.text, names.next().unwrap_or_default());
        let path = names.map(str::to_owned).collect();
        self.losses.parts.push(LostPart { owner, path, reason, has_tests });
    }

    /// With no `variable`, all that it declares. A rule bears on tests that never name it.
    fn remove_field(&mut self, fault: &ErrorSite, field: Node<'a>, variable: Option<Node>) {
        if annotations_of(field, self.text)
            .any(|it| it.ends_with("Rule") || it == "RegisterExtension")
        {
            return self.remove_class(fault);
        }
        let reason = self.reason(fault, variable.unwrap_or(field));
        for own in variables_of(field).filter(|own| variable.is_none_or(|it| it == *own)) {
            self.losses.lose_name(name_of(own, self.text), reason);
            let entry = self.fields.entry(field.start_byte()).or_insert((field, BTreeSet::new()));
            entry.1.insert(own.start_byte());
        }
    }

    fn treat_signature(&mut self, fault: &ErrorSite<'a>, method: Node<'a>) {
        let body = method.child_by_field_name("body");
        let is_type = |kind: &str| kind.ends_with("type_identifier");
        if let Some(name) = fault.find(is_type).filter(|_| fault.is_in("throws")) {
            return self.replace(name.byte_range(), "java.lang.RuntimeException");
        }
        if let Some(annotation) = fault.find(|kind| kind.ends_with("annotation")) {
            let arguments = annotation.child_by_field_name("arguments");
            self.replace(arguments.unwrap_or(annotation).byte_range(), "");
        } else if let Some(name) =
            fault.find(is_type).filter(|it| text_of(*it, self.text) != ANY_TYPE)
        {
            let generic = name.parent().filter(|parent| parent.kind() == "generic_type");
            self.replace(generic.unwrap_or(name).byte_range(), ANY_TYPE);
        } else if body.is_some_and(|body| self.is_blocked(body)) {
            return self.replace(method.byte_range(), "");
        } else {
            // Without a method that overrides another, the class would quietly do something else.
            return self.remove_class(fault);
        }
        let reason = self.reason(fault, method);
        if !fault.is_in("modifiers") {
            self.losses.lose_name(name_of(method, self.text), reason);
        }
        self.note_part(fault, Some(method), reason, false);
        if let Some(body) = body.filter(|body| !self.is_blocked(*body)) {
            self.block(fault, body, reason);
        }
    }

    fn treat_body(&mut self, fault: &ErrorSite<'a>, body: Node<'a>) {
        if self.is_replaced(body) || self.spares_set_up(fault, body) {
            return;
        }
        if self.is_blocked(body) {
            return self.remove_class(fault);
        }
        let scope =
            fault.dynamic_test(self.text).filter(|it| !self.is_blocked(*it)).unwrap_or(body);
        if !self.is_replaced(scope) {
            let reason = self.reason(fault, scope);
            self.block(fault, scope, reason);
        }
    }

    /// An initialiser must be able to end, and a method must not seem to.
    fn block(&mut self, fault: &ErrorSite, body: Node, reason: usize) {
        let first = children(body)
            .first()
            .copied()
            .filter(|it| it.kind() == "explicit_constructor_invocation");
        let first = first.filter(|call| !fault.path.contains(call));
        let first = first.map(|it| text_of(it, self.text)).filter(|it| !it.contains('\n'));
        let first = first.map(|call| format!("{call} ")).unwrap_or_default();
        let is_method = body.parent().is_some_and(|it| it.kind() == "method_declaration");
        let last = if is_method { " else throw null;" } else { "" };
        self.replace(
            body.byte_range(),
            &format!("{{ {first}if (true) {BLOCK}({reason});{last} }}"),
        );
    }

    /// Every test shares the set-up, but needs only the fields that it uses. So a statement there
    /// that sets one field, or calls on something that is gone, goes by itself.
    fn spares_set_up(&mut self, fault: &ErrorSite<'a>, body: Node<'a>) -> bool {
        let Some(statement) = fault.statement_of_set_up(body, self.text) else { return false };
        let code = text_of(statement, self.text);
        let Some(subject) = words_of(code).find(|word| !matches!(*word, "this" | "if")) else {
            return false;
        };
        let is_assigned = regex_is_match!(r"^(this\s*\.\s*)?[\w$]+\s*=[^=]", code);
        // An outer class's field may be set in another way for its other tests.
        let fields = fault.classes.last().into_iter().flat_map(|class| members_of(*class));
        let mut variables = fields.flat_map(|it| variables_of(it).map(move |own| (it, own)));
        match variables.find(|(_, own)| name_of(*own, self.text) == subject) {
            Some((field, variable)) if is_assigned => {
                self.remove_field(fault, field, Some(variable))
            }
            _ if fault.error.unknown_name() == Some(subject) => {}
            _ => return false,
        }
        self.replace(statement.byte_range(), "");
        true
    }

    fn finish(mut self) -> String {
        for (field, lost) in std::mem::take(&mut self.fields).into_values() {
            if variables_of(field).count() == lost.len() {
                self.replace(field.byte_range(), "");
                continue;
            }
            let mut follows_kept = false;
            for variable in variables_of(field) {
                if !lost.contains(&variable.start_byte()) {
                    follows_kept = true;
                    continue;
                }
                let step = if follows_kept { Node::prev_sibling } else { Node::next_sibling };
                let comma = successors(Some(variable), step).find(|it| it.kind() == ",");
                comma.iter().chain([&variable]).for_each(|it| self.replace(it.byte_range(), ""));
            }
        }
        let changes = self.changes.into_iter().map(|((start, end), new)| (start..end, new));
        with_replaced(self.text, changes.collect())
    }
}

fn variables_of(field: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    children(field).into_iter().filter(|node| node.kind() == "variable_declarator")
}

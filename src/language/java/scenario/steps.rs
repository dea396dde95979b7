//! Writes a case's steps as the body of one method, with a report after each.

use crate::language::java::syntax::SYNTAX;
use crate::language::java::tokens::words_of;
use crate::language::script::{Script, ScriptStep};
use crate::syntax::{children, text_of};
use std::collections::{BTreeMap, BTreeSet};
use tree_sitter::Node;

const BEFORE_CODE: &str = "class Outer { void m() {\n";

pub struct WrittenStep {
    pub lines: String,
    /// A step with a syntax error can make javac complain of other cases too.
    pub parses: bool,
}

/// One step, as far as the code round it depends on it.
#[derive(Default)]
struct StepParts {
    statements: String,
    /// The expression that it ends in.
    value: Option<String>,
    /// Then it may have no value.
    is_call: bool,
    declared: Vec<String>,
    /// Those that have no initialiser.
    unassigned: Vec<String>,
    parses: bool,
}

/// `mend` is applied to each step's code first.
pub fn write_steps(script: &Script, mend: impl Fn(&str) -> String) -> Vec<WrittenStep> {
    let mut last_use = BTreeMap::new();
    for (position, step) in script.steps.iter().enumerate() {
        last_use.extend(words_of(&step.code).map(|word| (word, position)));
    }
    let mut unassigned = BTreeSet::new();
    let mut written = Vec::new();
    for (position, step) in script.steps.iter().enumerate() {
        let parts = StepParts::read(step, &mend(step.without_last_comment()));
        // After a `try`, javac no longer counts a variable as assigned.
        let assigned = words_of(&step.code).filter(|word| unassigned.contains(*word));
        let mut gives = assigned.chain(parts.declared.iter().map(String::as_str));
        let is_needed_later = gives.any(|name| last_use.get(name) > Some(&position));
        let lines = if is_needed_later && !step.keeps_no_names {
            parts.with_report(&parts.statements)
        } else {
            // javac refuses a report that it knows cannot be reached, as after a `throw`.
            let statements = match parts.value {
                Some(_) => parts.statements.clone(),
                None => format!("if (true) {{\n{}\n}}", parts.statements),
            };
            format!(
                "try {{\n{}\n}} catch (java.lang.Throwable fairmark$thrown) {{ \
                 fairmark.Steps.threw(fairmark$thrown); }}",
                parts.with_report(&statements)
            )
        };
        written.push(WrittenStep { lines, parses: parts.parses });
        unassigned.extend(parts.unassigned);
    }
    written
}

impl StepParts {
    /// An expression may end in `}`, as an array's does, and a declaration may lack its `;`.
    fn read(step: &ScriptStep, code: &str) -> Self {
        let as_written = if step.is_expression() { None } else { Self::parse(code, false) };
        as_written.or_else(|| Self::parse(&format!("{code};"), true)).unwrap_or_else(|| {
            if step.is_expression() {
                return Self { value: Some(code.to_owned()), ..Self::default() };
            }
            // It may be syntax that is newer than the grammar, and may declare anything.
            let declared = words_of(code).map(str::to_owned).collect();
            Self { statements: code.to_owned(), declared, ..Self::default() }
        })
    }

    fn parse(code: &str, may_have_value: bool) -> Option<Self> {
        let text = format!("{BEFORE_CODE}{code}\n}} }}");
        let tree = SYNTAX.parse(&text).filter(|tree| !tree.root_node().has_error())?;
        let class = tree.root_node().named_child(0)?.child_by_field_name("body")?;
        let statements = code_in(class.named_child(0)?.child_by_field_name("body")?);
        let mut parts = Self { statements: code.to_owned(), parses: true, ..Self::default() };
        for statement in &statements {
            parts.note_declarations(*statement, &text);
        }
        let last = statements.last().filter(|last| last.kind() == "expression_statement");
        if let Some(last) = last.filter(|_| may_have_value) {
            let value = *code_in(*last).first()?;
            parts.statements = text.get(BEFORE_CODE.len()..last.start_byte())?.to_owned();
            parts.value = Some(text_of(value, &text).to_owned());
            parts.is_call = value.kind() == "method_invocation";
        }
        Some(parts)
    }

    fn note_declarations(&mut self, statement: Node, text: &str) {
        if !statement.kind().ends_with("_declaration") {
            return;
        }
        let name = |node: Node| Some(text_of(node.child_by_field_name("name")?, text).to_owned());
        self.declared.extend(name(statement));
        for variable in
            children(statement).into_iter().filter(|it| it.kind() == "variable_declarator")
        {
            self.declared.extend(name(variable));
            if variable.child_by_field_name("value").is_none() {
                self.unassigned.extend(name(variable));
            }
        }
    }

    fn with_report(&self, statements: &str) -> String {
        let report = match &self.value {
            Some(call) if self.is_call => format!("{call}; fairmark.Steps.called();"),
            Some(value) => format!("fairmark.Steps.keep({value});\nfairmark.Steps.done();"),
            None => "fairmark.Steps.done();".to_owned(),
        };
        format!("{statements}\n{report}")
    }
}

fn code_in(node: Node<'_>) -> Vec<Node<'_>> {
    children(node).into_iter().filter(|child| child.is_named() && !child.is_extra()).collect()
}

//! Reads from a Racket syntax tree what each scope defines, binds, calls and requires. The tree has
//! only lists, so a form is known by its first word.

use super::saved_file;
use crate::syntax::{FactReader, ScopeKind, children};
use tree_sitter::Node;

pub(super) fn read<'t>(reader: &mut FactReader<'t>, node: Node<'t>) {
    match node.kind() {
        "program" => {
            let has_header = saved_file::split_header(reader.text(node)).header.is_some();
            reader.hidden_lines = if has_header { saved_file::HEADER_LINES } else { 0 };
            reader.queue_children(node);
        }
        "list" => form(reader, node),
        "symbol" => reader.mention(node),
        "quasiquote" => {
            for escape in reader.walk(node).filter(|part| part.kind().starts_with("unquote")) {
                reader.queue(escape);
            }
        }
        "quote" | "extension" => {}
        kind if kind.ends_with("comment") => {}
        _ => reader.queue_children(node),
    }
}

fn form<'t>(reader: &mut FactReader<'t>, node: Node<'t>) {
    let items = children(node);
    let Some((&head, rest)) = items.split_first() else { return };
    let word = if head.kind() == "symbol" { reader.text(head) } else { "" };
    let body = match (word, rest) {
        ("", _) => &items[..],
        ("quote", _) => &[],
        ("require", _) => return rest.iter().for_each(|wanted| require(reader, *wanted)),
        ("define" | "define/contract" | "define-syntax-rule", [header, body @ ..]) => {
            define(reader, node, *header, body.first());
            body
        }
        // Its constructor and accessors are named after it, which is how a scenario finds its file.
        ("struct" | "define-struct", [name, ..]) if name.kind() == "symbol" => {
            reader.note(vec![word.to_owned()], true, node);
            rest.iter().for_each(|part| reader.queue(*part));
            reader.define(ScopeKind::Class, reader.text(*name), node);
            &[]
        }
        ("lambda" | "λ", [parameters, body @ ..]) => {
            bind_symbols(reader, *parameters);
            body
        }
        // A named `let` defines a function and calls it at once.
        ("let", [name, clauses, body @ ..]) if name.kind() == "symbol" => {
            bind_clauses(reader, *clauses);
            reader.note(vec![reader.text(*name).to_owned()], true, node);
            reader.define(ScopeKind::Function, reader.text(*name), node);
            body
        }
        ("let" | "let*" | "letrec" | "let-values" | "let*-values", [clauses, body @ ..]) => {
            // Only there can a clause's function reach itself.
            if word == "letrec" {
                children(*clauses).into_iter().for_each(|clause| reader.mark(clause));
            }
            bind_clauses(reader, *clauses);
            body
        }
        (_, [clauses, body @ ..]) if is_loop(word) => {
            let source = (word != "do").then_some(*clauses);
            reader.note_loop_over(&format!("a {word} loop"), node, source);
            bind_clauses(reader, *clauses);
            body
        }
        ("match", [value, clauses @ ..]) => {
            reader.note(vec![word.to_owned()], true, node);
            reader.queue(*value);
            for clause in clauses {
                if let [pattern, body @ ..] = &children(*clause)[..] {
                    bind_pattern(reader, *pattern);
                    body.iter().for_each(|part| reader.queue(*part));
                }
            }
            &[]
        }
        _ if reader.is_marked(node) && head.kind() == "symbol" => {
            return clause(reader, node, head, rest);
        }
        _ => {
            reader.note(vec![word.to_owned()], true, node);
            rest
        }
    };
    body.iter().for_each(|part| reader.queue(*part));
}

fn is_loop(word: &str) -> bool {
    matches!(word.split('/').next(), Some("for" | "for*")) || word == "do"
}

fn is_lambda(reader: &FactReader, value: Option<&Node>) -> bool {
    let head = value.filter(|value| value.kind() == "list").and_then(|list| list.named_child(0));
    head.is_some_and(|head| matches!(reader.text(head), "lambda" | "λ" | "case-lambda"))
}

fn define<'t>(reader: &mut FactReader<'t>, node: Node<'t>, header: Node<'t>, value: Option<&Node>) {
    let mut symbols = reader.walk(header).filter(|part| part.kind() == "symbol");
    let name = symbols.next().map_or("", |name| reader.text(name));
    let is_function = header.kind() == "list" || is_lambda(reader, value);
    reader.define(if is_function { ScopeKind::Function } else { ScopeKind::Value }, name, node);
    symbols.for_each(|parameter| reader.bind(reader.text(parameter)));
}

fn bind_symbols<'t>(reader: &mut FactReader<'t>, names: Node<'t>) {
    let symbols = reader.walk(names).filter(|part| part.kind() == "symbol");
    symbols.for_each(|name| reader.bind(reader.text(name)));
}

/// A pattern's lists open with a constructor, which is not called, or with `?` or `app` and a
/// function, which is.
fn bind_pattern<'t>(reader: &mut FactReader<'t>, pattern: Node<'t>) {
    let mut waiting = vec![pattern];
    while let Some(part) = waiting.pop() {
        match (part.kind(), &children(part)[..]) {
            ("symbol", _) => reader.bind(reader.text(part)),
            ("quote", _) => {}
            ("list", [head, function, rest @ ..]) if matches!(reader.text(*head), "?" | "app") => {
                reader.queue(*function);
                waiting.extend(rest);
            }
            ("list", [head, rest @ ..]) if head.kind() == "symbol" => waiting.extend(rest),
            (_, parts) => waiting.extend(parts),
        }
    }
}

fn bind_clauses<'t>(reader: &mut FactReader<'t>, clauses: Node<'t>) {
    for clause in children(clauses) {
        match &children(clause)[..] {
            [_, value] if is_lambda(reader, Some(value)) && reader.is_marked(clause) => {
                reader.queue(clause);
            }
            [names, values @ ..] => {
                bind_symbols(reader, *names);
                values.iter().for_each(|value| reader.queue(*value));
            }
            [] => {}
        }
    }
}

/// `[name value]` in a `letrec`.
fn clause<'t>(reader: &mut FactReader<'t>, node: Node<'t>, name: Node<'t>, values: &[Node<'t>]) {
    reader.define(ScopeKind::Function, reader.text(name), node);
    values.iter().for_each(|value| reader.queue(*value));
}

fn require<'t>(reader: &mut FactReader<'t>, wanted: Node<'t>) {
    let path_of = |reader: &FactReader, module: Node| -> Vec<String> {
        reader.text(module).trim_matches('"').split('/').map(str::to_owned).collect()
    };
    let items = if wanted.kind() == "list" { children(wanted) } else { Vec::new() };
    let (module, names) = match &items[..] {
        [head, _, module] if reader.text(*head) == "prefix-in" => (*module, &[][..]),
        [_, module, names @ ..] => (*module, names),
        _ => (wanted, &[][..]),
    };
    let module = path_of(reader, module);
    reader.import(module.clone(), None, wanted);
    for renamed in names {
        if let [original, alias] = children(*renamed)[..]
            && reader.spend_on(&module)
        {
            let path = [module.clone(), vec![reader.text(original).to_owned()]].concat();
            reader.import_as(path, Some(reader.text(alias)), wanted);
        }
    }
}

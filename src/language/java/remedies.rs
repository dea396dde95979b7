//! What a second opinion may put right in Java.

use crate::syntax::remedies::{RemedyRules, with_names_changed};
use crate::syntax::{children, descendants, text_of};
use tree_sitter::Node;

pub const RULES: RemedyRules = RemedyRules {
    terminator: Some(";"),
    terminator_signs: &["';' expected"],
    unknown_name: Some(r"symbol:\s+(?:class|variable) ([A-Z]\w*)"),
    imports: &[
        ("import java.math.*;", r"Big\w+|RoundingMode|MathContext"),
        ("import java.io.*;", r"\w*(Reader|Writer|putStream)|File\w*|PrintStream|IOException"),
        ("import java.nio.file.*;", "Files|Paths?"),
        ("import java.text.*;", r"\w+Format"),
        ("import java.time.*;", r"Local(Date|Time)\w*|Duration|Instant"),
        ("import java.util.function.*;", r"\w*(Function|Predicate|Supplier|Consumer|Operator)"),
        ("import java.util.regex.*;", "Pattern|Matcher"),
        ("import java.util.stream.*;", "(Int|Long|Double)?Stream|Collectors"),
        ("import java.util.*;", r"[A-Z][a-z]\w+"),
    ],
    precedes_imports: |node| node.kind() == "package_declaration",
    detach,
};

/// One that is simply made static, and one that is called on a new object, for a method that
/// uses the object's fields.
fn detach(root: Node, text: &str, name: &str) -> Vec<String> {
    let methods: Vec<Node> = descendants(root)
        .filter(|node| node.kind() == "method_declaration" && field(*node, "name", text) == name)
        .filter(|method| !is_static(*method))
        .collect();
    let mut made_static = text.to_owned();
    for method in methods.iter().rev() {
        let result =
            method.child_by_field_name("type_parameters").or(method.child_by_field_name("type"));
        made_static.insert_str(result.unwrap_or(*method).start_byte(), "static ");
    }
    let on_new_object = on_new_object(root, text, name, &methods);
    [made_static].into_iter().chain(on_new_object).collect()
}

fn on_new_object(root: Node, text: &str, name: &str, methods: &[Node]) -> Option<String> {
    let body = methods.first()?.parent()?;
    let class = field(body.parent()?, "name", text);
    let inner = format!("{name}OnObject");
    let mut wrappers = String::new();
    for method in methods.iter().filter(|method| method.parent() == Some(body)) {
        let parameters = method.child_by_field_name("parameters")?;
        let names: Vec<&str> =
            children(parameters).iter().map(|own| field(*own, "name", text)).collect();
        let result = field(*method, "type", text);
        wrappers += &format!(
            " public static {result} {name}{} throws Exception {{ {}new {class}().{inner}({}); }} ",
            text_of(parameters, text),
            if result == "void" { "" } else { "return " },
            names.join(", ")
        );
    }
    let mut copy = with_names_changed(root, text, &[[name, &inner], [&inner, name]], &|_| true);
    // The class's last brace is found by counting, since the new name has moved it.
    let later_braces = text.get(body.end_byte()..)?.matches('}').count();
    let (end, _) = copy.rmatch_indices('}').nth(later_braces)?;
    copy.insert_str(end, &wrappers);
    Some(copy)
}

fn is_static(method: Node) -> bool {
    let modifiers = method.child(0).filter(|first| first.kind() == "modifiers");
    modifiers.is_some_and(|all| descendants(all).any(|word| word.kind() == "static"))
}

fn field<'a>(node: Node, name: &str, text: &'a str) -> &'a str {
    node.child_by_field_name(name).map_or("", |child| text_of(child, text))
}

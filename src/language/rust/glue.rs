//! The Rust that is written for a submission: the call of its function, and probes for recursion.

use super::items::{Item, PRIMITIVES, Parsed};
use crate::language::shared::{Edits, naming};
use crate::observation::Obstacle;
use crate::syntax::{children, descendants, line_of, text_of};
use crate::value::{Signature, Type};
use serde_json::json;
use tree_sitter::Node;

/// As in the runtime's `probe.rs`.
const MOST_PROBES: usize = 1024;
/// Results that a call which is cut short can give, beside the numbers.
const WITH_DEFAULT: [&str; 9] =
    ["", "()", "bool", "char", "String", "Vec", "Option", "HashMap", "HashSet"];

fn parameters(function: Node) -> Vec<Node> {
    let list = function.child_by_field_name("parameters").map(children).unwrap_or_default();
    list.into_iter().filter(|parameter| parameter.kind() != "attribute_item").collect()
}

/// The usual Rust for one of a rubric's types.
fn owned(kind: &Type) -> String {
    match kind {
        Type::Void => "()".to_owned(),
        Type::Int | Type::Any => "i32".to_owned(),
        Type::Long => "i64".to_owned(),
        Type::BigInt => "i128".to_owned(),
        Type::Float => "f64".to_owned(),
        Type::Bool | Type::Char => kind.to_string(),
        Type::String => "String".to_owned(),
        Type::List(item) => format!("Vec<{}>", owned(item)),
        Type::Set(item) => format!("HashSet<{}>", owned(item)),
        Type::Map(key, item) => format!("HashMap<{}, {}>", owned(key), owned(item)),
        Type::Tuple(parts) => {
            format!("({})", parts.iter().map(owned).collect::<Vec<_>>().join(", "))
        }
        Type::Optional(inner) => format!("Option<{}>", owned(inner)),
    }
}

/// Says how the function differs from what the rubric asks for.
pub fn mismatch(file: &Parsed, name: &str, item: &Item, signature: &Signature) -> Obstacle {
    let declare = |parameter: &crate::value::Parameter| {
        let kind = match &parameter.kind {
            Type::List(item) => format!("&[{}]", owned(item)),
            Type::String => "&str".to_owned(),
            other => owned(other),
        };
        format!("{}: {kind}", naming::snake_case(&parameter.name))
    };
    let wanted: Vec<_> = signature.parameters.iter().map(declare).collect();
    let returns = match &signature.returns {
        Type::Void => String::new(),
        kind => format!(" -> {}", owned(kind)),
    };
    let end = item.node.child_by_field_name("body").map_or(0, |body| body.start_byte());
    let header = file.text.get(item.node.start_byte()..end).unwrap_or_default();
    let story = format!(
        "defines {}, but it must be like fn {}({}){returns}.",
        header.split_whitespace().collect::<Vec<_>>().join(" "),
        file.field(item.node, "name"),
        wanted.join(", ")
    );
    naming::near_miss(crate::results::Location::new(name, line_of(item.node)), &story)
}

/// A function `fairmark_call` to stand beside the student's, unless theirs plainly cannot fit.
/// The compiler infers most types, so aliases and every integer width work.
pub fn call(file: &Parsed, name: &str, item: &Item, signature: &Signature) -> Option<String> {
    let declared = parameters(item.node);
    let lacks_result = file.field(item.node, "return_type").is_empty()
        && !matches!(signature.returns, Type::Void | Type::Any);
    if declared.len() != signature.parameters.len() || lacks_result {
        return None;
    }
    let generics = item.node.child_by_field_name("type_parameters").into_iter().flat_map(children);
    let generics: Vec<_> = generics.map(|generic| file.field(generic, "name")).collect();
    let (mut before, mut passed, mut after) = (String::new(), Vec::new(), String::new());
    for (index, (node, parameter)) in declared.iter().zip(&signature.parameters).enumerate() {
        let written = node.child_by_field_name("type")?;
        let is_reference = written.kind() == "reference_type";
        let inner = written.child_by_field_name("type").filter(|_| is_reference).unwrap_or(written);
        let is_open = |part: Node| {
            part.kind() == "abstract_type" || generics.contains(&text_of(part, file.text))
        };
        let held = match text_of(inner, file.text) {
            _ if descendants(inner).any(is_open) => {
                owned(&parameter.kind).replace("Hash", "::std::collections::Hash")
            }
            "str" => "::std::string::String".to_owned(),
            _ if inner.kind() == "array_type" && file.field(inner, "length").is_empty() => {
                "::std::vec::Vec<_>".to_owned()
            }
            _ => "_".to_owned(),
        };
        let complaint = format!(
            "{name}:{} declares {}, which cannot hold every {} that it is given.",
            line_of(*node),
            text_of(*node, file.text),
            parameter.kind
        );
        before +=
            &format!("let mut fairmark_{index}: {held} = fairmark.take({index}, {complaint:?})?; ");
        let is_mutable = children(written).iter().any(|part| part.kind() == "mutable_specifier");
        if is_reference && is_mutable {
            after +=
                &format!("fairmark.changed({index}, &fairmark_{index}, \"{}\"); ", parameter.kind);
        }
        let borrow = if !is_reference {
            ""
        } else if is_mutable {
            "&mut "
        } else {
            "&"
        };
        passed.push(format!("{borrow}fairmark_{index}"));
    }
    let owner =
        item.owner.map_or("self".to_owned(), |block| format!("<{}>", file.field(block, "type")));
    let call = format!("{owner}::{}({})", file.field(item.node, "name"), passed.join(", "));
    let is_unsafe = children(item.node).iter().any(|part| {
        part.kind() == "function_modifiers" && text_of(*part, file.text).contains("unsafe")
    });
    let call = if is_unsafe { format!("unsafe {{ {call} }}") } else { call };
    Some(format!(
        " #[allow(warnings)] pub(crate) fn fairmark_call(fairmark: &mut fairmark_runtime::Call) \
         -> ::std::option::Option<()> {{ {before}fairmark.give({call}, \"{}\"); {after}\
         ::std::option::Option::Some(()) }} ",
        signature.returns
    ))
}

/// Probes every function, numbering them from `count`. Says whether all recursion will be seen.
pub fn probe(edits: &mut Edits, file: &Parsed, name: &str, count: &mut usize) -> bool {
    let hides_functions = |tokens: Node| text_of(tokens, file.text).contains("fn ");
    let mut is_complete = file.is_clean()
        && !file.all("macro_definition").any(hides_functions)
        && !file.all("dynamic_type").any(|kind| text_of(kind, file.text).contains("Fn"));
    for function in file.all("function_item") {
        let modifiers = children(function).into_iter().find(|n| n.kind() == "function_modifiers");
        let modifiers = modifiers.map_or("", |node| text_of(node, file.text));
        if modifiers.contains("const") || modifiers.contains("async") || *count == MOST_PROBES {
            is_complete = false;
        } else {
            probe_function(edits, file, name, function, *count);
            *count += 1;
        }
    }
    is_complete
}

fn probe_function(edits: &mut Edits, file: &Parsed, name: &str, function: Node, index: usize) {
    let Some(body) = function.child_by_field_name("body") else { return };
    let number = |parameter: Node| {
        let pattern =
            parameter.child_by_field_name("pattern").filter(|p| p.kind() == "identifier")?;
        let is_number = PRIMITIVES.contains(&file.field(parameter, "type"));
        is_number.then(|| format!("{} as f64", text_of(pattern, file.text)))
    };
    let numbers: Vec<_> = parameters(function).into_iter().filter_map(number).collect();
    let result = file.field(function, "return_type");
    let is_number = PRIMITIVES.contains(&result);
    let has_default = WITH_DEFAULT.contains(&result.split('<').next().unwrap_or_default());
    let cut = if is_number || has_default {
        "return ::std::default::Default::default()"
    } else {
        "fairmark_runtime::abandon()"
    };
    let at = json!({ "file": name, "line": line_of(function) }).to_string();
    let mut opening = format!(
        "{{ static FAIRMARK: fairmark_runtime::Probe = fairmark_runtime::Probe::new({index}, {:?}, {at:?}); \
         let fairmark_frame = FAIRMARK.enter([{}]); if fairmark_frame.is_cut() {{ {cut} }} ",
        file.field(function, "name"),
        numbers.join(", ")
    );
    let mut closing = " }";
    if is_number {
        // The closure catches every `return`.
        opening += &format!("let fairmark_result = (|| -> {result} ");
        closing = ")(); fairmark_frame.leave(fairmark_result as f64); fairmark_result }";
    }
    edits.insert(body.start_byte(), opening);
    edits.insert(body.end_byte(), closing);
}

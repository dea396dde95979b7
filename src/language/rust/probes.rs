//! Writes the probes that see a function re-entered, and count steps. `runtime/probe.rs` has their other half.

use super::items::{NUMBER_TYPES, ParsedFile};
use crate::language::shared::Edits;
use crate::syntax::line_of;
use serde_json::json;
use tree_sitter::Node;

/// As in `runtime/probe.rs`.
const MOST_PROBES: usize = 1024;
/// Results that a call which is cut short can give, beside the numbers.
const WITH_DEFAULT: [&str; 9] =
    ["", "()", "bool", "char", "String", "Vec", "Option", "HashMap", "HashSet"];
const REPEATING: [&str; 4] =
    ["for_expression", "while_expression", "loop_expression", "closure_expression"];

/// Probes every function, numbering them from `placed`. Says whether all recursion will be seen.
pub fn place(edits: &mut Edits, file: &ParsedFile, path: &str, placed: &mut usize) -> bool {
    let mut is_complete = !may_hide_recursion(file);
    for function in file.all("function_item") {
        let modifiers = file.modifiers(function);
        // A `const fn` may not call a probe, and an `async fn` returns before its body has run.
        if modifiers.contains("const") || modifiers.contains("async") || *placed == MOST_PROBES {
            is_complete = false;
        } else {
            place_in_function(edits, file, path, function, *placed);
            *placed += 1;
        }
    }
    is_complete
}

/// A macro can define a function, and a closure can call itself through a `dyn Fn` or an `fn`.
fn may_hide_recursion(file: &ParsedFile) -> bool {
    !file.is_clean()
        || file.all("macro_definition").any(|node| file.text_of(node).contains("fn "))
        || has_dynamic_function(file)
        || (file.all("closure_expression").next().is_some() && has_function_pointer(file))
}

fn has_function_pointer(file: &ParsedFile) -> bool {
    file.all("function_type").any(|node| node.child_by_field_name("trait").is_none())
}

fn has_dynamic_function(file: &ParsedFile) -> bool {
    // One that lies in another has been searched with it.
    let mut searched_to = 0;
    file.all("dynamic_type").any(|node| {
        let is_new = node.start_byte() >= searched_to;
        searched_to = searched_to.max(node.end_byte());
        is_new && file.text_of(node).contains("Fn")
    })
}

fn place_in_function(
    edits: &mut Edits,
    file: &ParsedFile,
    path: &str,
    function: Node,
    number: usize,
) {
    let Some(body) = function.child_by_field_name("body") else { return };
    let result = file.field(function, "return_type");
    let has_default = WITH_DEFAULT.contains(&result.split('<').next().unwrap_or_default());
    let when_cut = if NUMBER_TYPES.contains(&result) || has_default {
        "return ::std::default::Default::default()"
    } else {
        "fairmark_runtime::abandon()"
    };
    let name = file.field(function, "name");
    let at = json!({ "file": path, "line": line_of(function) }).to_string();
    let opening = format!(
        "{{ static FAIRMARK: fairmark_runtime::Probe = fairmark_runtime::Probe::new({number}, {name:?}, {at:?}); \
         let fairmark_frame = FAIRMARK.enter(); if fairmark_frame.is_cut() {{ {when_cut} }} "
    );
    edits.insert(body.start_byte(), opening);
    edits.insert(body.end_byte(), " }");
}

/// Makes a step of each turn of a loop, and of each call of a closure.
pub fn count_turns(edits: &mut Edits, file: &ParsedFile) {
    // What the compiler works out may call nothing.
    let mut constant_to = 0;
    for node in file.nodes() {
        let is_constant = match node.kind() {
            "function_item" => file.modifiers(node).contains("const"),
            kind => matches!(kind, "const_item" | "static_item" | "const_block"),
        };
        if is_constant {
            constant_to = constant_to.max(node.end_byte());
        } else if REPEATING.contains(&node.kind())
            && node.start_byte() >= constant_to
            && let Some(body) = node.child_by_field_name("body")
        {
            edits.insert(body.start_byte(), "{ fairmark_runtime::step(); ");
            edits.insert(body.end_byte(), " }");
        }
    }
}

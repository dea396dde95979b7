//! What scenarios add to a student's file: they make public what the steps use, and let each of its
//! types be shown.

use super::items::{ParsedFile, is_conditional};
use crate::language::shared::Edits;
use crate::syntax::children;
use std::collections::BTreeSet;
use tree_sitter::Node;

/// The scripts' module, and its file beside the workspace's `code`.
pub const SCRIPTS: &str = "fairmark_scripts";

#[derive(Clone, Copy)]
pub struct ScriptOpening<'a> {
    /// All that the scripts name.
    pub words: &'a BTreeSet<&'a str>,
    pub opens_items: bool,
}

impl ScriptOpening<'_> {
    pub fn edit(&self, edits: &mut Edits, file: &ParsedFile) {
        for (_, item) in file.module_items() {
            if item.kind() == "mod_item" {
                edits.insert(item.start_byte(), "#[allow(warnings)] #[macro_use] ");
                make_public(edits, item);
            } else if self.opens_items {
                self.open(edits, file, item);
                add_showing(edits, file, item);
            }
        }
    }

    /// A name that no step uses stays private, since it might clash where it is imported by a `*`.
    fn open(&self, edits: &mut Edits, file: &ParsedFile, item: Node) {
        let body = item.child_by_field_name("body").map(children).unwrap_or_default();
        match item.kind() {
            "function_item" | "const_item" | "static_item"
                if self.words.contains(file.field(item, "name")) =>
            {
                make_public(edits, item);
            }
            // A step may hold a value whose type it never names.
            "enum_item" | "trait_item" | "type_item" => make_public(edits, item),
            "struct_item" => {
                make_public(edits, item);
                open_fields(edits, &body);
            }
            "impl_item" if item.child_by_field_name("trait").is_none() => {
                body.into_iter().for_each(|member| self.open(edits, file, member));
            }
            _ => {}
        }
    }
}

fn open_fields(edits: &mut Edits, parts: &[Node]) {
    // In a tuple struct, a field's visibility stands beside its type.
    let mut has_visibility = false;
    for part in parts.iter().filter(|part| !part.is_extra() && part.kind() != "attribute_item") {
        match part.kind() {
            "field_declaration" => make_public(edits, *part),
            "visibility_modifier" => lift_restriction(edits, *part),
            _ if !has_visibility => edits.insert(part.start_byte(), "pub "),
            _ => {}
        }
        has_visibility = part.kind() == "visibility_modifier";
    }
}

fn make_public(edits: &mut Edits, item: Node) {
    match item.child(0).filter(|first| first.kind() == "visibility_modifier") {
        Some(visibility) => lift_restriction(edits, visibility),
        None => edits.insert(item.start_byte(), "pub "),
    }
}

/// Makes a comment of the brackets in `pub(super)`.
fn lift_restriction(edits: &mut Edits, visibility: Node) {
    if let Some(bracket) = visibility.child(1) {
        edits.insert(bracket.start_byte(), "/*");
        edits.insert(visibility.end_byte(), "*/ ");
    }
}

/// Gives a struct or an enum a form as a value, so that it can also stand in a list or a map.
pub fn add_showing(edits: &mut Edits, file: &ParsedFile, item: Node) {
    if !matches!(item.kind(), "struct_item" | "enum_item") || is_conditional(file, item) {
        return;
    }
    let name = file.field(item, "name");
    let (mut declared, mut passed) = (String::new(), String::new());
    for parameter in item.child_by_field_name("type_parameters").map(children).unwrap_or_default() {
        let without_default = file.text_of(parameter).rsplit_once('=').filter(|_| {
            ["default_type", "value"].iter().any(|it| !file.field(parameter, it).is_empty())
        });
        declared += without_default.map_or(file.text_of(parameter), |(start, _)| start);
        declared += ",";
        passed += &format!("{},", file.field(parameter, "name"));
    }
    let clause = children(item).into_iter().find(|part| part.kind() == "where_clause");
    let mut bounds = clause.map_or("where", |clause| file.text_of(clause)).to_owned();
    // Whether a generic type has a text depends on its arguments.
    if !declared.is_empty() && file.attributes(item).any(|text| text.contains("Debug")) {
        bounds = bounds.replacen("where", "where Self: ::std::fmt::Debug,", 1);
    }
    let code = format!(
        " #[allow(warnings)] impl<{declared}> ::fairmark_runtime::ToValue for {name}<{passed}> {bounds} {{ \
         fn to_value(&self) -> ::fairmark_runtime::WireValue {{ \
         use ::fairmark_runtime::{{WireValue, show::Describe as _, show::Shown}}; \
         match self {{ {} _ => (&&Shown(self)).fairmark_text({name:?}) }} }} }} ",
        variant_arms(file, item)
    );
    if !code.contains("//") {
        edits.insert(item.end_byte(), code.replace('\n', " "));
    }
}

fn variant_arms(file: &ParsedFile, item: Node) -> String {
    let mut arms = String::new();
    for variant in item.child_by_field_name("body").map(children).unwrap_or_default() {
        if variant.kind() == "enum_variant" && !is_conditional(file, variant) {
            let name = file.field(variant, "name");
            let value = match variant.child_by_field_name("body") {
                Some(_) => format!("(&&Shown(self)).fairmark_text({name:?})"),
                None => format!("WireValue::Symbol({name:?}.into())"),
            };
            arms += &format!("Self::{name} {{ .. }} => {value}, ");
        }
    }
    arms
}

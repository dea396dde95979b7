//! What a Rust type declares of its design. A trait is its base, and `pub` opens a field.

use crate::syntax::{ClassForm, FactReader, FieldAccess, LibraryInterface, Scope, children};
use lazy_regex::regex_captures;
use tree_sitter::Node;

pub const INTERFACES: &[LibraryInterface] = &[
    LibraryInterface::declared("Iterator", &["next"]),
    LibraryInterface::declared("IntoIterator", &["into_iter"]),
    LibraryInterface::declared("Display", &["to_string"]),
    LibraryInterface::declared("Clone", &["clone"]),
    LibraryInterface::declared("Default", &["default"]),
    LibraryInterface::declared("PartialEq", &["eq"]),
    LibraryInterface::declared("Ord", &["cmp"]),
];

/// A type must implement each trait for itself, but for the few that the library then adds.
pub fn library_bases(name: &str) -> Option<&'static [&'static str]> {
    Some(match name {
        "Display" => &["ToString"],
        "Iterator" => &["IntoIterator"],
        _ => &[],
    })
}

/// Those of `#[derive(Debug, Clone)]`, and none for any other attribute.
pub fn derived_traits(attribute: &str) -> impl Iterator<Item = &str> {
    let listed = regex_captures!(r"^#\[\s*derive\s*\(([^)]*)", attribute);
    listed.into_iter().flat_map(|(_, list)| list.split(','))
}

/// The struct, enum or trait is the current scope.
pub fn note_type<'t>(reader: &mut FactReader<'t>, node: Node<'t>) {
    let is_public = node.named_child(0).is_some_and(|first| is_pub(reader, first));
    let design = &mut reader.current().design;
    design.is_private = !is_public;
    design.form = match node.kind() {
        "struct_item" => ClassForm::Concrete,
        "enum_item" => ClassForm::Record,
        _ => ClassForm::Abstract,
    };
    reader.take_words(node).into_iter().for_each(|derived| reader.note_base(derived));
    let parts = node.child_by_field_name("body").map(children).unwrap_or_default();
    let mut position = 0;
    for part in parts.into_iter().filter(|part| part.kind() != "attribute_item") {
        match part.kind() {
            "function_signature_item" => {
                let name = reader.field(part, "name").to_owned();
                reader.current().design.promised.push(name);
            }
            "field_declaration" => {
                let is_open = part.named_child(0).is_some_and(|first| is_pub(reader, first));
                let access = if is_open { FieldAccess::Open } else { FieldAccess::Private };
                reader.note_field(reader.field(part, "name"), access, part);
            }
            // The fields of a tuple struct have no nodes of their own.
            "visibility_modifier" if is_pub(reader, part) => {
                reader.note_field(&position.to_string(), FieldAccess::Open, part);
            }
            "visibility_modifier" => {}
            _ => position += 1,
        }
    }
}

fn is_pub(reader: &FactReader, node: Node) -> bool {
    node.kind() == "visibility_modifier" && !reader.text(node).contains("self")
}

/// What runs the methods of this `impl`, where the language calls them without their being named.
pub fn signs_of_trait(holder: &Scope) -> Option<&'static [&'static str]> {
    let implemented = holder.design.bases.first()?.last()?;
    Some(match implemented.as_str() {
        "Drop" | "Deref" | "DerefMut" => &[],
        "Display" | "Debug" => &["print", "println", "format", "write", "writeln", "to_string"],
        "Iterator" | "IntoIterator" => &["for", "collect", "count", "sum", "last", "nth", "fold"],
        "FromIterator" => &["collect"],
        "From" => &["into"],
        "FromStr" => &["parse"],
        "Index" | "IndexMut" => &["["],
        "PartialEq" => &["==", "!=", "assert_eq", "contains"],
        "PartialOrd" | "Ord" => &["<", "<=", ">", ">=", "sort", "min", "max"],
        "Add" => &["+"],
        "Sub" | "Neg" => &["-"],
        "Mul" => &["*"],
        "Div" => &["/"],
        "AddAssign" => &["+="],
        "SubAssign" => &["-="],
        "MulAssign" => &["*="],
        _ => return None,
    })
}

//! What a Java class declares of its design, and what its library is known to inherit.

use crate::syntax::{
    ClassForm, DeclaredField, FactReader, FieldAccess, LibraryInterface, children,
};
use tree_sitter::Node;

pub const INTERFACES: &[LibraryInterface] = &[
    LibraryInterface::declared("Comparable", &["compareTo"]),
    LibraryInterface::declared("Comparator", &["compare"]),
    LibraryInterface::declared("Iterable", &["iterator"]),
    LibraryInterface::declared("Iterator", &["hasNext", "next"]),
    LibraryInterface::declared("Runnable", &["run"]),
    LibraryInterface::declared("Cloneable", &["clone"]),
    LibraryInterface::declared("AutoCloseable", &["close"]),
];

pub fn library_bases(name: &str) -> Option<&'static [&'static str]> {
    Some(match name {
        "Object" | "Serializable" | "Map" | "CharSequence" => &[],
        _ if INTERFACES.iter().any(|known| known.name == name) => &[],
        "Closeable" => &["AutoCloseable"],
        "Thread" => &["Runnable"],
        "ListIterator" => &["Iterator"],
        "Collection" => &["Iterable"],
        "List" | "Set" | "Queue" | "AbstractCollection" => &["Collection"],
        "Deque" => &["Queue"],
        "AbstractList" => &["List", "AbstractCollection"],
        "AbstractSet" => &["Set", "AbstractCollection"],
        "AbstractQueue" => &["Queue", "AbstractCollection"],
        "AbstractMap" => &["Map"],
        "Throwable" => &["Serializable"],
        "Enum" => &["Comparable", "Serializable"],
        "Exception" | "Error" => &["Throwable"],
        "RuntimeException" | "IOException" => &["Exception"],
        "IllegalArgumentException"
        | "IllegalStateException"
        | "ArithmeticException"
        | "IndexOutOfBoundsException"
        | "NoSuchElementException"
        | "NullPointerException"
        | "UnsupportedOperationException" => &["RuntimeException"],
        _ => return None,
    })
}

/// The class is the current scope. `is_local` says that it is inside a method.
pub fn note_class<'t>(reader: &mut FactReader<'t>, node: Node<'t>, is_local: bool) {
    let design = &mut reader.current().design;
    design.is_private = is_local || has_modifier(node, "private");
    design.form = match node.kind() {
        "enum_declaration" | "record_declaration" => ClassForm::Record,
        "class_declaration" if !has_modifier(node, "abstract") => ClassForm::Concrete,
        _ => ClassForm::Abstract,
    };
    if node.kind() == "enum_declaration" {
        reader.note_base("Enum");
    }
    for part in children(node) {
        let bases = match part.kind() {
            "superclass" => children(part),
            "super_interfaces" | "extends_interfaces" => {
                children(part).into_iter().flat_map(children).collect()
            }
            _ => continue,
        };
        bases.into_iter().for_each(|base| reader.note_base(reader.text(base)));
    }
    let members = node.child_by_field_name("body").map(children).unwrap_or_default();
    for member in members.into_iter().filter(|member| member.kind() == "field_declaration") {
        note_fields(reader, member);
    }
}

fn note_fields<'t>(reader: &mut FactReader<'t>, declaration: Node<'t>) {
    let has = |modifier| has_modifier(declaration, modifier);
    let access = if has("private") {
        FieldAccess::Private
    } else if has("protected") {
        FieldAccess::Protected
    } else {
        FieldAccess::Open
    };
    let (is_final, is_static) = (has("final"), has("static"));
    for field in declaration.children_by_field_name("declarator", &mut declaration.walk()) {
        let name = reader.field(field, "name");
        let is_fixed = field.child_by_field_name("value").is_some_and(|value| {
            value.kind().ends_with("_literal") || DeclaredField::is_named_as_constant(name)
        });
        if !(is_final && (is_static || is_fixed)) {
            reader.note_field(name, access, field);
        }
    }
}

fn has_modifier(declaration: Node, word: &str) -> bool {
    let modifiers = declaration.named_child(0).filter(|first| first.kind() == "modifiers");
    modifiers.is_some_and(|list| list.children(&mut list.walk()).any(|own| own.kind() == word))
}

/// The method is the current scope. The library calls some without the student naming them.
pub fn note_method(reader: &mut FactReader, node: Node) {
    reader.imply(match reader.field(node, "name") {
        "toString" => &["+", "+=", "print", "println", "printf", "format", "valueOf", "append"],
        "iterator" | "hasNext" | "next" => &["for", "forEach"],
        "compareTo" | "compare" => &["sort", "sorted", "max", "min", "TreeSet", "TreeMap"],
        "equals" => &["contains", "indexOf", "containsKey", "HashSet", "HashMap"],
        "hashCode" => &["HashSet", "HashMap"],
        "close" => &["try"],
        _ => return,
    });
}
